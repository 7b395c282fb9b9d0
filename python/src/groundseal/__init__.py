"""Load a pinned groundseal dataset, and refuse any other."""

from ._cases import Action, Case, Dataset, Truth
from ._command import gate, report, verify
from ._errors import GateFailed, GroundsealError, Problem, Refused, ToolFailed
from ._load import load
from ._serve import CaseServer, Result, Run, Tool, serve

__all__ = [
    "Action",
    "Case",
    "CaseServer",
    "Dataset",
    "GateFailed",
    "GroundsealError",
    "Problem",
    "Refused",
    "Result",
    "Run",
    "Tool",
    "ToolFailed",
    "Truth",
    "gate",
    "load",
    "report",
    "serve",
    "verify",
]
