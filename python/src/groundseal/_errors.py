from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Problem:
    path: str
    """The file at fault, from the workspace's root."""
    code: str | None
    message: str


class GroundsealError(Exception):
    """It has the fields of the command's errors, and the same codes."""

    def __init__(
        self, code: str, message: str, hint: str, problems: Iterable[Problem] = ()
    ) -> None:
        self.code, self.message, self.hint = code, message, hint
        self.problems = tuple(problems)
        super().__init__(code, message, hint, self.problems)

    def __str__(self) -> str:
        return f"{self.message}\n{self.hint}"


class Refused(GroundsealError):
    """The dataset is not the pinned one, or cannot be shown to be."""

    @property
    def changed(self) -> list[str]:
        return self._paths("changed", "line-endings", "lfs-pointer")

    @property
    def added(self) -> list[str]:
        return self._paths("added")

    @property
    def removed(self) -> list[str]:
        return self._paths("removed")

    def _paths(self, *codes: str) -> list[str]:
        return [problem.path for problem in self.problems if problem.code in codes]


class GateFailed(Exception):
    """The variant may not be released. `decision` is what `gate --json` prints."""

    def __init__(self, decision: dict[str, Any]) -> None:
        super().__init__(decision)
        self.decision = decision

    def __str__(self) -> str:
        return "\n".join(f"{it['outcome']}: {it['message']}" for it in self.decision["reasons"])


class ToolFailed(Exception):
    """A tool's refusal, in words that are meant for the agent."""


def error_from(failure: Mapping[str, Any], *, refused: bool = False) -> GroundsealError:
    """The exception for an `error` in the command's JSON."""
    problems = (
        Problem(problem["path"], problem.get("code"), problem["message"])
        for problem in failure.get("problems", ())
    )
    kind = Refused if refused else GroundsealError
    return kind(failure["code"], failure["message"], failure["hint"], problems)
