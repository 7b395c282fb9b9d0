"""A pinned dataset as a task of Inspect AI, with its evidence tools and groundseal's grades."""

from ._task import pinned_task
from ._tools import evidence_tools

__all__ = ["evidence_tools", "pinned_task"]
