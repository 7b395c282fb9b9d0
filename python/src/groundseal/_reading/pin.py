"""Holds a dataset to the hash that its grader expects, and says how it differs."""

import json
import re
from pathlib import Path

from .._errors import GroundsealError, Problem, Refused
from .snapshot import HASH, Snapshot, sha256

_NAME = re.compile(r"(?!.*\.\.)(?!.*\.lock$)[A-Za-z0-9](?:[\w.-]{0,78}[\w-])?", re.ASCII)
_MAX_DIAGNOSED_BYTES = 128 << 20
_HINTS = {
    "line-endings": "A checkout changed the line endings. Keep `datasets/** -text` in "
    ".gitattributes, and check the files out again.",
    "lfs-pointer": "Git LFS has not fetched these files. Run `git lfs pull`.",
}
_RESTORE = "Restore it with `git restore`. External evidence is not in git: copy it into place."


def open_pinned(workspace: Path, dataset: str, expect: str) -> tuple[Snapshot, int]:
    """The dataset's files and the pin's version, if the files have the expected hash."""
    if not _NAME.fullmatch(dataset):
        raise GroundsealError("usage", f"{dataset!r} is no dataset's name.", "Check the name.")
    root = _root_of(workspace.resolve())
    records = root / "certifications" / dataset
    if not records.is_dir() and not (root / "datasets" / dataset).exists():
        message = f"There is no dataset {dataset} in {root}."
        raise GroundsealError("not-found", message, "Check the name.")
    expected = expect.strip().lower().removeprefix("sha256:")
    try:
        snapshot = Snapshot(root, dataset)
    except OSError as error:
        message = f"{dataset} cannot be read: {error}"
        raise GroundsealError("io-failed", message, "Check the file, and try again.") from error
    if snapshot.problems or snapshot.hash != expected:
        raise _refusal(snapshot, expected, _pinned_files(records, expected))
    return snapshot, _pinned_version(records, expected)


def _root_of(start: Path) -> Path:
    for folder in (start, *start.parents) if start.exists() else ():
        if (folder / ".groundseal-id").exists():
            return folder
    message = f"{start} is not in a workspace, which has a .groundseal-id file."
    raise GroundsealError("not-found", message, "Check the path.")


def _pinned_version(records: Path, expected: str) -> int:
    """Trust comes from the hash alone. This catches the hash of a draft, or of an earlier pin."""
    pins = [
        (int(file.parent.name[1:]), file)
        for file in records.glob("v*/pin-*.json")
        if re.fullmatch("v[0-9]+", file.parent.name)
    ]
    newest = max((version for version, _ in pins), default=0)
    if [_subject_of(file) for version, file in pins if version == newest] == [expected]:
        return newest
    problem = Problem(f"certifications/{records.name}", "unpinned", "holds no such pin")
    message = f"{records.name} has the expected hash, but that is not the hash of its newest pin."
    hint = f"`groundseal status {records.name}` says what to do next."
    raise Refused("unpinned", message, hint, [problem])


def _subject_of(statement: Path) -> object:
    try:
        return json.loads(statement.read_bytes())["subject"][0]["digest"]["sha256"]
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _pinned_files(records: Path, digest: str, folder: str = "") -> dict[str, str] | None:
    """The files behind a hash. A stored manifest is believed only if it has that hash."""
    file = records / "manifests" / f"{digest}.sha256"
    if not re.fullmatch(HASH, digest) or not file.is_file():
        return None
    manifest = file.read_bytes()
    if sha256(manifest) != digest:
        return None
    files: dict[str, str] = {}
    for entry, name in re.findall(f"^({HASH})  (.+)$", manifest.decode(), re.MULTILINE):
        path = folder + name
        inside = _pinned_files(records, entry, path) if path.endswith("/") else {path: entry}
        if inside is None:
            return None
        files.update(inside)
    return files


def _refusal(snapshot: Snapshot, expected: str, pinned: dict[str, str] | None) -> Refused:
    name = snapshot.dataset
    if pinned is None and snapshot.hash != expected:
        cause = f"has the hash {snapshot.hash}, not the expected {expected!r}"
        return Refused(
            "unexpected-hash",
            f"{name} {cause}. No sound manifest has that hash, so no file can be named.",
            "Get the state that you expected, or read what changed and pass the new hash in full.",
            [Problem(f"datasets/{name}", "unexpected-hash", cause)],
        )
    found = {problem.path: problem for problem in snapshot.problems}
    pinned = snapshot.files if pinned is None else pinned
    for path in sorted(pinned.keys() | snapshot.files.keys()):
        if pinned.get(path) != snapshot.files.get(path):
            change = _change(snapshot.locations.get(path), pinned.get(path))
            problem = snapshot.problem(path, *change)
            found.setdefault(problem.path, problem)
    problems = list(found.values())
    width = max((len(it.code or "") for it in problems), default=0)
    rows = [f"  {it.code:{width}}  {_printable(it.path)}" for it in problems]
    hint = next((_HINTS[it.code] for it in problems if it.code in _HINTS), _RESTORE)
    return Refused("changed", "\n".join([f"{name} differs from its pin.", *rows]), hint, problems)


def _change(file: Path | None, pinned: str | None) -> tuple[str, str]:
    if file is None:
        return "removed", "was removed"
    if pinned is None:
        return "added", "was added"
    if file.stat().st_size <= _MAX_DIAGNOSED_BYTES:
        content = file.read_bytes()
        if content.startswith(b"version https://git-lfs") and pinned.encode() in content:
            return "lfs-pointer", "is a Git LFS pointer"
        with_lf = content.replace(b"\r\n", b"\n")
        if pinned in (sha256(with_lf), sha256(with_lf.replace(b"\n", b"\r\n"))):
            return "line-endings", "differs only in its line endings"
    return "changed", "was changed"


def _printable(path: str) -> str:
    return path if path.isprintable() else repr(path)
