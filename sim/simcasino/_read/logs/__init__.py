"""Reading recorded rolls, as people and spreadsheets save them."""

from simcasino._read.logs.read import read_log

__all__ = ["read_log"]
