"""Read data that has types already: Parquet, AnnData and pandas."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from trivote.arrays import Array
from trivote.errors import InputError, suggestion
from trivote.inputs.assay import Assay
from trivote.inputs.limits import check_size
from trivote.inputs.numbers import finite, to_numbers
from trivote.inputs.table import Table, edge_columns, is_wordy, spelled, tidy
from trivote.inputs.vocabulary import FEATURE_NAMES, key


def _text(cells: Any) -> Array:
    values = pd.Series(cells).astype(object).to_numpy(na_value="")
    return np.array([tidy(spelled(cell)) for cell in values], object)


def frame_table(
    source: str, frame: pd.DataFrame, decimal: str = "auto", as_text: bool = False
) -> Table:
    """Make a table of a frame. An index that is more than row numbers becomes its first column."""
    if frame.empty:
        raise InputError(f"{source}: the table has no rows of data. Export it again.")
    if not isinstance(frame.index, pd.RangeIndex) or frame.index.name:
        named = frame.rename_axis([name or "" for name in frame.index.names])
        frame = pd.concat([named.index.to_frame(index=False), named.reset_index(drop=True)], axis=1)
    numeric = np.array([dtype.kind in "fiu" and not as_text for dtype in frame.dtypes])
    numbers = np.full(frame.shape, np.nan, np.float32)
    with np.errstate(over="ignore"):
        numbers[:, numeric] = frame.loc[:, numeric].to_numpy(np.float32, na_value=np.nan)
    header, decimal = _text(frame.columns).tolist(), decimal.replace("auto", "")
    table = Table(source, header, finite(numbers), np.arange(len(frame)) + 1, decimal=decimal)
    for column in sorted(edge_columns(len(header)) | set(np.flatnonzero(~numeric).tolist())):
        cells = table.text[column] = _text(frame.iloc[:, column])
        if not numeric[column] and (as_text or is_wordy(cells[-2000:])):
            table.wordy.add(column)
        elif not numeric[column]:
            skip = np.zeros(len(cells), np.bool_)
            numbers[:, column], strays = to_numbers(pa.array(cells, pa.string()), decimal, skip)
            table.strays |= {(row, column): cells[row] for row in strays.tolist()}
    return table


def read_parquet(path: str, decimal: str, as_text: bool) -> Table:
    """Read a Parquet file."""
    try:
        with pq.ParquetFile(
            path, thrift_container_size_limit=1 << 26, thrift_string_size_limit=1 << 30
        ) as file:
            check_size(path, file.metadata.num_rows * file.metadata.num_columns)
            frame = file.read().to_pandas()
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError) as error:
        raise InputError(
            f"{path}: this is no Parquet file, or a damaged one ({error}). Export it again."
        ) from None
    return frame_table(path, frame, decimal, as_text)


def read_h5ad(path: str, layer: str | None) -> Assay:
    """Read an AnnData file: observations are samples, and `obs` is their sample sheet."""
    try:
        import anndata
        import h5py
    except ImportError:
        raise InputError(
            f"{path}: reading .h5ad needs anndata. Install TriVote's extra `h5ad`."
        ) from None
    try:
        with h5py.File(path) as file, warnings.catch_warnings(action="ignore"):
            if layer and layer not in (layers := list(file.get("layers", []))):
                raise InputError(
                    f"{path}: there is no layer '{layer}'. {suggestion(layer, layers)}"
                )
            obs, var = (anndata.io.read_elem(file[name]) for name in ("obs", "var"))
            if not isinstance(obs, pd.DataFrame):  # written before anndata 0.7
                old = anndata.read_h5ad(path, backed="r")
                obs, var = old.obs, old.var
            check_size(path, len(obs) * len(var))
            matrix = anndata.io.read_elem(file[f"layers/{layer}" if layer else "X"]).astype(
                np.float32
            )
    except (OSError, KeyError, RuntimeError) as error:
        raise InputError(
            f"{path}: this is no AnnData file, or a damaged one ({error}). Export it again."
        ) from None
    numbers = finite(matrix.toarray() if hasattr(matrix, "toarray") else matrix)
    samples, features = _text(obs.index), _text(var.index)
    table = Table(path, features.tolist(), numbers, np.arange(len(samples)) + 1)
    assay = Assay(table, True, samples, np.arange(len(samples)), features, np.arange(len(features)))
    assay.details, assay.label_is_last = {str(name): _text(obs[name]) for name in obs}, False
    assay.names = next((_text(var[name]) for name in var if key(name) in FEATURE_NAMES), None)
    return assay
