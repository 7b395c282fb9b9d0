from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Action:
    """A tool that a case offers. A call is recorded and does nothing."""

    name: str
    description: str
    parameters: Mapping[str, str]


@dataclass(frozen=True)
class Truth:
    """What no agent may see."""

    expected: str | None
    """The key, if just one criterion has a key."""
    accept: tuple[str, ...]
    twin_of: str | None
    defect_classes: tuple[str, ...]
    costly: str | None
    notes: str | None


@dataclass(frozen=True)
class Case:
    id: str
    """It can give the answer away, so show it to no agent."""
    environment: str
    type: str | None
    tier: int | None
    held_back: bool
    input: str
    clock: str | None
    actions: tuple[Action, ...]
    truth: Truth | None = field(repr=False)
    """Only if it was asked for."""


@dataclass(frozen=True)
class Dataset:
    name: str
    hash: str
    version: int
    rounds: int
    cases: tuple[Case, ...] = field(repr=False)


def case_from(line: Mapping[str, Any], *, with_truth: bool) -> Case:
    """A case from the fields of a line of `export cases`."""
    truth = Truth(
        expected=line.get("expected"),
        accept=tuple(line.get("accept", ())),
        twin_of=line.get("twinOf"),
        defect_classes=tuple(line.get("defectClasses", ())),
        costly=line.get("costly"),
        notes=line.get("notes"),
    )
    return Case(
        id=line["id"],
        environment=line["environment"],
        type=line.get("type"),
        tier=line.get("tier"),
        held_back=line["heldBack"],
        input=line["input"],
        clock=line.get("clock"),
        actions=tuple(
            Action(action["name"], action["description"], action["parameters"])
            for action in line.get("actions", ())
        ),
        truth=truth if with_truth else None,
    )
