"""Reading recorded rolls, as people and spreadsheets save them."""

from simcasino._config.rolls.log import Counts, RollLog
from simcasino._config.rolls.read import read_log

__all__ = ["Counts", "RollLog", "read_log"]
