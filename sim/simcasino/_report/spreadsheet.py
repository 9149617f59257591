"""CSV that a spreadsheet opens without running, misreading or garbling anything."""

import codecs
from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

_FORMULA = r"^(\s*[=+\-@]|[\t\r])"
_DATE = r"^\s*\d+\s*[/-]\s*\d"  # a claim of 1/36, or a system such as 1-3-2
_NEGATIVE = r"^-\d+(\.\d+)?%?$"  # a number, even in a column of text


def write_csv(frames: Iterable[pl.DataFrame], path: Path) -> None:
    with path.open("wb") as file:
        file.write(codecs.BOM_UTF8)  # without it, Excel assumes the local code page
        for i, frame in enumerate(frames):
            # Through Python's own file, so that a full disk is an OSError.
            file.write(frame.write_csv(include_header=not i).encode())


def harmless(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.select(part for name in frame.columns for part in _columns(frame, name))


def _columns(frame: pl.DataFrame, name: str) -> Iterator[pl.Expr]:
    column, stem = pl.col(name), name.removesuffix("_fraction")
    if frame.schema[name] != pl.String:
        yield column
    elif stem != name and stem in frame.columns:
        # 1/36 would be read as a date and -1/36 as a formula, but two integers are safe.
        terms = (column + "/1").str.split("/")
        yield terms.list.get(0).alias(f"{stem}_numerator")
        yield terms.list.get(1).alias(f"{stem}_denominator")
    else:
        risky = column.str.contains(f"{_FORMULA}|{_DATE}") & ~column.str.contains(_NEGATIVE)
        yield pl.when(risky).then("'" + column).otherwise(column).alias(name)
