"""Records whose fields are all arrays."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

Record = TypeVar("Record")


def end_to_end(parts: Sequence[Record], axis: int = 0) -> Record:
    """One record, each of whose arrays is those of the parts, joined."""
    names = vars(parts[0])
    joined = {name: np.concatenate([vars(part)[name] for part in parts], axis) for name in names}
    return type(parts[0])(**joined)
