const collator = new Intl.Collator(undefined, { numeric: true });

function compare(a, b) {
  if (a.dataset.number === undefined) return collator.compare(a.textContent, b.textContent);
  const value = (cell) => (cell.dataset.number === "" ? Number.MAX_VALUE : Number(cell.dataset.number));
  return value(a) - value(b);
}

for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => {
    const body = heading.closest("table").tBodies[0];
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of heading.parentNode.children) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const column = heading.cellIndex;
    body.append(...[...body.rows].sort((a, b) => sign * compare(a.cells[column], b.cells[column])));
  });
}

for (const box of document.querySelectorAll("input[data-table]")) {
  box.addEventListener("input", () => {
    const wanted = box.value.trim().toLowerCase();
    for (const row of document.getElementById(box.dataset.table).tBodies[0].rows) {
      row.hidden = ![...row.cells].some((cell) => cell.textContent.toLowerCase().includes(wanted));
    }
  });
}
