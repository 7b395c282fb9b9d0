"""Fixtures for a pinned dataset, which pytest's configuration names. A refusal fails the run."""

import pytest

from ._cases import Dataset
from ._errors import GroundsealError
from ._load import load

_LOADED = pytest.StashKey[Dataset]()
# An empty hash, as from a variable that is not set, must be refused and not taken for none.
_NOT_SET = object()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("groundseal_workspace", "the workspace, from this file's folder", default=".")
    parser.addini("groundseal_dataset", "the name of the pinned dataset")
    parser.addini(
        "groundseal_expect",
        "the pin's hash; without it, the command checks signatures",
        default=_NOT_SET,
    )
    parser.addini("groundseal_held_back", "add the held-back cases", type="bool", default=False)


@pytest.fixture(scope="session")
def groundseal_dataset(pytestconfig: pytest.Config) -> Dataset:
    """The verified dataset, with its truth."""
    return _dataset(pytestconfig)


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """A test that takes `groundseal_case` runs once for each case."""
    if "groundseal_case" not in metafunc.fixturenames:
        return
    cases = _dataset(metafunc.config).cases
    if not cases:
        pytest.fail("Every case is held back. Set groundseal_held_back.", pytrace=False)
    metafunc.parametrize("groundseal_case", cases, ids=[case.id for case in cases])


def _dataset(config: pytest.Config) -> Dataset:
    if _LOADED not in config.stash:
        if not (name := config.getini("groundseal_dataset")):
            pytest.fail("Set groundseal_dataset in pytest's configuration.", pytrace=False)
        folder = config.inipath.parent if config.inipath else config.rootpath
        expect = config.getini("groundseal_expect")
        try:
            config.stash[_LOADED] = load(
                folder / config.getini("groundseal_workspace"),
                name,
                expect=None if expect is _NOT_SET else expect,
                with_truth=True,
                held_back=config.getini("groundseal_held_back"),
            )
        except GroundsealError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
    return config.stash[_LOADED]
