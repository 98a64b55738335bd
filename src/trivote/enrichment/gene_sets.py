"""Read gene sets, and translate features into their genes. Letter case is ignored."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from trivote.config import Settings
from trivote.errors import InputError, counted, listing
from trivote.inputs.files import read_lines, read_table
from trivote.inputs.table import tidy
from trivote.inputs.vocabulary import NO_VALUE, key
from trivote.paths import enrichment_files
from trivote.remarks import Remarks
from trivote.study import Study

_SEVERAL = re.compile(r"\s*(?:;|///)\s*")
_VERSION = re.compile(r"(?<=\d)\.\d+$")

Feature = tuple[str, str, str]  # layer, ID, name


@dataclass(frozen=True)
class GeneSet:
    """A named set of upper-case genes."""

    source: str
    name: str
    genes: frozenset[str]


def read_gmt(path: str) -> list[GeneSet]:
    """Read lines of a name, a description and genes, set off by tabs."""
    sets = []
    for number, line in enumerate(read_lines(path), 1):
        cells = [tidy(cell).strip('"') for cell in line.split("\t")]
        if not any(cells) or line.startswith("#"):
            continue
        if len(cells) < 2:
            raise InputError(
                f"{path}, line {number}: a gene set needs a name, a description and its genes, "
                "with tabs between them. Give a GMT file."
            )
        genes = frozenset(cell.partition(",")[0].upper() for cell in cells[2:] if cell)
        sets.append(GeneSet(Path(path).name, cells[0], genes))
    if not any(each.genes for each in sets):
        raise InputError(f"{path}: the file has no gene sets. Give a GMT file.")
    return sets


def read_known(path: str) -> GeneSet:
    """Read a list with a gene or feature at the start of each line."""
    names = (
        tidy(re.split(r"[\t;]|,(?!\d)", line)[0]).strip('"').upper() for line in read_lines(path)
    )
    genes = frozenset(name for name in names if name and not name.startswith("#"))
    if not genes:
        raise InputError(f"{path}: the file is empty. List one gene or feature to a line.")
    return GeneSet(Path(path).name, "known markers", genes)


def _genes(text: str) -> set[str]:
    return {gene.upper() for gene in _SEVERAL.split(text) if key(gene) not in NO_VALUE}


def mapped_names(path: str, ids: Sequence[str]) -> list[str]:
    """Look features up in an ID map, whose header is optional. Several genes are joined by ;."""
    table, genes = read_table(path, decimal="", as_text=True), defaultdict[str, list[str]](list)
    columns, wanted = [[name, *table.text[j]] for j, name in enumerate(table.header)], set(ids)
    columns.sort(key=lambda cells: -len(wanted.intersection(cells)))
    for feature, gene in zip(*columns[:2], strict=True) if len(columns) > 1 else ():
        genes[feature] += [gene] * (key(gene) not in NO_VALUE and gene not in genes[feature])
    found = [";".join(genes.get(name) or genes.get(_VERSION.sub("", name), [])) for name in ids]
    if not any(found):
        raise InputError(
            f"{path}: it maps none of the features. It has {listing(columns[0][1:], 3)}, and the "
            f"matrix has {listing(ids, 3)}. Give a table of the matrix's IDs, and then their genes."
        )
    return found


def translate(
    features: Sequence[Feature], sets: Sequence[GeneSet], id_map: str | None
) -> list[set[str]]:
    """Give each feature's genes: by the map, its name or its ID, whichever the sets know best.

    A layer that the sets know nothing of, such as metabolites beside genes, has no genes.
    """
    known = frozenset().union(*(each.genes for each in sets))
    ids = [feature for _, feature, _ in features]
    ways = [list(map(_genes, mapped_names(id_map, ids)))] if id_map else []
    ways += [[_genes(name) for _, _, name in features], [{name.upper()} for name in ids]]
    genes: list[set[str]] = [set() for _ in features]
    for layer in {layer for layer, _, _ in features}:
        rows = [row for row, feature in enumerate(features) if feature[0] == layer]
        hits = [len(known & set().union(*(way[row] for row in rows))) for way in ways]
        for row in rows if max(hits) else ():
            genes[row] = ways[hits.index(max(hits))][row]
    if not any(genes):
        ours = ways[0] if id_map else ways[-1]
        raise InputError(
            f"{listing({each.source: 0 for each in sets})}: its genes, such as "
            f"{listing(sorted(known), 3)}, are none of the study's, such as "
            f"{listing(sorted(set().union(*ours)), 3)}. Set enrichment.id_map to a table from one "
            "kind of ID to the other."
        )
    return genes


def within_limits(
    sets: Iterable[GeneSet], background: set[str], options: Settings
) -> list[GeneSet]:
    """Keep the sets with a suitable number of measured genes."""
    return [
        s for s in sets if options["min_size"] <= len(s.genes & background) <= options["max_size"]
    ]


def check_gene_sets(study: Study, options: Settings, remarks: Remarks) -> None:
    """Stop at gene sets that cannot be tested on this study."""
    if not enrichment_files({"enrichment": options}):
        return
    features = [
        (layer.name, feature, "" if layer.names is None else layer.names[column])
        for layer in study.layers
        for column, feature in enumerate(layer.features)
    ]
    if options["id_map"]:
        mapped_names(options["id_map"], [feature for _, feature, _ in features])
    if options["known_markers"]:
        translate(features, [read_known(options["known_markers"])], options["id_map"])
    for path in options["gene_sets"]:
        sets = read_gmt(path)
        background = set().union(*translate(features, sets, options["id_map"]))
        if not (usable := within_limits(sets, background, options)):
            raise InputError(
                f"{path}: no set has {options['min_size']} to {options['max_size']} of the "
                f"study's genes. It has {listing(sorted(sets[0].genes), 3)}, and the study "
                f"{listing(sorted(background), 3)}. Set enrichment.id_map, or change "
                "enrichment.min_size and max_size."
            )
        remarks.note(path, f"{len(usable):,} of {counted(len(sets), 'gene set')} can be tested")
