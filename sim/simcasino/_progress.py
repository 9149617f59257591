"""How long work tells its caller that it is getting on."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]  # a label, the work done, and the work in all


class Announcement(str):
    """A label that is a whole sentence, for a wait whose length is not known."""
