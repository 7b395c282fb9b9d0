"""Calls of the `groundseal` command, which checks signatures and grades."""

import json
import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from typing import Any

from ._errors import GateFailed, GroundsealError, error_from

AnyPath = str | os.PathLike[str]

COMMAND_VARIABLE = "GROUNDSEAL_COMMAND"
REFUSED = 3


def verify(
    workspace: AnyPath, dataset: str, *, expect: str | None = None, signers: AnyPath | None = None
) -> dict[str, Any]:
    """Checks every byte and signature. Returns what `verify --json` prints, or raises `Refused`."""
    return call(workspace, ["verify"], [dataset], trust(expect, signers))


def report(
    workspace: AnyPath, dataset: str, *, expect: str | None = None, signers: AnyPath | None = None
) -> dict[str, Any]:
    """Verifies, and returns what `report --json` prints."""
    return call(workspace, ["report"], [dataset], trust(expect, signers))


def gate(
    workspace: AnyPath,
    dataset: str,
    variant: str,
    *,
    baseline: str | None = None,
    margin: float | None = None,
    floors: Mapping[int, float] | None = None,
    expect: str | None = None,
    signers: AnyPath | None = None,
) -> dict[str, Any]:
    """Returns what `gate --json` prints if the variant passes, and else raises `GateFailed`."""
    options = {
        **trust(expect, signers),
        "baseline": baseline,
        "margin": None if margin is None else f"{margin:.17f}",
        "floor": [f"{k}={rate:.17f}" for k, rate in (floors or {}).items()],
    }
    decision = call(workspace, ["gate"], [dataset, variant], options)
    if not decision["passed"]:
        raise GateFailed(decision)
    return decision


Options = Mapping[str, str | bool | list[str] | None]


def trust(expect: str | None, signers: AnyPath | None) -> Options:
    return {"expect": expect, "signers": None if signers is None else os.path.realpath(signers)}


def call(
    workspace: AnyPath, command: Sequence[str], arguments: Sequence[str], options: Options
) -> dict[str, Any]:
    finished = subprocess.run(
        command_line(workspace, command, arguments, options),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    )
    return document_of(finished.stdout, finished.returncode, finished.stderr)


def command_line(
    workspace: AnyPath, command: Sequence[str], arguments: Sequence[str], options: Options
) -> list[str]:
    """No value can be taken for a flag, and an empty one is passed on to be refused."""
    flags = []
    for name, value in options.items():
        if isinstance(value, str | list):
            flags += [f"--{name}={each}" for each in ([value] if isinstance(value, str) else value)]
        elif value:
            flags.append(f"--{name}")
    folder = os.path.realpath(workspace)
    return [_program(), "-C", folder, *command, "--json", *flags, "--", *arguments]


def document_of(stdout: bytes, status: int, stderr: bytes = b"") -> dict[str, Any]:
    """The JSON that the command printed. Raises it if it is an error."""
    try:
        document: dict[str, Any] = json.loads(stdout)
    except ValueError:
        said = (stderr or stdout).decode(errors="replace").strip()
        message = f"The groundseal command exited with {status} and printed no JSON. {said}"
        raise GroundsealError("internal", message, "Try `groundseal doctor`.") from None
    if "error" in document:
        raise error_from(document["error"], refused=status == REFUSED)
    return document


def _program() -> str:
    name = os.environ.get(COMMAND_VARIABLE) or "groundseal"
    if program := shutil.which(name):
        return program
    raise GroundsealError(
        "tool-missing",
        f"The command {name} was not found.",
        f"Put groundseal on your PATH, or its path in {COMMAND_VARIABLE}. "
        "Only `load(…, expect=HASH)` works without it.",
    )
