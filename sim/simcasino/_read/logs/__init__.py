"""Reading recorded rolls, as people and spreadsheets save them, or as Python holds them."""

from simcasino._read.logs.given import log_of_values
from simcasino._read.logs.read import read_log

__all__ = ["log_of_values", "read_log"]
