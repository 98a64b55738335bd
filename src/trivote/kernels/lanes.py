"""A short vector type for kernels: sixteen numbers that share each instruction.

The compiler does not vectorise a sorting network or a running best by itself. With this
type they read like scalar code, and LLVM picks the instructions of the processor at hand.
Operators take a vector, then a number or a vector that is no wider.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from trivote.arrays import Array

WIDTH, CACHE_LINE = 16, 64
_INT32 = ir.IntType(32)

# Numba supplies an intrinsic's first argument, so its Python signature does not describe a call.
intrinsic: Any = extending.intrinsic


class Lanes(types.Type):
    """`WIDTH` unsigned integers, floats or truth values."""

    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, WIDTH))


def _broadcast(context: Any, builder: Any, value: Any, source: Any, lanes: Lanes) -> Any:
    if isinstance(source, Lanes):
        return value if source == lanes else builder.zext(value, context.get_value_type(lanes))
    empty = context.get_value_type(lanes)(None)
    first = builder.insert_element(
        empty, context.cast(builder, value, source, lanes.dtype), _INT32(0)
    )
    return builder.shuffle_vector(first, empty, ir.VectorType(_INT32, WIDTH)(None))


def _define(operation: Any, on_integers: str, on_floats: str = "", compares: str = "") -> None:
    @type_callable(operation)
    def _type(context: Any) -> Any:
        def typer(left: Any, right: Any) -> Any:
            if isinstance(left, Lanes):
                return Lanes(types.boolean) if compares else left
            return None

        return typer

    @lower_builtin(operation, Lanes, types.Any)
    def _lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes, other = signature.args
        right = _broadcast(context, builder, values[1], other, lanes)
        emit = getattr(builder, on_floats if isinstance(lanes.dtype, types.Float) else on_integers)
        if compares:
            return emit(compares, values[0], right)
        fusing = ["contract"] if isinstance(lanes.dtype, types.Float) else []
        return emit(values[0], right, flags=fusing)


_define(operator.add, "add", "fadd")
_define(operator.sub, "sub", "fsub")
_define(operator.mul, "mul", "fmul")
_define(operator.truediv, "udiv", "fdiv")
_define(operator.and_, "and_")
_define(operator.or_, "or_")
_define(operator.lshift, "shl")
_define(operator.rshift, "lshr")
_define(operator.eq, "icmp_unsigned", "fcmp_ordered", compares="==")
_define(operator.gt, "icmp_unsigned", "fcmp_ordered", compares=">")


def empty_rows(n_rows: int, dtype: type) -> Array:
    """Allocate a flat array of vectors that do not straddle cache lines."""
    size = n_rows * WIDTH * np.dtype(dtype).itemsize
    raw = np.empty(size + CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % CACHE_LINE
    return raw[start : start + size].view(dtype)


def _row_address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = signature.args[0]
    data = context.make_array(array)(context, builder, values[0]).data
    rows = builder.bitcast(data, context.get_value_type(Lanes(array.dtype)).as_pointer())
    return builder.gep(rows, [context.cast(builder, values[1], signature.args[1], types.intp)])


@intrinsic
def load(typing: Any, array: Any, row: Any) -> Any:
    """Read one row of a flat array that holds rows of `WIDTH` numbers."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_row_address(context, builder, signature, values), align=1)

    return Lanes(array.dtype)(array, row), emit


@intrinsic
def store(typing: Any, array: Any, row: Any, lanes: Any) -> Any:
    """Write one row of a flat array that holds rows of `WIDTH` numbers."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        row_values = _broadcast(context, builder, values[2], lanes, Lanes(array.dtype))
        builder.store(row_values, _row_address(context, builder, signature, values), align=1)

    return types.void(array, row, lanes), emit


@intrinsic
def floats(typing: Any, source: Any) -> Any:
    """Turn a vector of integers, read as signed, into floats."""
    result = Lanes(types.float32)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.sitofp(values[0], context.get_value_type(result))

    return result(source), emit


@intrinsic
def where(typing: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
    """Choose between two vectors, lane by lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(*values)

    return chosen(condition, chosen, otherwise), emit


@intrinsic
def anywhere(typing: Any, condition: Any) -> Any:
    """Tell whether a condition holds in any lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = ir.IntType(WIDTH)
        return builder.icmp_unsigned("!=", builder.bitcast(values[0], bits), bits(0))

    return types.boolean(condition), emit


@intrinsic
def prefetch(typing: Any, array: Any, offset: Any) -> Any:
    """Ask for the memory at a flat offset into an array, ahead of its use."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        data = context.make_array(array)(context, builder, values[0]).data
        address = builder.bitcast(builder.gep(data, [values[1]]), cgutils.voidptr_t)
        shape = ir.FunctionType(ir.VoidType(), [address.type, _INT32, _INT32, _INT32])
        hint = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(hint, [address, _INT32(0), _INT32(3), _INT32(1)])

    return types.void(array, offset), emit
