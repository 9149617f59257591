"""A log in which 00 may have become 0."""

from collections.abc import Iterator, Sequence

import numpy as np

from simcasino._model.dice import Die
from simcasino._model.log import RollLog
from simcasino._read.faces import Twins, number_of


def lost_spellings(log: RollLog, dice: Sequence[Die]) -> Iterator[str]:
    """For a game that keeps such faces apart, and a log that has only the plain one."""
    twins = Twins.of(dice)
    if not twins.apart or log.faces is None:
        return
    seen = {
        list(die.ways)[index]
        for die, row in zip(dice, log.faces, strict=True)
        for index in np.unique(row).tolist()
    }
    for number in twins.spellings:
        if [face for face in seen if number_of(face) == number] == [number]:
            yield (
                f"Of the faces {twins.listed(number)}, these rolls have only {number}. If they "
                "were ever held as numbers, in a spreadsheet or a frame, the others were lost."
            )
