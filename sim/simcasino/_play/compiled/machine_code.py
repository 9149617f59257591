"""All that is said to numba. Importing this imports numba, so only `loading.py` does."""

import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FunctionType
from typing import Any

import numba
from numba import extending, types
from numba.core import event

from simcasino._play.compiled import marks
from simcasino._play.stamp import stamp

# Nothing here allocates, so arrays need no reference counts, which would cost more than the play.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def compiled(entry: Callable[..., Any], cache: bool) -> Any:
    """It is compiled, or read from the cache, on its first call.

    Raises RuntimeError if there is no folder for a cache.
    """
    for functions, inline in ((marks.INLINED, True), (marks.CALLED, False)):
        while functions:
            options = _OPTIONS | {"no_cpython_wrapper": True, "forceinline": inline}
            extending.register_jitable(**options)(functions.pop())
    # numba notices a change only in the entry's own file, so the name stands for the others.
    named = FunctionType(entry.__code__, entry.__globals__)
    named.__qualname__ = f"{entry.__qualname__}_{stamp()}"
    return numba.njit(cache=cache, nogil=True, **_OPTIONS)(named)


@contextmanager
def watched(on_step: Callable[[], None]) -> Iterator[None]:
    """Calls `on_step` as each function is compiled, which is never if the cache has it all."""

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            on_step()

        def on_end(self, _: object) -> None: ...

    # The loops run a few times each, so vector code for them only takes longer to compile.
    vectorize, numba.config.LOOP_VECTORIZE = numba.config.LOOP_VECTORIZE, False
    try:
        with event.install_listener("numba:compile", Listener()):
            yield
    finally:
        numba.config.LOOP_VECTORIZE = vectorize


# What follows makes `marks.bare` give pointers. numba passes an array as seven words, and the
# dealer has some twenty arrays, so this nearly halves the time that it takes to compile.


class _Records(types.Type):  # type: ignore[misc]
    """A pointer to records. For numbers, numba has its own."""

    def __init__(self, record: Any) -> None:
        self.record = record
        super().__init__(f"Records({record})")


def _typed_record_at(typing: Any, records: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.bitcast(args[0], context.get_value_type(records.record))
        return builder.gep(first, [context.cast(builder, args[1], index, types.intp)])

    return records.record(records, index), emit


def _indexed(records: Any, index: Any) -> Any:
    if isinstance(records, _Records):
        return lambda records, index: _record_at(records, index)
    return None


def _pointer_type(array: Any) -> Any:
    assert array.layout == "C", "a pointer has no strides"
    is_record = isinstance(array.dtype, types.Record)
    return _Records(array.dtype) if is_record else types.CPointer(array.dtype)


def _typed_pointers(typing: Any, arrays: Any) -> Any:
    result = types.BaseTuple.from_types(list(map(_pointer_type, arrays)), arrays.instance_class)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = []
        for i, (array, pointer) in enumerate(zip(arrays, result, strict=True)):
            parts = context.make_array(array)(context, builder, builder.extract_value(args[0], i))
            values.append(builder.bitcast(parts.data, context.get_value_type(pointer)))
        return context.make_tuple(builder, result, values)

    return result(arrays), emit


_record_at = extending.intrinsic(_typed_record_at)
_pointers = extending.intrinsic(_typed_pointers)
extending.register_model(_Records)(extending.models.OpaqueModel)
_INLINE = {"jit_options": _OPTIONS | {"forceinline": True}, "strict": False}
extending.overload(operator.getitem, **_INLINE)(_indexed)
extending.overload(marks.bare, **_INLINE)(lambda arrays: lambda arrays: _pointers(arrays))
