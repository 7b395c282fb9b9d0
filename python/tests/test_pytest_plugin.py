import pytest
from conftest import pin_of


@pytest.fixture
def project(pytester, drill):
    settings = f"groundseal_workspace = {drill}\ngroundseal_expect = {pin_of(drill)}"
    pytester.makeini(f"[pytest]\ngroundseal_dataset = drill\n{settings}")
    pytester.makepyfile(
        test_cases="""
        def test_case(groundseal_case):
            assert groundseal_case.truth.expected == "mallory"
        """,
        test_dataset="""
        def test_dataset(groundseal_dataset):
            assert groundseal_dataset.rounds == 2
        """,
    )
    return pytester


def test_a_test_runs_once_for_each_case(project):
    result = project.runpytest()
    result.assert_outcomes(passed=3, failed=1)
    result.stdout.fnmatch_lines(["FAILED*test_case[[]007[]]*"])


@pytest.mark.parametrize("file", ["test_cases.py", "test_dataset.py"])
def test_a_changed_dataset_fails_the_run(project, drill, file):
    (drill / "datasets/drill/extra").touch()
    result = project.runpytest(file)
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines(["*added  datasets/drill/extra"])


def test_an_empty_hash_is_refused_and_not_taken_for_none(project):
    result = project.runpytest("-o", "groundseal_expect=", "test_dataset.py")
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines(["*not the expected*"])


def test_without_a_hash_the_command_verifies(project, drill):
    project.makeini(f"[pytest]\ngroundseal_dataset = drill\ngroundseal_workspace = {drill}")
    project.runpytest("test_dataset.py").assert_outcomes(passed=1)
