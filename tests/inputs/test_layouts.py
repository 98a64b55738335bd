"""The files of the field's tools: small ones of our own, and real ones against their own cells."""

import csv
import gzip

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from tests.inputs.forms import (
    FEATURES,
    LABELS,
    SAMPLES,
    VALUES,
    assert_clean,
    load,
    matrix_rows,
    said,
)
from tests.studies import config_of
from trivote import InputError
from trivote.config import resolve
from trivote.inputs.layers import read_assay
from trivote.inputs.orientation import Clues
from trivote.inputs.reading import read_study

AMOUNTS = np.round(2**VALUES, 2)


def test_maxquant_drops_contaminants_and_takes_zero_as_missing(tmp_path):
    amounts = AMOUNTS.copy()
    amounts[0, 0] = 0
    rows = [
        [
            "Protein IDs",
            "Gene names",
            *(f"{q} {s}" for q in ("Intensity", "LFQ intensity") for s in SAMPLES),
            "Reverse",
        ]
    ]
    rows += [[name, "G", *2 * own, *own, ""] for name, own in zip(FEATURES, amounts.T, strict=True)]
    rows += [["CON__P1", "", *range(24), ""], ["P2", "", *range(24), "+"]]
    assert_clean(load(tmp_path, rows), values=np.where(amounts, amounts, np.nan))


def test_one_taxonomic_rank_is_kept(tmp_path):
    taxa = ["k__B", "k__B|g__One", "k__B|g__Two", *(f"k__B|g__One|s__One_{n}" for n in range(21))]
    rows = matrix_rows(features=taxa, values=AMOUNTS, corner="clade_name")
    study = load(tmp_path, [["#mpa_v4"], *rows])
    assert sorted(study.layers[0].features) == sorted(taxa[3:])
    assert "type composition" in said(study)
    assert load(tmp_path, rows, changes={"layers.x.rank": "genus"}).layers[0].names.tolist() == [
        "One",
        "Two",
    ]


def test_geo_takes_labels_from_its_sample_lines(tmp_path):
    lines = [
        ["!Series_title", "A study"],
        [],
        ["!Sample_title", *SAMPLES],
        ["!Sample_characteristics_ch1", *["tissue: lung"] * 12],
        ["!Sample_characteristics_ch1", *(f"state: {label}" for label in LABELS)],
        ["!series_matrix_table_begin"],
    ]
    rows = [*lines, *matrix_rows(corner="ID_REF"), ["!series_matrix_table_end"]]
    assert_clean(load(tmp_path, rows, False, {"outcome.column": "state"}, ".txt.gz"))


def test_gct_with_cls_and_one_that_is_cut_off(tmp_path):
    rows = [
        ["#1.2"],
        [24, 12],
        *(
            [row[0], "na" if i else "Description", *row[1:]]
            for i, row in enumerate(matrix_rows(corner="NAME"))
        ),
    ]
    (tmp_path / "labels.cls").write_text("12 2 1\n# normal tumor\n" + "0 1 " * 6)
    changes = {"samples": str(tmp_path / "labels.cls")}
    assert_clean(load(tmp_path, rows, False, changes, ".gct"))
    with pytest.raises(InputError, match="promises 24 rows, and it has 23"):
        load(tmp_path, rows[:-1], False, changes, ".gct")


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_matrix])
@pytest.mark.filterwarnings("ignore")
def test_h5ad(tmp_path, kind):
    tables = (
        pd.DataFrame({"label": LABELS}, pd.Index(SAMPLES, object), dtype=object),
        pd.DataFrame(index=pd.Index(FEATURES, object)),
    )
    anndata.AnnData(kind(VALUES), *tables).write_h5ad(path := tmp_path / "study.h5ad")
    assert_clean(read_study(settings := resolve(config_of(tmp_path, matrix=path.name))))
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(InputError, match="damaged"):
        read_study(settings)


def cells_of(path):
    """Read a file's cells by row and column name, with none of our code."""
    if path.suffix == ".h5ad":
        return anndata.read_h5ad(path).to_df().to_dict()
    if path.suffix == ".xlsx":
        return pd.read_excel(path, "Data", index_col="SampleID").to_dict()
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
        rows = csv.reader(file, delimiter="," if path.suffix == ".csv" else "\t")
        header, *body = (row for row in rows if len(row) > 3 and not row[0].startswith("!"))
    header = header[len(header) == len(body[0]) or path.stem == "proteinGroups" :]
    names = [name.removeprefix("LFQ intensity ") for name in header]
    cells = {row[0]: dict(zip(names, row[1:], strict=False)) for row in body}
    return pd.DataFrame(cells).T.to_dict() if "cachexia" in path.name else cells


REAL = {
    "diann/report.pg_matrix.tsv": (40, 1751),
    "excel/ST001047.xlsx": (140, 149),
    "featurecounts/counts.txt": (9, 3683),
    "gct_cls/Leukemia_hgu95av2.gct": (48, 2513),
    "geo_series_matrix/GSE42872_series_matrix.txt.gz": (6, 33297),
    "h5ad/10x_pbmc68k_reduced.h5ad": (175, 765),
    "htseq/htseq_counts.csv": (30, 12943),
    "maxquant/proteinGroups.txt": (10, 388),
    "metaboanalyst/data1_samples_in_columns.csv": (86, 152),
    "metaboanalyst/human_cachexia.csv": (77, 63),
    "metaphlan/merged_abundance_table.txt": (10, 171),
    "qiime_biom/otu_tax_table.txt": (12, 99),
    "r_write_table/feat_crc_zeller_msb_mocat_specI.tsv": (141, 1753),
    "salmon_nfcore/salmon.merged.gene_counts.tsv": (48, 3663),
    "salmon_nfcore/salmon.merged.gene_counts.filtered.tsv": (6, 14650),
}


@pytest.mark.parametrize("name", REAL)
@pytest.mark.filterwarnings("ignore")
def test_real_files_hold_their_own_cells(data, name):
    path = data / "formats" / name
    assay = read_assay(resolve({"layers": {"x": {"path": str(path)}}})["layers"]["x"], Clues())
    assert (len(assay.samples), len(assay.features)) == REAL[name]
    cells = cells_of(path)
    expected = np.float32(
        [
            [cells[f][s] if cells[f][s] != "" else "nan" for f in assay.features]
            for s in assay.samples
        ]
    )
    expected[(expected == 0) & name.startswith(("maxquant", "diann"))] = np.nan
    np.testing.assert_array_equal(assay.values(*map(np.arange, REAL[name])), expected)


@pytest.mark.parametrize(
    ("arguments", "status", "phrase"),
    [
        ("excel/ST001047.xlsx", 0, "BN 40, GC 43, HE 40"),
        ("gct_cls/Leukemia_hgu95av2.gct --samples gct_cls/Leukemia.cls", 0, "ALL 24, AML 24"),
        (
            "htseq/htseq_counts.csv --samples htseq/CV_CE18_meta.csv --outcome T1_oxygen",
            0,
            "2 classes in 30 samples",
        ),
        ("metaboanalyst/data1_samples_in_columns.csv", 0, "Adenocarcinoma 43, Control 43"),
        ("metaboanalyst/human_cachexia.csv", 0, "cachexic 47, control 30"),
        (
            "r_write_table/feat_crc_zeller_msb_mocat_specI.tsv --samples "
            "r_write_table/label_crc_zeller_msb_mocat_specI.tsv",
            0,
            "cancer 53, healthy 88",
        ),
        (
            "diann/report.pg_matrix.tsv --samples diann/sample_info.xlsx",
            1,
            "Use the same sample names",
        ),
        ("geo_series_matrix/GSE42872_series_matrix.txt.gz", 1, "has 3 samples"),
        ("h5ad/10x_pbmc68k_reduced.h5ad --outcome bulk_labels", 1, "has 2 samples"),
        ("qiime_biom/otu_tax_table.txt --samples qiime_biom/sample_info.txt", 1, "has 3 samples"),
        (
            "salmon_nfcore/salmon.merged.gene_counts.tsv --samples salmon_nfcore/samplesheet.tsv",
            1,
            "Use the same sample names",
        ),
    ],
)
def test_real_studies_are_understood_or_explained(
    data, monkeypatch, command, arguments, status, phrase
):
    monkeypatch.chdir(data / "formats")
    found, *printed = command("check", *arguments.split())
    assert (found, phrase in "".join(printed)) == (status, True), printed
