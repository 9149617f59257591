"""simcasino price"""


def price() -> None: ...
