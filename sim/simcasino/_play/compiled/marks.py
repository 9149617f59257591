"""Marks on the functions that numba is to compile. Until it is loaded, they are plain Python."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, TypeVar

from simcasino._model.arrays import Array

Function = TypeVar("Function", bound=Callable[..., Any])
Arrays = TypeVar("Arrays", bound=tuple[Array, ...])

INLINED: list[Callable[..., Any]] = []
CALLED: list[Callable[..., Any]] = []


def inlined(function: Function) -> Function:
    """A step of a round. It is written apart to be read, and compiled into its caller."""
    INLINED.append(function)
    return function


def called(function: Function) -> Function:
    """A step that is rare, or is used in many places."""
    CALLED.append(function)
    return function


def bare(arrays: Arrays) -> Arrays:
    """A named tuple of flat arrays, with each in the form that is quickest to index.

    Nothing else may be done with them, and what is written to a record may not reach its array.
    Compiled, they are pointers: see `machine_code.py`.
    """
    kind: Any = type(arrays)
    return kind(*(_Records(each) if each.dtype.names else each.data for each in arrays))  # type: ignore[no-any-return]


class _Records(dict[int, Any]):
    """Each record becomes an object when it is first read."""

    def __init__(self, array: Array) -> None:
        self._array = array

    def __missing__(self, index: int) -> Any:
        record = self[index] = _as_object(self._array[index])
        return record


def _as_object(value: Any) -> Any:
    if not value.dtype.names:
        return value.item()
    return SimpleNamespace(**{name: _as_object(value[name]) for name in value.dtype.names})
