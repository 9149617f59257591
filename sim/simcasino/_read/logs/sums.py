"""The rows of a table of counts that were worked out, and so must not be added to the rest."""

import re

import numpy as np

from simcasino._errors import InputError, Place
from simcasino._model.arrays import Array
from simcasino._read.cells.table import Row
from simcasino._read.logs.meanings import quoted, whole
from simcasino._read.logs.plans import ReadingPlan
from simcasino._read.logs.rows import MarkedRow
from simcasino._read.logs.table import LogTable


class RunningSums:
    """The sum of each column of counts, in all and in the section since the last row of totals."""

    def __init__(self, table: LogTable, plan: ReadingPlan, is_asked: bool) -> None:
        self._table, self._plan, self._is_asked = table, plan, is_asked
        self._in_all = self._before_section = self._greatest = np.zeros(len(plan.amounts), object)
        self._rows = 0

    def add(self, row: Row, place: Place) -> None:
        """Add a row of counts. Tallies that may be no trial of their own need the layout named."""
        counts, sample = self._counts_in(row), self._table.sample
        if self._plan.layout == "tallies" and not self._is_asked:
            is_last = self._rows > 0 and row[: len(sample[-1])] == sample[-1]
            is_named = self._table.reader.is_word(row[0])
            if is_named and (is_last or not self._rows) and self._look_expected(counts):
                cause = f"{quoted(row[0])} may be expected counts. If not, name the layout."
                raise MarkedRow(cause, place, row[0])
            if is_last and (counts > self._greatest).all():
                raise InputError("this row may include those above. If so, keep it alone.", place)
        self._in_all, self._rows = self._in_all + counts, self._rows + 1
        self._greatest = np.maximum(self._greatest, counts)

    def closes_with(self, row: Row) -> bool:
        """Return whether a row that names no value and no trial is the sum of several above."""
        first_count = min(column.number for column in self._plan.amounts)
        labels = [row[each.number] for each in self._plan.values] or row[:first_count]
        if self._rows < 2 or any(map(self._table.reader.is_value, labels)):
            return False
        counts, section = self._counts_in(row), self._in_all - self._before_section
        if not (counts.any() and ((counts == section).all() or (counts == self._in_all).all())):
            return False
        self._before_section = self._in_all
        return True

    def check_total(self, row: Row, place: Place) -> None:
        """Refuse a row titled as a total if it is not that of its section, or of the table."""
        if not (self._rows and re.match(r"(?i)\W*(grand )?(total|sum)", "".join(row))):
            return
        section = self._in_all - self._before_section
        for column, own, in_all in zip(self._plan.amounts, section, self._in_all, strict=True):
            stated = whole(row[column.number])
            if self._plan.layout == "counts" and stated not in (None, own, in_all):
                raise InputError(f"the counts add up to {own or in_all:,}, not {stated:,}", place)
        self._before_section = self._in_all

    def _look_expected(self, counts: Array) -> bool:
        """Return whether faces all came alike, or totals mirror each other. Two may by chance."""
        others = counts[::-1] if self._plan.kind == "totals" else counts[0]
        return len(counts) > 2 and bool((counts == others).all())

    def _counts_in(self, row: Row) -> Array:
        return np.array([whole(row[column.number]) or 0 for column in self._plan.amounts], object)
