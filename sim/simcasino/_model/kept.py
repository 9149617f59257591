"""Work that is kept with the game or the machine that it was done for, and goes when that does."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")

MOST_KEPT = 32


class Kept:
    """Holds the values that were last used. A copy or a pickle of it starts empty.

    >>> kept = Kept()
    >>> kept.get("answer", lambda: 42), kept.get("answer", lambda: 0)
    (42, 42)
    """

    def __init__(self) -> None:
        self._values: OrderedDict[Hashable, Any] = OrderedDict()
        self._lock = threading.RLock()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            value: T = self._values.pop(key) if key in self._values else make()
            self._values[key] = value
            if len(self._values) > MOST_KEPT:
                self._values.popitem(last=False)
        return value

    def __reduce__(self) -> tuple[Any, ...]:
        return Kept, ()
