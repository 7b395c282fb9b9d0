"""A dataset's files and their hashes, as in core/dataset/integrity."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from .._errors import Problem, Refused

MANIFEST_HEAD = "# groundseal dataset 1\n"
SEALED_FOLDER = "evidence/.sealed"
HASH = "[0-9a-f]{64}"

# Bytes of a name that are not UTF-8 arrive as surrogates.
_BAD_NAME = re.compile(r"[\x00-\x1f\x7f-\x9f\\\ufffd\ud800-\udfff]|\A\.git\Z")
_LINK = "is a link or a device; a dataset holds only plain files"
_COLLISION = "differs from another name only in letter case or Unicode form"


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Snapshot:
    """Every file is hashed at the start, and every read is checked against that hash."""

    def __init__(self, root: Path, dataset: str) -> None:
        self.dataset = dataset
        self.locations: dict[str, Path] = {}
        """By path in the dataset, in NFC. The disk may spell a name in another Unicode form."""
        self.problems: list[Problem] = []
        self._sealed: dict[str, Path] = {}
        folder = root / "datasets" / dataset
        if folder.is_symlink():
            self.problems.append(self.problem(".", "link", _LINK))
        elif folder.is_dir():
            self._collect(folder, "")
        self.files = {path: _hash_file(file) for path, file in self.locations.items()}

    @cached_property
    def hash(self) -> str:
        """Of a manifest of the top-level files, and of each environment's manifest as `NAME/`."""
        entries: dict[str, str] = {}
        environments: dict[str, dict[str, str]] = defaultdict(dict)
        for path, digest in self.files.items():
            name, _, inside = path.partition("/")
            if inside:
                environments[name][inside] = digest
            else:
                entries[name] = digest
        for name, files in environments.items():
            entries[f"{name}/"] = sha256(_manifest(files).encode())
        return sha256((MANIFEST_HEAD + _manifest(entries)).encode())

    def problem(self, path: str, code: str, message: str) -> Problem:
        return Problem(f"datasets/{self.dataset}/{path}", code, message)

    def read(self, path: str) -> bytes:
        return self._checked(path, self.locations[path], self.files[path])

    def read_sealed(self, digest: str) -> bytes | None:
        file = self._sealed.get(digest)
        return self._checked(f"{SEALED_FOLDER}/{digest}", file, digest) if file else None

    def _checked(self, path: str, file: Path, digest: str) -> bytes:
        if file.is_file() and sha256(content := file.read_bytes()) == digest:
            return content
        problem = self.problem(path, "changed", "no longer has the bytes that were hashed")
        message = f"{problem.path} {problem.message}."
        raise Refused("changed", message, "Try again once nothing is writing to it.", [problem])

    def _collect(self, folder: Path, prefix: str) -> None:
        seen: set[str] = set()
        for entry in sorted(folder.iterdir()):
            path = prefix + unicodedata.normalize("NFC", entry.name)
            if path.lower() in seen:
                self.problems.append(self.problem(path, "case-collision", _COLLISION))
            elif _BAD_NAME.search(entry.name):
                message = "has a name that git or sha256sum cannot carry"
                self.problems.append(self.problem(path, "bad-name", message))
            elif entry.is_symlink() or not (entry.is_file() or entry.is_dir()):
                self.problems.append(self.problem(path, "link", _LINK))
            elif entry.is_file():
                self.locations[path] = entry
            elif path.partition("/")[2] == SEALED_FOLDER:
                self._collect_sealed(entry, path)
            else:
                self._collect(entry, f"{path}/")
            seen.add(path.lower())

    def _collect_sealed(self, folder: Path, path: str) -> None:
        """Sealed values are no part of the hash. Each is named by its own, which a case holds."""
        for entry in sorted(folder.iterdir()):
            if not re.fullmatch(HASH, entry.name):
                continue
            if entry.is_file() and not entry.is_symlink() and _hash_file(entry) == entry.name:
                self._sealed[entry.name] = entry
            else:
                message = "is a sealed value that was altered"
                self.problems.append(self.problem(f"{path}/{entry.name}", "changed", message))


def _manifest(hashes: Mapping[str, str]) -> str:
    # The order of code points is that of their bytes in UTF-8.
    return "".join(f"{hashes[path]}  {path}\n" for path in sorted(hashes))


def _hash_file(file: Path) -> str:
    digest = hashlib.sha256()
    with file.open("rb", buffering=0) as stream:
        while chunk := stream.read(1 << 20):
            digest.update(chunk)
    return digest.hexdigest()
