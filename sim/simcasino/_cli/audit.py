"""simcasino audit"""


def audit() -> None: ...
