"""Stream the rows of a delimited text file, plain or gzipped."""

import csv
import gzip
import io
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from charset_normalizer import from_bytes

from trivote.errors import InputError
from trivote.inputs.header import is_remark
from trivote.inputs.limits import MAX_LINE_BYTES, check_size

_ENCODINGS, _ENCODING_BYTES = ["utf_8", "utf_16", "cp1252"], 4 << 20
_CHUNK_CHARACTERS, _HEAD_CHARACTERS = 4 << 20, 1 << 19
_MOST_TYPED_COLUMNS = 3000  # Arrow is slow on a wide table
_HEAD_ROWS, _LEAST_HEAD_ROWS = 300, 12
_SEPARATOR_ROWS = 60
_PROJECT_AFTER = 32 << 20


@dataclass
class Chunk:
    """Rows with their line numbers: lists of text, or an Arrow array of such lists."""

    lines: list[int]
    rows: Any


def _open_bytes(path: Path, raw: IO[bytes]) -> IO[bytes]:
    return cast(IO[bytes], gzip.open(raw)) if path.suffix.lower() == ".gz" else raw


@contextmanager
def open_text(path: Path) -> Iterator[tuple[IO[str], IO[bytes]]]:
    """Open UTF-8, UTF-16 or Western Windows text. Also gives the file, to tell the progress."""
    try:
        with path.open("rb") as raw:
            stream = _open_bytes(path, raw)
            start = stream.read(_ENCODING_BYTES)
            whole_lines = start[: (start.rfind(b"\n", _ENCODING_BYTES // 2) + 1) & ~1 or None]
            # With no text to judge by, the first encoding that fits wins: names are no prose.
            match = from_bytes(
                whole_lines, steps=1, chunk_size=1, threshold=9, cp_isolation=_ENCODINGS
            ).best()
            stream.seek(0)
            encoding = (match.encoding if match else "utf_8").replace("utf_8", "utf_8_sig")
            with io.TextIOWrapper(stream, encoding) as text:
                yield text, raw
    except UnicodeError as error:
        raise InputError(
            f"{path}: this is not readable text ({error}). Save it as UTF-8."
        ) from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(
            f"{path}: the gzip file is damaged or cut off ({error}). Copy it again."
        ) from None


def bounded_lines(source: str, text: IO[str]) -> Iterator[str]:
    """Stream lines, and refuse one that has no end in sight."""
    while line := text.readline(MAX_LINE_BYTES):
        if len(line) == MAX_LINE_BYTES:
            check_size(source, float("inf"))
        yield line


def _separator(lines: list[str]) -> str:
    """Choose the separator that gives the most rows of one width."""

    def agreement(separator: str) -> int:
        rows = [
            next(csv.reader([line[:1_000_000]], delimiter=separator))
            for line in lines[-_SEPARATOR_ROWS:]
        ]
        widths = [len(row) for row in rows if len(row) > 1 and not is_remark(row)]
        if len(lines[-1]) > 1_000_000:
            return min(widths, default=0) * (len(widths) >= len(lines) - 1)
        usual = Counter(widths[-20:]).most_common(1)[0][0] if widths else 0
        return sum(width in (usual, usual - 1) for width in widths)

    votes = {separator: agreement(separator) for separator in "\t;,"}
    best = max(votes, key=votes.__getitem__)
    return " " if agreement(" ") > (2 * votes[best] if votes[best] > 1 else 1) else best


class DelimitedText:
    """A text table: `head` has its first rows, and `rest` streams the others."""

    def __init__(self, path: Path, text: IO[str], raw: IO[bytes]) -> None:
        self.path, self._text, self._raw = path, text, raw
        self._line = self._characters = 0
        csv.field_size_limit(MAX_LINE_BYTES)
        self._source = self._lines()
        lines: list[str] = []
        n_rows = 0
        for line in self._source:
            lines.append(line)
            n_rows += not line.startswith(("!", "#"))
            enough = n_rows >= _LEAST_HEAD_ROWS and self._characters > _HEAD_CHARACTERS
            if enough or n_rows >= _HEAD_ROWS or len(lines) >= 100 * _HEAD_ROWS:
                break
        self.separator = _separator(lines) if lines else "\t"
        self.head = self._parse(lines)

    def _lines(self) -> Iterator[str]:
        for line in bounded_lines(str(self.path), self._text):
            self._line, self._characters = self._line + 1, self._characters + len(line)
            yield line

    def _parse(self, lines: list[str]) -> Chunk:
        """Parse lines by the rules of CSV, reading on where a quoted cell spans more."""
        before, chunk = self._line - len(lines), Chunk([], [])
        spaces = self.separator != "\t"
        # GEO quotes its descriptions, but not the quotation marks within them.
        lines = [line.replace('"', "") if line.startswith(("!", "# ")) else line for line in lines]
        reader = csv.reader(
            chain(lines, self._source),
            delimiter=self.separator,
            skipinitialspace=spaces,
            strict=True,
        )
        while (done := reader.line_num) < len(lines):
            chunk.lines.append(before + done + 1)
            try:
                chunk.rows.append(next(reader))
            except csv.Error:
                raise InputError(
                    f"{self.path}, line {chunk.lines[-1]}: a cell opens with a quotation mark but "
                    "does not end with one. Fix that cell, or copy the file again if it is cut off."
                ) from None
        return chunk

    def split(self, text: str) -> Chunk:
        """Cut the text that was streamed last into cells."""
        lines = text.removesuffix("\n").split("\n")
        if '"' in text:
            return self._parse([f"{line}\n" for line in lines])
        rows = pc.split_pattern(pa.array(lines, pa.string()), self.separator)
        return Chunk(list(range(self._line - len(lines) + 1, self._line + 1)), rows)

    def rest(self) -> Iterator["Text"]:
        """Stream the rows after the head, and stop early if the file is headed past the limit."""
        size, cells = self.path.stat().st_size, 0
        while text := self._text.read(_CHUNK_CHARACTERS):
            text += next(bounded_lines(str(self.path), self._text), "")
            first, encoded = self._line + 1, text.encode()
            codes = np.frombuffer(encoded, np.uint8)
            self._line += int(np.count_nonzero(codes[:-1] == ord("\n"))) + 1
            self._characters += len(text)
            cells += len(text) * text.count(self.separator, 0, 1 << 16) // min(len(text), 1 << 16)
            if self._characters > _PROJECT_AFTER:
                whole = size / self._raw.tell()
                check_size(str(self.path), cells * whole, self._characters * whole)
            yield Text(range(first, self._line + 1), encoded, self)


@dataclass
class Text:
    """Whole lines that are not yet cut into cells."""

    lines: range
    encoded: bytes
    file: DelimitedText

    def split(self) -> Chunk:
        """Cut them, whatever they hold."""
        return self.file.split(self.encoded.decode())

    def typed(self, types: list[Any], decimal: str) -> pa.Table | None:
        """Parse them at Arrow's speed, if they are plain rows whose cells have these types."""
        if len(types) > _MOST_TYPED_COLUMNS or (b'"' in self.encoded and b' "' in self.encoded):
            return None
        names = list(map(str, range(len(types))))
        try:
            table = pyarrow.csv.read_csv(
                pa.py_buffer(self.encoded),
                pyarrow.csv.ReadOptions(column_names=names),
                pyarrow.csv.ParseOptions(delimiter=self.file.separator),
                pyarrow.csv.ConvertOptions(
                    column_types=dict(zip(names, types, strict=True)),
                    null_values=["", "NA"],
                    decimal_point=decimal or ".",
                ),
            )
        except pa.ArrowInvalid:
            return None
        return table if len(table) == len(self.lines) else None
