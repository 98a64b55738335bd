"""What is known about the files of the field's tools, on top of the plain table."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from trivote.config import Settings
from trivote.errors import InputError, listing
from trivote.inputs.assay import Assay
from trivote.inputs.orientation import Clues, features_in_rows, understand
from trivote.inputs.table import Table, tidy
from trivote.inputs.vocabulary import key

_RANKS = {
    "k": "kingdom",
    "d": "kingdom",
    "p": "phylum",
    "c": "class",
    "o": "order",
    "f": "family",
    "g": "genus",
    "s": "species",
    "t": "strain",
}
_LAST_RANK = re.compile(r"(?:^|[|;]\s*)([kdpcofgst])__([^|;]*)$")
_NOT_A_PROTEIN = re.compile(r"CON__|REV__|cRAP-|Cont_|contam_|DECOY_")
_MAXQUANT_FLAGS = ("reverse", "potentialcontaminant", "contaminant", "onlyidentifiedbysite")
_REPLICATE = re.compile(r"[\s,_-]*(biological\s+)?(rep(licate)?)?[\s_#-]*\d+$", re.IGNORECASE)


def _require_size(table: Table, rows: int, declared: str) -> None:
    if declared.isdecimal() and rows != int(declared):
        raise InputError(
            f"{table.source}: its header promises {declared} rows, and it has {rows}. "
            "Copy the file again if it is cut off, or correct the header."
        )


def _geo(table: Table, options: Settings, clues: Clues) -> Assay:
    """A series matrix describes its samples in the lines above the table."""
    assay = features_in_rows(table, options, clues)
    size, found = len(table.header), defaultdict[str, list[str]](lambda: [""] * size)
    traits = set()
    for name, *cells in (row for row in table.preamble if row and row[0].startswith("!Sample_")):
        name = name.removeprefix("!Sample_").removesuffix("_ch1")
        for place, cell in enumerate(map(tidy, cells[: size - 1]), 1):
            trait, colon, value = cell.partition(":")
            if name == "characteristics" and colon:
                traits.add(trait.strip())
                found[trait.strip()][place] = value.strip()
            elif name in (
                "characteristics",
                "title",
                "source_name",
                "description",
                "data_row_count",
            ):
                found[name][place] = cell
    if len(counts := set(found.pop("data_row_count", [""])[1:])) == 1:
        _require_size(table, len(table.lines), counts.pop())
    assay.details = {n: np.array(cells, object)[assay.sample_places] for n, cells in found.items()}
    if "title" in found and not any(len(set(assay.details[trait])) > 1 for trait in traits):
        assay.details["group"] = np.array(
            [_REPLICATE.sub("", t) for t in assay.details["title"]], object
        )
        assay.notes.append(
            "no characteristic varies, so 'group' is the title without its replicate number"
        )
    assay.label_is_last = False
    return assay


def _gct(table: Table, options: Settings, clues: Clues) -> Assay:
    """The second line counts rows, samples and, from version 1.3, their annotations."""
    sizes = " ".join(table.preamble[1]).split()
    n_columns, n_rows = (
        (int(n) for n in sizes[2:4]) if len(sizes) == 4 and "".join(sizes).isdecimal() else (1, 0)
    )
    _require_size(table, len(table.lines) - n_rows, sizes[0] if sizes else "")
    ignored = [*options["ignore"], *table.header[1 : 1 + n_columns]]
    details = clues.details | {key(name) for name in table.text[0][:n_rows]}
    options = options | {"ignore": ignored, "id_column": options["id_column"] or table.header[0]}
    return features_in_rows(table, options, replace(clues, details=details))


def _proteins(table: Table, options: Settings, clues: Clues, id_column: str) -> Assay:
    """MaxQuant and DIA-NN list contaminants and decoys too, and write zero for "not seen"."""
    assay = features_in_rows(
        table, options | {"id_column": options["id_column"] or id_column}, clues
    )
    unwanted = np.array([bool(_NOT_A_PROTEIN.match(name)) for name in assay.features], np.bool_)
    for index, name in enumerate(table.header):
        if key(name) in _MAXQUANT_FLAGS:
            unwanted |= table.column(index)[assay.feature_places] == "+"
    assay.drop_features(unwanted, "contaminant, decoy or site-only hit")
    assay.hints |= {"type": "intensities", "zero_is_missing": True}
    if key(id_column) != "proteingroup":
        usual = (
            q for q in ("LFQ intensity", "Intensity") if any(_after(q, s) for s in assay.samples)
        )
        assay.hints["quantity"] = next(usual, None)
    return assay


def _after(prefix: str, name: str) -> str:
    """Give what follows a prefix in a column's name, however R or a user respelled its spaces."""
    match = re.fullmatch(
        r"[\s._]+".join(map(re.escape, prefix.split())) + r"[\s._:]+(.+)", name, re.IGNORECASE
    )
    return match[1] if match else ""


def _keep_quantity(assay: Assay, prefix: str) -> None:
    names = np.array([_after(prefix, name) for name in assay.samples], object)
    if not any(names):
        raise InputError(
            f"{assay.table.source}: no column begins with '{prefix}' (from quantity). "
            f"It has {listing(assay.samples, 4)}. Set `quantity` to what the samples' names begin "
            "with."
        )
    kept = names != ""
    assay.samples, assay.sample_places = names[kept], assay.sample_places[kept]
    assay.details = {name: cells[kept] for name, cells in assay.details.items()}
    assay.notes = [note for note in assay.notes if not note.startswith("columns that")]
    assay.notes.append(f"the samples are the '{prefix}' columns")


def _keep_one_rank(assay: Assay, wanted: str | None) -> None:
    """A table with every rank counts each read several times."""
    if not _LAST_RANK.search(assay.features[-1]):
        return
    ends = [_LAST_RANK.search(name) for name in assay.features]
    assay.hints["type"] = "composition"
    if assay.names is None:
        assay.names = np.array([end[2].replace("_", " ") if end else "" for end in ends], object)
    names = set(assay.features)
    if wanted or any(
        name[: end.start()] in names for name, end in zip(assay.features, ends, strict=True) if end
    ):
        ranks = np.array([_RANKS[end[1]] if end else "" for end in ends])
        present = [rank for rank in dict.fromkeys(_RANKS.values()) if rank in ranks]
        rank = wanted or ("species" if "species" in present else present[-1])
        if rank not in present:
            raise InputError(
                f"{assay.table.source}: no row is a {rank}. Set `rank` to one of: "
                f"{listing(present, 9)}."
            )
        assay.hints["rank"] = rank
        assay.drop_features(ranks != rank, f"non-{rank} row")


def _recognise(table: Table, options: Settings, clues: Clues) -> tuple[str, Assay]:
    names = {key(name): name for name in table.header}
    first_cells = [row[0] for row in table.preamble if row]
    if any(cell.startswith("!Sample_") for cell in first_cells):
        return "a GEO series matrix", _geo(table, options, clues)
    if len(first_cells) == 2 and first_cells[0].strip() in ("#1.2", "#1.3"):
        return "GCT", _gct(table, options, clues)
    for column in ("proteinids", "majorityproteinids"):
        if column in names and "proteingroup" not in names:
            return "MaxQuant", _proteins(table, options, clues, names[column])
    if "proteingroup" in names:
        return "DIA-NN", _proteins(table, options, clues, names["proteingroup"])
    assay = understand(table, options, clues)
    for tool, kind, recognised in (
        ("featureCounts", "counts", {"geneid", "chr", "strand", "length"} <= set(names)),
        ("HTSeq", "counts", "__no_feature" in assay.features),
        (
            "a count table of salmon",
            "counts",
            bool(re.search(r"(gene|transcript)_counts", Path(table.source).name)),
        ),
        ("a QIIME table", "composition", "otuid" in names),
        (
            "relative abundances",
            "composition",
            bool({"UNMAPPED", "UNKNOWN"} & set(assay.features[:2])),
        ),
    ):
        if recognised:
            assay.hints["type"] = kind
            return tool, assay
    return "", assay


def interpret(table: Table, options: Settings, clues: Clues) -> Assay:
    """Find a table's samples and features, with what is known of the tool that wrote it."""
    if options["layout"] == "plain":
        tool, assay = "", understand(table, options, clues)
    else:
        tool, assay = _recognise(table, options, clues)
    if quantity := options["quantity"] or assay.hints.get("quantity"):
        _keep_quantity(assay, str(quantity))
    if len(assay.features) and (options["layout"] != "plain" or options["rank"]):
        _keep_one_rank(assay, options["rank"])
    if (assay.glimpse() < 0).any():  # the tool's values have been transformed since
        assay.hints.pop("type", None)
    if tool:
        assay.notes.insert(0, f"read as {tool}")
    return assay
