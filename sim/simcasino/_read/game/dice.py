"""Reading dice."""

import math
import re
from dataclasses import replace
from fractions import Fraction

from simcasino import _limits
from simcasino._errors import InputError
from simcasino._model.dice import Die, Face
from simcasino._read import keys, numbers
from simcasino._read.faces import Twins, check_faces, read_faces, spellings_in
from simcasino._read.fields import Fields, items, scalar, text
from simcasino._read.nodes import Entries, Items, Node

_SHORTHAND = re.compile(r"([0-9]{1,9})? *[x×]? *[dD]([0-9]{1,9})")


def read_dice(node: Node, apart: bool = False) -> tuple[Die, ...]:
    """With `apart`, twins such as 0 and 00 are different faces."""
    dice: list[Die] = []
    for entry in items(node, "some dice") if isinstance(node, Items) else (node,):
        label, count, faces, weights = _entry(entry)
        if len(dice) + count > _limits.DICE:
            raise InputError(f"this passes the limit of {_limits.DICE} dice", entry.place)
        check_faces(sum(len(die.faces) for die in dice) + count * len(faces), entry)
        spellings = spellings_in(faces)
        for copy in range(1, count + 1):
            name = f"{label} {copy}" if label and count > 1 else label or f"d{len(dice) + 1}"
            if any(die.name == name for die in dice):
                raise InputError(f'two dice are named "{name}". Rename one.', entry.place)
            dice.append(Die(name, faces, weights, spellings))
    twins = replace(Twins.of(dice), apart=apart)
    return tuple(replace(die, faces=tuple(map(twins.face, die.faces))) for die in dice)


def _entry(node: Node) -> tuple[str, int, tuple[Face, ...], tuple[int, ...]]:
    if not isinstance(node, Entries):
        given = scalar(node, 'dice, such as "3d6" or "faces: [1, 2, 3]"')
        found = _SHORTHAND.fullmatch(given.text.strip())
        if not found or not int(found[1] or 1) or not int(found[2]):
            cause = f'"{given.text[:60]}" is not dice. Write it like 3d6, or as a list: [d6, 2d8].'
            raise InputError(cause, node.place)
        check_faces(sides := int(found[2]), node)
        return "", int(found[1] or 1), tuple(range(1, sides + 1)), (1,) * sides
    fields = Fields(node, keys.DIE)
    if ("sides" in fields) == ("faces" in fields):
        raise InputError('a die has either "sides" or "faces"', node.place)
    faces: tuple[Face, ...]
    if "sides" in fields:
        faces = tuple(range(1, numbers.whole(fields["sides"], high=_limits.FACES) + 1))
    else:
        faces = read_faces(fields["faces"])
    weights = _weights(fields, len(faces)) if "weights" in fields else (1,) * len(faces)
    return fields.read("name", text, ""), fields.read("count", numbers.whole, 1), faces, weights


def _weights(die: Fields, faces: int) -> tuple[int, ...]:
    node, given = die["weights"], die.listed("weights")
    if len(given) != faces:
        raise InputError(f"there are {len(given)} weights for {faces} faces", node.place)
    weights: list[Fraction] = []
    scale = 1
    for item in given:
        weights.append(numbers.ratio(item))
        scale = min(math.lcm(scale, weights[-1].denominator), _limits.WEIGHT**2)
        if weights[-1] < 0:
            raise InputError("a weight cannot be negative", item.place)
    if all(text(item).endswith("%") for item in given) and not 0.995 <= sum(weights) <= 1.005:
        raise InputError(f"these add up to {float(sum(weights)):.1%}, not 100%", node.place)
    whole = [int(weight * scale) for weight in weights]
    common = math.gcd(*whole) if scale > 1 else 1
    if not any(weights):
        raise InputError("every weight is 0, so no face can come up", node.place)
    if scale == _limits.WEIGHT**2 or sum(whole) // common > _limits.WEIGHT:
        cause = f"as whole numbers, these weights pass the limit of {_limits.WEIGHT:,}"
        raise InputError(f"{cause}. Use fewer digits.", node.place)
    return tuple(weight // common for weight in whole)
