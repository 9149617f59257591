"""Workbooks, read by fastexcel.

fastexcel gives an empty cell for an error such as #N/A, and for a formula that was saved with no
value. So in an .xlsx those cells are first turned into text. It also takes memory for every cell up
to the farthest, so each sheet's extent is checked before it is read.
"""

import io
import re
import zipfile

from simcasino import _limits
from simcasino._errors import InputError, Place
from simcasino._read.cells.table import CellBlock, CellTable

UNSAVED_FORMULA = "#FORMULA!"

_BOOK = "xl/workbook.xml"  # which only an .xlsx has
_SHEET = r"xl/worksheets/[^/]*\.xml"
# The column's letters of each cell that is not empty, and the row's number of the last such cell.
_COLUMNS = rb' r="([A-Z]+)[0-9]+"[^>/]*>'
_LAST_ROW = rb'(?s).* r="[A-Z]+([0-9]+)"[^>/]*>'
# A cell with a formula and no value. Its groups are the tags' prefix, and the cell's name.
_FORMULA = rb'<(\w+:)?c (r="\w+")(?: s="\d+")?(?: t="n")?><(?:\w+:)?f\b(?:[^>]*/>|[^<]*</[^>]*>)'
_NO_VALUE = rb"(?:<(?:\w+:)?v ?/>|<(?:\w+:)?v>%b</(?:\w+:)?v>)?</(?:\w+:)?c>"
_AS_TEXT = rb'<\1c \2 t="str"><\1v>%b</\1v></\1c>' % UNSAVED_FORMULA.encode()


def workbook_tables(source: str, data: bytes) -> list[CellTable]:
    """Return a table for each sheet that has cells, or an empty one if none has."""
    import fastexcel

    is_xlsx = _BOOK.encode() in data
    try:
        book = fastexcel.read_excel(_with_errors_as_text(source, data) if is_xlsx else data)
        sheets = [
            book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            for name in book.sheet_names
        ]
        frames = {sheet: sheet.to_polars() for sheet in sheets if sheet.width}
    except InputError:
        raise
    except Exception as error:  # each library has errors of its own, for each way to be damaged
        reason = str(error).partition("\n")[0]
        cause = f"this workbook cannot be read ({reason}). Save it as CSV."
        raise InputError(cause, Place(source)) from None
    tables = []
    for sheet, frame in frames.items():
        block = CellBlock.of_frame(frame, first_line=1).without_empty_rows()
        is_hidden = sheet.visible != "visible"
        table = CellTable(source, iter([block]), None, sheet.name, "row", is_hidden)
        gaps = sum(
            column.null_count() - column.fill_null(strategy="forward").null_count()
            for column in frame
        )
        if gaps and not is_xlsx:
            table.notes.append(
                f"{table.place()}: {gaps:,} of its cells are empty, or hold an error such as #N/A. "
                "Save it as .xlsx to have those told apart."
            )
        if len(block):
            tables.append(table)
    return tables or [CellTable(source, iter([]))]


def _with_errors_as_text(source: str, data: bytes) -> bytes:
    """Return a copy of an .xlsx in which errors and unsaved formulas are cells of text."""
    copied = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as book, zipfile.ZipFile(copied, "w") as copy:
        # A program that cannot work formulas out may save 0, and ask the spreadsheet to do it.
        placeholder = b"0?" if b'fullCalcOnLoad="1"' in book.read(_BOOK) else b""
        for name in book.namelist():
            xml = book.read(name)
            if re.fullmatch(_SHEET, name):
                _check_extent(xml, source)
                xml = re.sub(rb' t="e"([^<>]*>)', rb' t="str"\1', xml)
                if b"<f" in xml or b":f" in xml:
                    xml = re.sub(_FORMULA + _NO_VALUE % placeholder, _AS_TEXT, xml)
            copy.writestr(name, xml)
    return copied.getvalue()


def _check_extent(xml: bytes, source: str) -> None:
    columns = {letters.decode() for letters in set(re.findall(_COLUMNS, xml))}
    last_column = max(columns, key=lambda letters: (len(letters), letters), default="A")
    last_row = int(found[1]) if (found := re.match(_LAST_ROW, xml)) else 0
    width = 0
    for letter in last_column:  # A is 1, Z is 26, and AA is 27
        width = 26 * width + ord(letter) - ord("A") + 1
    if width * last_row > _limits.SHEET_CELLS:
        cause = (
            f"a sheet reaches column {last_column} and row {last_row:,}, past the limit of "
            f"{_limits.SHEET_CELLS:,} cells. Delete any that lie far from the rest, or use CSV."
        )
        raise InputError(cause, Place(source))
