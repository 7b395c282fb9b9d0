import json
import tempfile
import warnings
from pathlib import Path

from ._cases import Dataset, case_from
from ._command import AnyPath, Options, call, trust
from ._reading.case_lines import read_case_lines
from ._reading.pin import open_pinned


def load(
    workspace: AnyPath,
    dataset: str,
    *,
    expect: str | None = None,
    signers: AnyPath | None = None,
    with_truth: bool = False,
    held_back: bool = False,
) -> Dataset:
    """The cases of a pinned dataset, from the bytes that were verified. Raises `Refused`.

    With `expect`, the pin's hash, it needs no other program. Signatures and git's tags are left to
    the command, so it is called without `expect`, with `signers`, and for `NAME@vN`.
    """
    if expect is None or signers is not None or "@" in dataset:
        return export(workspace, dataset, expect, signers, with_truth, held_back)
    snapshot, version = open_pinned(Path(workspace), dataset, expect)
    lines, rounds = read_case_lines(snapshot)
    cases = (
        case_from(line, with_truth=with_truth)
        for line in lines
        if held_back or not line["heldBack"]
    )
    return Dataset(dataset, snapshot.hash, version, rounds, tuple(cases))


def export(
    workspace: AnyPath,
    dataset: str,
    expect: str | None,
    signers: AnyPath | None,
    with_truth: bool,
    held_back: bool,
) -> Dataset:
    """The same as `load`, always through `export cases`."""
    with tempfile.TemporaryDirectory(prefix="groundseal-") as folder:
        file = Path(folder, "cases.jsonl")
        options: Options = {"output": str(file), "with-truth": with_truth, "held-back": held_back}
        made = call(
            workspace, ["export", "cases"], [dataset], {**trust(expect, signers), **options}
        )
        with file.open("rb") as lines:
            cases = tuple(case_from(json.loads(line), with_truth=with_truth) for line in lines)
    for note in made["notes"]:
        warnings.warn(note, stacklevel=3)
    return Dataset(made["dataset"], made["hash"], made["pinnedVersion"], made["rounds"], cases)
