"""Match the sample names of a matrix to those of a sheet, through what tools do to names."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

from trivote.errors import InputError, listing

_FILE_ENDINGS = re.compile(
    r"([._-]?(aligned|sortedbycoord|out|sorted|markdup|dedup|merged|profile|counts?|quant))*"
    r"(\.(bam|sam|cram|cel|raw|d|mzml|wiff|dia|fastq|fq|txt|tsv|sf|gz))*$"
)


def _without_path(name: str) -> str:
    return _FILE_ENDINGS.sub("", re.split(r"[/\\]|^lfq.intensity.", name.casefold())[-1])


def _as_in_r(name: str) -> str:
    return re.sub(r"^x(?=[\d._])", "", re.sub(r"[^\w]", ".", name.casefold()))


def _bare(name: str) -> str:
    return re.sub(r"[\W_]|(?<!\d)0+(?=\d)", "", _as_in_r(_without_path(name)))


_RULES: dict[str, Callable[[str], str]] = {
    "": str,
    "ignoring letter case": str.casefold,
    "without folders and file endings": _without_path,
    "undoing R's renaming": _as_in_r,
    "without folders and file endings, and undoing R's renaming": (
        lambda name: _as_in_r(_without_path(name))
    ),
}


def match_names(ours: Sequence[str], theirs: Sequence[str]) -> tuple[dict[int, int], list[str]]:
    """Pair positions in `ours` with positions in `theirs`, and say which rules that took.

    A rule pairs two names only if no other name on either side comes out the same.
    """
    pairs: dict[int, int] = {}
    used = []
    for description, rule in _RULES.items():
        taken = set(pairs.values())
        mine = {i: rule(name) for i, name in enumerate(ours) if i not in pairs}
        yours = {j: rule(name) for j, name in enumerate(theirs) if j not in taken}
        mine_count, your_count = Counter(mine.values()), Counter(yours.values())
        position = {name: j for j, name in yours.items() if name and your_count[name] == 1}
        found = {i: position[n] for i, n in mine.items() if n in position and mine_count[n] == 1}
        if found and description:
            i, j = next(iter(found.items()))
            used.append(f"{description} ('{ours[i]}' is '{theirs[j]}')")
        pairs |= found
        if len(pairs) == min(len(ours), len(theirs)):
            break
    return pairs, used


@lru_cache(maxsize=16)
def _spellings(names: tuple[str, ...]) -> list[set[str]]:
    return [set(map(rule, names)) - {""} for rule in _RULES.values()]


def overlap(ours: Sequence[str], theirs: Sequence[str]) -> int:
    """Count the distinct names that match. Long lists are no sample names, so a part will do."""
    if exact := len(set(theirs).intersection(ours) - {""}):
        return exact
    mine, yours = (_spellings(tuple(names[:3000])) for names in (ours, theirs))
    return max(len(a & b) for a, b in zip(mine, yours, strict=True))


def require_distinct(names: Sequence[str], source: str) -> None:
    """Stop at a repeated sample ID."""
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        raise InputError(
            f"{source}: the sample ID {listing(repeated)} appears more than once. "
            "Give each sample its own ID, or remove the copy."
        )


def align(
    samples: Sequence[str], matrix: str, listed: Sequence[str], sheet: str
) -> tuple[dict[int, int], list[str]]:
    """Find each of a matrix's samples in the sheet, or stop if the names seem to be at odds."""
    pairs, rules = match_names(samples, listed)
    taken = set(pairs.values())
    extra = [name for i, name in enumerate(samples) if i not in pairs]
    absent = [name for j, name in enumerate(listed) if j not in taken]
    alike = {_bare(name) for name in extra} & {_bare(name) for name in absent}
    if alike:
        extra, absent = ([n for n in names if _bare(n) in alike] for names in (extra, absent))
    if alike or 2 * len(pairs) < min(len(samples), len(listed)):
        raise InputError(
            f"{sheet}: {len(absent):,} of {len(listed):,} samples are not in {matrix}: "
            f"{listing(absent, 3)}.\nThe matrix has {listing(extra, 3)}. "
            "Use the same sample names in both files."
        )
    return pairs, rules
