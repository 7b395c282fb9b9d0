"""The command is held to the same vectors, in tests/graders/readers.test.ts."""

import dataclasses
import json
import re

import pytest
from conftest import REPOSITORY

import groundseal
from groundseal._reading import case_lines
from groundseal._reading.snapshot import Snapshot

VECTORS = json.loads((REPOSITORY / "tests/fixtures/readers/vectors.json").read_bytes())


def each(kind):
    return pytest.mark.parametrize("vector", VECTORS[kind], ids=lambda vector: vector["name"])


def snapshot_of(root, files):
    for path, content in files.items():
        file = root / "datasets/d" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            file.write_bytes(content.encode())
        elif "hex" in content:
            file.write_bytes(bytes.fromhex(content["hex"]))
        elif "link" in content:
            file.symlink_to(content["link"])
        else:
            file.mkdir()
    return Snapshot(root, "d")


def load(root, files):
    digest = snapshot_of(root, {"plan.yaml": VECTORS["plan"], **files}).hash
    (root / ".groundseal-id").touch()
    pin = root / "certifications/d/v1/pin-0.json"
    pin.parent.mkdir(parents=True)
    pin.write_text(json.dumps({"subject": [{"digest": {"sha256": digest}}]}))
    return groundseal.load(root, "d", expect=digest, with_truth=True, held_back=True)


def fields_of(case, keys):
    fields = json.loads(json.dumps(dataclasses.asdict(case)))
    fields.update(fields["truth"])
    return {key: fields[re.sub("([A-Z])", r"_\1", key).lower()] for key in keys}


@each("trees")
def test_hashing(tmp_path, vector):
    snapshot = snapshot_of(tmp_path, vector["files"])
    assert [problem.code for problem in snapshot.problems] == vector.get("problems", [])
    if "hash" in vector:
        assert snapshot.hash == vector["hash"]


@each("datasets")
def test_reading(tmp_path, vector):
    if "refused" in vector or "pythonRefuses" in vector:
        with pytest.raises(groundseal.Refused, match=vector.get("pythonRefuses")) as refusal:
            load(tmp_path, vector["files"])
        assert refusal.value.problems[0].path.removeprefix("datasets/d/") in vector["files"]
    else:
        pairs = zip(load(tmp_path, vector["files"]).cases, vector["cases"], strict=True)
        assert [fields_of(case, keys) for case, keys in pairs] == vector["cases"]


def test_it_knows_the_checks_and_keys_that_the_command_does():
    assert sorted(case_lines.KEYED_CHECKS) == VECTORS["keyedChecks"]
    assert sorted(case_lines.OTHER_CHECKS) == VECTORS["otherChecks"]
    assert sorted(case_lines.CASE_KEYS) == VECTORS["caseKeys"]
    assert sorted(case_lines.TASK_KEYS) == VECTORS["taskKeys"]


def test_a_file_that_changes_after_it_was_hashed_is_not_read(tmp_path):
    snapshot = snapshot_of(tmp_path, {"plan.yaml": VECTORS["plan"]})
    (tmp_path / "datasets/d/plan.yaml").write_text("environments: [f]")
    with pytest.raises(groundseal.Refused) as refusal:
        case_lines.read_case_lines(snapshot)
    assert refusal.value.changed == ["datasets/d/plan.yaml"]
