import json
import shutil
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]


def copy_workspace(source, target):
    target.mkdir()
    for name in ("datasets", "certifications"):
        shutil.copytree(source / name, target / name)
    for name in (".groundseal-id", "signers"):
        shutil.copy(source / name, target)
    return target


def pin_of(workspace):
    (statement,) = workspace.glob("certifications/*/v1/pin-*.json")
    return json.loads(statement.read_text())["subject"][0]["digest"]["sha256"]


@pytest.fixture(autouse=True)
def built_command(monkeypatch):
    monkeypatch.setenv("GROUNDSEAL_COMMAND", str(REPOSITORY / "dist/cli.js"))
    monkeypatch.delenv("GROUNDSEAL_STORE_URL", raising=False)


@pytest.fixture
def example(tmp_path):
    """A copy of the pinned dataset `triage`."""
    return copy_workspace(REPOSITORY, tmp_path / "example")


@pytest.fixture
def drill(tmp_path):
    """A copy of `drill`, which has two rounds, a twin and a held-back case."""
    return copy_workspace(REPOSITORY / "tests/fixtures/pinned-drill", tmp_path / "drill")
