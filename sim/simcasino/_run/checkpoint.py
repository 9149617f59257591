"""Tallies saved as a run goes. Only whole chunks are kept, so any larger budget extends them."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simcasino._errors import InputError, Place
from simcasino._files import write_text
from simcasino._play.tally import Tally
from simcasino._version import STREAM_VERSION

FORMAT = 1
_KIND = "simcasino checkpoint"
_LARGEST = 500_000_000


@dataclass(frozen=True)
class Saved:
    """`identity` is a hash of everything that shapes the result, but for seed and budget.

    `judged` has, for each tally, the hash of the game whose edges went into it, if any did. Some
    checkpoints of this format lack it.
    """

    identity: str
    seed: int
    tallies: tuple[Tally, ...]
    judged: list[str] | None


def _checksum(body: Any) -> str:
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()


def save(path: Path, saved: Saved) -> None:
    body = {
        "stream": STREAM_VERSION,
        "identity": saved.identity,
        "seed": saved.seed,
        "judged": saved.judged,
        "tallies": [tally.to_json() for tally in saved.tallies],
    }
    whole = {"kind": _KIND, "format": FORMAT, "checksum": _checksum(body), "body": body}
    write_text(path, json.dumps(whole))


def refusal(path: Path, cause: str) -> InputError:
    remedy = "It has been left as it is. To start afresh, name another file."
    return InputError(f"{cause}. {remedy}", Place(str(path)))


def load(path: Path) -> Saved | None:
    try:
        with path.open("rb") as file:
            whole = json.loads(file.read(_LARGEST))
        if whole["kind"] == _KIND and whole["format"] > FORMAT:
            raise refusal(path, "this checkpoint is from a newer simcasino")
        body = whole["body"]
        if whole["kind"] != _KIND or whole["checksum"] != _checksum(body):
            raise refusal(path, "this checkpoint is damaged: its checksum is wrong")
        if body["stream"] != STREAM_VERSION:
            raise refusal(path, "this checkpoint is from another version of the random stream")
        tallies = tuple(map(Tally.from_json, body["tallies"]))
        return Saved(body["identity"], body["seed"], tallies, body.get("judged"))
    except FileNotFoundError:
        return None
    except OSError as error:
        raise refusal(path, f"cannot read this checkpoint: {error.strerror}") from None
    except (ValueError, LookupError, TypeError, RecursionError):
        raise refusal(path, "this file is damaged, or is not a checkpoint") from None
