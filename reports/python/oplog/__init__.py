"""Logs of ND4J ops, as records and NumPy arrays. oplog's programs must be on the PATH."""

from .comparison import Cause, Comparison, compare
from .log import Log, RunWarning, open
from .programs import Error, Notice

__all__ = ["Cause", "Comparison", "Error", "Log", "Notice", "RunWarning", "compare", "open"]
