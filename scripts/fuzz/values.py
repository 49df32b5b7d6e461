# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The types of generated values. Each converts to and from U, which cannot overflow."""

from dataclasses import dataclass

from features import Feature, Features
from tree import Node, Text, fill


@dataclass(frozen=True)
class Type:
    name: str
    from_unsigned: str
    to_unsigned: str
    simplest: str
    # Binary operators that are defined for all values and give this type.
    operators: tuple[str, ...] = ()
    is_integer: bool = False

    def expression(self, template: str, *children: Text) -> Node:
        return Node(fill(template, *children).parts, self.name, self.simplest)


def _integer(name: str, operators: tuple[str, ...] = ()) -> Type:
    return Type(name, f"{name}($)", "U($)", f"{name}(1)", operators, True)


_WRAPPING = ("+", "+", "-", "*", "^", "|", "&")
_REAL = ("+", "+", "-", "*")

UNSIGNED = Type("U", "$", "$", "1u", _WRAPPING, True)
BOOL = Type("bool", "($ % 3u != 0u)", "U($)", "true")
BYTE = _integer("Byte")
SHORT = _integer("short")
INT = _integer("int", ("^", "|", "&"))
WIDE = Type("Wide", "widen($)", "fold($)", "Wide(1)", _WRAPPING, True)
NARROW = [_integer(name) for name in ("Tiny", "Half", "char", "char16_t")]
HUGE = Type("Huge", "stretch($)", "squeeze($)", "Huge(1)", _WRAPPING, True)
SIGNED_HUGE = Type("Vast", "Vast(-stretch($))", "squeeze($)", "Vast(1)", ("^", "|", "&"), True)
# Each configuration gives it another width.
VARYING = Type("Varying", "Varying(widen($))", "fold($)", "Varying(1)", _WRAPPING, True)
FLOAT = Type("float", "real($)", "bits($)", "1.5f", _REAL)
DOUBLE = Type("double", "(real($) * 0.1)", "bits($)", "1.5", _REAL)
PAIR = Type("Pair", "pairOf($)", "digest($)", "pairOf(1u)")
FIELDS = Type("Fields", "fieldsOf($)", "$.all()", "fieldsOf(1u)")
OBJECT = Type("Object", "Object($)", "$.get()", "Object(1u)")
VALUE = Type("Value", "Value($)", "$.get()", "Value(1u)")
PARAMETER = Type("T", "T($)", "fold($)", "T(1)", (), True)

_BY_FEATURE = {
    Feature.WIDTHS: [BYTE, SHORT, INT, WIDE],
    Feature.NARROW_INTEGERS: NARROW,
    Feature.INT128: [HUGE, HUGE, HUGE, SIGNED_HUGE],
    Feature.BIT_FIELDS: [FIELDS] * 3,
    Feature.CONFIGURATIONS: [VARYING] * 2,
    Feature.FLOATS: [FLOAT, FLOAT, DOUBLE],
    Feature.STRUCTS: [PAIR, PAIR],
    Feature.OBJECTS: [OBJECT] * 4,
    Feature.VALUE_CLASSES: [VALUE] * 4,
    Feature.TEMPLATES: [PARAMETER] * 4,
}


def types_for(features: Features) -> list[Type]:
    """List the usable types, the common ones several times."""
    extra = [t for feature, types in _BY_FEATURE.items() if feature in features for t in types]
    return [UNSIGNED] * 5 + [BOOL] + extra
