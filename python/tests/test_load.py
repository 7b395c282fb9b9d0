import hashlib
import pickle
import shutil
import subprocess
import sys
import venv

import pytest
from conftest import REPOSITORY, pin_of

import groundseal


def refusal_of(*arguments, **options):
    with pytest.raises(groundseal.Refused) as refusal:
        groundseal.load(*arguments, **options)
    return refusal.value


def test_both_ways_give_the_same_example(example):
    by_hash = groundseal.load(example, "triage", expect=pin_of(example), with_truth=True)
    assert by_hash == groundseal.load(example, "triage", with_truth=True)
    assert {case.environment for case in by_hash.cases} == {"aws", "kubernetes", "windows"}


@pytest.mark.parametrize("asked", [False, True])
def test_the_truth_and_held_back_cases_come_only_if_asked_for(drill, asked):
    options = {"with_truth": asked, "held_back": asked}
    dataset = groundseal.load(drill, "drill", expect=pin_of(drill), **options)
    assert dataset == groundseal.load(drill, "drill", **options)
    assert (dataset.version, dataset.rounds) == (1, 2)
    assert [case.id for case in dataset.cases] == ["planted", "who", "007", *["secret"] * asked]
    truth = dataset.cases[2].truth
    assert (truth and (truth.expected, truth.accept)) == (("1.10", ("no",)) if asked else None)


def test_both_ways_name_the_same_files(drill):
    folder = drill / "datasets/drill"
    (folder / "plan.yaml").write_text("goal: Another.")
    (folder / "office/.DS_Store").touch()
    (folder / "office/evidence/events.ndjson").unlink()
    (folder / "office/link").symlink_to("cases")
    cases = folder / "office/cases/all.yaml"
    cases.write_bytes(cases.read_bytes().replace(b"\n", b"\r\n"))

    ours, commands = refusal_of(drill, "drill", expect=pin_of(drill)), refusal_of(drill, "drill")
    assert ours.problems == commands.problems
    assert ours.changed == ["datasets/drill/office/cases/all.yaml", "datasets/drill/plan.yaml"]
    assert ours.added == ["datasets/drill/office/.DS_Store"]
    assert ours.removed == ["datasets/drill/office/evidence/events.ndjson"]
    assert "line endings" in ours.hint
    assert pickle.loads(pickle.dumps(ours)).problems == ours.problems


def test_a_manifest_that_was_edited_to_match_is_not_believed(drill):
    plan, pin = drill / "datasets/drill/plan.yaml", pin_of(drill)
    before = hashlib.sha256(plan.read_bytes()).hexdigest()
    plan.write_text("edited")
    manifest = drill / f"certifications/drill/manifests/{pin}.sha256"
    manifest.write_text(manifest.read_text().replace(before, hashlib.sha256(b"edited").hexdigest()))
    refusal = refusal_of(drill, "drill", expect=pin)
    assert (refusal.code, refusal.changed) == ("unexpected-hash", [])


@pytest.mark.parametrize("expect", ["", "0" * 64, "../../../signers"])
def test_another_hash_is_refused(drill, expect):
    assert refusal_of(drill, "drill", expect=expect).code == "unexpected-hash"


def test_a_hash_is_taken_as_people_paste_it(drill):
    pasted = f" sha256:{pin_of(drill).upper()}\n"
    assert groundseal.load(drill / "datasets", "drill", expect=pasted).hash == pin_of(drill)


def test_the_hash_of_a_dataset_that_nobody_pinned_is_refused(drill):
    pin = pin_of(drill)
    shutil.rmtree(drill / "certifications/drill/v1")
    assert refusal_of(drill, "drill", expect=pin).code == "unpinned"


def test_signers_are_checked_even_with_a_hash(drill):
    refusal = refusal_of(drill, "drill", expect=pin_of(drill), signers=REPOSITORY / "signers")
    assert refusal.code == "not-allowed"


@pytest.mark.parametrize(
    ("folder", "name", "code"),
    [(".", "other", "not-found"), ("missing", "drill", "not-found"), (".", "../x", "usage")],
)
def test_a_wrong_name_is_an_error(drill, folder, name, code):
    with pytest.raises(groundseal.GroundsealError) as error:
        groundseal.load(drill / folder, name, expect=pin_of(drill))
    assert error.value.code == code


WITHOUT_NODE = """
import pathlib, shutil, sys, groundseal
workspace, pin = pathlib.Path(sys.argv[1]), sys.argv[2]
assert not any(map(shutil.which, ["node", "git", "ssh-keygen", "groundseal"]))
assert pathlib.Path(groundseal.__file__).with_name("py.typed").is_relative_to(sys.prefix)
assert pathlib.Path(groundseal.__file__).with_name("py.typed").exists()

def refusal(**options):
    try:
        groundseal.load(workspace, "triage", **options)
    except groundseal.GroundsealError as error:
        return error

for file in [it for it in (workspace / "datasets/triage").rglob("*") if it.is_file()]:
    name, content = file.relative_to(workspace).as_posix(), file.read_bytes()
    file.write_bytes(bytes([content[0] ^ 1]) + content[1:])
    assert refusal(expect=pin).changed == [name]
    moved = file.rename(f"{file}.new")
    assert (refusal(expect=pin).removed, refusal(expect=pin).added) == ([name], [f"{name}.new"])
    moved.rename(file).write_bytes(content)
    print(name)
assert refusal().code == "tool-missing"
assert "trail-stopped" in [it.id for it in groundseal.load(workspace, "triage", expect=pin).cases]
"""


def test_a_new_virtualenv_without_node_loads_the_example_and_refuses_any_change(example, tmp_path):
    venv.create(tmp_path / "venv")
    python = tmp_path / "venv/bin/python"
    install = ["--python", python, "install", "--quiet", "--no-compile", REPOSITORY / "python"]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    tried = subprocess.check_output(
        [python, "-c", WITHOUT_NODE, example, pin_of(example)],
        env={"PATH": str(python.parent)},
        cwd=tmp_path,
        text=True,
    )
    assert "datasets/triage/aws/evidence/events.ndjson" in tried.split()
