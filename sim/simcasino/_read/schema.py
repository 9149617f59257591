"""JSON Schemas for editors, made from the same keys that the readers accept."""

from collections.abc import Mapping
from typing import Any

from simcasino._read import keys

Schema = dict[str, Any]

_SCALAR: Schema = {"type": ["string", "number", "boolean"]}
_ANY: Schema = {}


def _object(known: Mapping[str, str], shapes: Mapping[str, Schema] | None = None) -> Schema:
    """A key with no shape given takes a scalar."""
    properties = {
        key: {"description": meaning, **(shapes or {}).get(key, _SCALAR)}
        for key, meaning in known.items()
    }
    return {
        "type": "object",
        "properties": properties,
        "patternProperties": {"^(x-|<<$)": _ANY},
        "additionalProperties": False,
    }


def _list(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def _named(value: Schema) -> Schema:
    return {"type": "object", "additionalProperties": value}


def _either(*shapes: Schema) -> Schema:
    return {"anyOf": list(shapes)}


def _words(*words: str) -> Schema:
    return {"type": "string", "examples": list(words)}


_PICKED = _either(_SCALAR, {"type": "null"}, _named(_ANY))
_VALUES = _named(_ANY)


def _strategy() -> Schema:
    system = _object(
        keys.SYSTEM,
        {
            "ladder": _list(_SCALAR),
            "labouchere": _list(_SCALAR),
            "climb": _words("win", "loss"),
            "top": _words("stay", "restart"),
        },
    )
    wager = _object(
        keys.WAGER,
        {
            "for": _VALUES,
            "except": _list(_SCALAR),
            "stake": _PICKED,
            "system": _either(_words(*keys.SYSTEM_NAMES), system),
            "if_short": _words("skip", "bet_rest"),
        },
    )
    shapes = {
        "bets": _named(_either(_SCALAR, wager)),
        "counters": _VALUES,
        "after_roll": _list(_object(keys.COUNTER_RULE, {"set": _VALUES})),
        "session": _object(keys.SESSION),
    }
    return _object(keys.STRATEGY, shapes) | {"required": ["bets"]}


def _game() -> Schema:
    faces = _either(_SCALAR, _list(_SCALAR))
    die = _either(_SCALAR, _object(keys.DIE, {"faces": faces, "weights": _list(_SCALAR)}))
    commission = {
        "of": _words("stake", "win"),
        "paid": _words("up_front", "on_win"),
        "round": _words("up", "nearest", "down"),
    }
    bet = {
        **dict.fromkeys(("for", "state"), _VALUES),
        **dict.fromkeys(("pays", "multiple", "max_odds"), _PICKED),
        "except": _list(_SCALAR),
        "rules": _list(_object(keys.BET_RULE, {"set": _VALUES, "pays": _PICKED})),
        "limits": _object(keys.LIMITS),
        "commission": _object(keys.COMMISSION, commission),
        "claim": _object(keys.CLAIM, dict.fromkeys(keys.CLAIM, _PICKED)),
    }
    table = {"state": _VALUES, "rules": _list(_object(keys.TABLE_RULE, {"set": _VALUES}))}
    shapes = {
        "remove": _list(_SCALAR),
        "dice": _either(die, _list(die)),
        "limits": _object(keys.LIMITS),
        "define": _VALUES,
        "table": _object(keys.TABLE, table),
        "bets": _named(_object(keys.BET, bet)),
        "order": _words("lowest_first", "highest_first"),
        "player": _strategy(),
        "strategies": _named(_strategy()),
    }
    return _object(keys.GAME, shapes)


def schema_of(kind: str) -> Schema:
    """`kind` is "game" or "strategy"."""
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": f"simcasino {kind}, format {keys.FORMAT}",
        **(_game() if kind == "game" else _strategy()),
    }
