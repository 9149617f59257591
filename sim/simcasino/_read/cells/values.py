"""JSON, JSON Lines, and Python's lists, arrays and frames, as tables of cells.

A list is a table, with a row for each item. So is an object whose values are all lists of cells
(its columns), or all cells or objects of cells (its rows). Any other object is searched for tables,
which are named by the keys that lead to them.

>>> text = '{"saved": 2024, "night": {"early": [{"total": 7}], "late": [{"total": 9}]}}'
>>> [(table.sheet, table.titles) for table in json_tables("log", text, 2)]
[('night.early', ['total']), ('night.late', ['total'])]
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from typing import Any

import numpy as np
import polars as pl

from simcasino._errors import InputError, Place, first_few
from simcasino._read.cells.table import CellBlock, CellTable, Row

_ROWS_IN_BLOCK = 200_000
_IN_MEMORY = "rolls"  # the source of Python's values
_LISTS = (list, tuple, np.ndarray)


def memory_table(given: Any) -> CellTable:
    """Return the table of a list, a numpy array, or a polars frame or series."""
    if isinstance(given, pl.LazyFrame | pl.Series):
        given = given.collect() if isinstance(given, pl.LazyFrame) else given.to_frame()
    is_a_list = isinstance(given, Sequence) and not isinstance(given, str | bytes)
    if not (is_a_list or isinstance(given, pl.DataFrame | np.ndarray)):
        cause = "give a path, a list of rolls, a numpy array or a polars frame"
        raise InputError(f"{cause}, not a {type(given).__name__}", Place(_IN_MEMORY))
    if isinstance(given, np.ndarray) and (given.ndim not in (1, 2) or given.dtype.names):
        cause = "an array of rolls is plain, with the shape (rolls, dice) or (rolls,)"
        raise InputError(f"{cause}. This has {given.shape}, of {given.dtype}.", Place(_IN_MEMORY))
    titles = given.columns if isinstance(given, pl.DataFrame) else []
    return CellTable(_IN_MEMORY, _blocks(given), titles, row_word="row", in_memory=True)


def _blocks(items: Any) -> Iterator[CellBlock]:
    """Yield a row for each item, which is a list of cells or one cell."""
    for first in range(0, len(items), _ROWS_IN_BLOCK):
        some = items[first : first + _ROWS_IN_BLOCK]
        if type(some) is np.ndarray and some.dtype.kind in "iuf" and some.size:
            some = pl.from_numpy(some.astype(np.result_type(some, np.int64)), orient="row")
        if isinstance(some, pl.DataFrame):
            if all(kind.is_numeric() or kind == pl.String for kind in some.dtypes):
                yield CellBlock.of_frame(some, first + 1)
                continue
            some = some.rows()
        elif isinstance(some, np.ndarray):
            some = some.tolist()
        rows = [item if isinstance(item, _LISTS) else (item,) for item in some]
        as_text = str if set(map(type, chain.from_iterable(rows))) == {int} else _cell  # quicker
        yield CellBlock.of_rows(rows, range(first + 1, first + 1 + len(rows)), as_text)


def _cell(value: object) -> str:
    """Return a value as text. A list, such as the faces of one roll, is joined by spaces."""
    if value is None:
        return ""
    text = " ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    # JSON can spell half of a character, which no text may hold.
    return text if text.isascii() else text.encode(errors="replace").decode()


def is_json_lines(text: str) -> bool:
    """Return whether the first line is a whole JSON object, and more lines follow."""
    first, _, rest = text.lstrip().partition("\n")
    try:
        return bool(rest.strip()) and isinstance(json.loads(first), dict)
    except (ValueError, RecursionError):
        return False


def json_lines_table(source: str, texts: Iterable[str]) -> CellTable:
    """Return a table with a row for each line. Its titles are the keys in the first block."""
    batches = _records_by_line(source, texts)
    first = next(batches)
    keys = dict.fromkeys(chain.from_iterable(first.values()))
    notes: list[str] = []

    def blocks() -> Iterator[CellBlock]:
        late_keys: set[str] = set()
        for records in filter(None, chain([first], batches)):
            late_keys.update(*records.values())
            rows = [list(map(record.get, keys)) for record in records.values()]
            yield CellBlock.of_rows(rows, list(records), _cell)
        if late := sorted(map(_cell, late_keys - keys.keys())):
            notes.append(f"{source}: left out {first_few(late)}, which the first lines lack.")

    return CellTable(source, blocks(), list(map(_cell, keys)), notes=notes)


def _records_by_line(source: str, texts: Iterable[str]) -> Iterator[dict[int, dict[str, object]]]:
    first_line = 1
    for text in texts:
        lines = enumerate(text.split("\n"), first_line)
        records = {number: _parsed(line, source, number) for number, line in lines if line.strip()}
        for number, record in records.items():
            if not isinstance(record, dict):
                cause = "each line must be an object, as the first is"
                raise InputError(cause, Place(source, number))
            records[number] = _flattened(record)
        yield records
        first_line += text.count("\n")


def _parsed(text: str, source: str, line: int = 0) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = Place(source, line or error.lineno, error.colno)
        raise InputError(f"this is not valid JSON: {error.msg.lower()}", place) from None
    except (ValueError, RecursionError):
        raise InputError("this JSON is too deep, or has a number too long", Place(source)) from None


def json_tables(source: str, text: str, dice: int) -> list[CellTable]:
    """Return the tables in a JSON text. A flat list of as many values as `dice` is one roll."""
    others: list[str] = []
    tables = []
    for path, data in _tables_under("", _parsed(text, source), others):
        titles, rows = _of_list(data, dice) if isinstance(data, list) else _of_object(data, dice)
        header = list(map(_cell, titles))
        tables.append(CellTable(source, _blocks(rows), header, _cell(path), "item"))
    if others:
        names = first_few(list(map(_cell, others)))
        tables[0].notes.append(f"{source}: left out {names}, beside the rolls.")
    return tables if len(tables) > 1 else [replace(tables[0], sheet="")]


def _tables_under(path: str, data: Any, others: list[str]) -> Iterator[tuple[str, Any]]:
    """Yield each list or object that is a table, with its path, and add the rest to `others`."""
    if isinstance(data, list) or _is_flat(data):
        yield path, data
        return
    paths = {key: f"{path}.{key}" if path else key for key in data}
    inner = {key: value for key, value in data.items() if _holds_a_list(value)}
    inner = inner or {key: value for key, value in data.items() if isinstance(value, dict)}
    others += (paths[key] for key in data if key not in inner)
    if all(map(_is_flat, inner.values())):
        yield path, inner
    else:
        for key, value in inner.items():
            yield from _tables_under(paths[key], value, others)


def _of_object(data: dict[str, Any], dice: int) -> tuple[Row, list[Any]]:
    """Return the titles and rows of counts by value, or of columns by title."""
    columns = list(data.values())
    if _is_flat(data):
        return ["value", "count"], list(data.items())
    if isinstance(columns[0], dict):  # by the names of the rows: values, or pandas' "0", "1", ...
        names = dict.fromkeys(chain.from_iterable(columns))
        return ["", *data], [[name, *(each.get(name) for each in columns)] for name in names]
    if len(columns) == 1 and len(columns[0]) == dice:
        return [], columns
    return list(data), list(zip_longest(*columns))


def _of_list(items: list[Any], dice: int) -> tuple[Row, list[Any]]:
    """Return the titles and rows of a list of records, of lists or of cells."""
    if not all(isinstance(item, dict) for item in items):
        is_one_roll = len(items) == dice and all(isinstance(item, int) for item in items)
        return [], [items] if is_one_roll else items
    keys = list(dict.fromkeys(chain.from_iterable(items)))
    # A record may hold many rolls, as a shooter's does. Each gets a row, with the other values.
    with_rolls = [key for key in keys if any(_are_rolls(item.get(key), dice) for item in items)]
    if len(with_rolls) == 1 and all(isinstance(item.get(with_rolls[0]), list) for item in items):
        [key] = with_rolls
        items = [item | {key: roll} for item in items for roll in item[key] or [None]]
    items = list(map(_flattened, items))
    keys = list(dict.fromkeys(chain.from_iterable(items)))
    return keys, [tuple(map(item.get, keys)) for item in items]


def _flattened(record: dict[str, Any]) -> dict[str, Any]:
    """Return the record with the keys of any record inside it, as "outer.inner" if one is taken."""
    if dict not in map(type, record.values()):
        return record
    flat = {key: value for key, value in record.items() if not isinstance(value, dict)}
    for key in [key for key in record if key not in flat]:
        for inner, value in record[key].items():
            flat[f"{key}.{inner}" if inner in flat else inner] = value
    return flat


def _are_rolls(value: object, dice: int) -> bool:
    """Return whether the value is a list of rolls, and not the faces of one."""
    return isinstance(value, list) and (len(value) != dice or isinstance(value[0], list | dict))


def _is_flat(data: Any) -> bool:
    """Return whether a list or an object holds no others."""
    values = data.values() if isinstance(data, dict) else data
    return not any(isinstance(value, list | dict) for value in values)


def _holds_a_list(value: object) -> bool:
    if isinstance(value, dict):
        return any(map(_holds_a_list, value.values()))
    return isinstance(value, list)
