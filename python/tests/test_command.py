import pytest
from conftest import pin_of

import groundseal


def test_a_harness_makes_runs_that_report_and_gate_count(drill, monkeypatch):
    monkeypatch.setenv("http_proxy", "unusable://")
    pin = pin_of(drill)
    with groundseal.serve(drill, "drill", variant="mine", expect=pin) as server:
        run = server.open("who")
        assert (run.input, run.clock) == ("Who logged on?", "2024-03-02T00:00:00Z")
        with pytest.raises(groundseal.ToolFailed, match="nowhere"):
            run.call("query", {"query": "FROM nowhere"})
        (row,) = run.call("query", {"query": "SELECT user FROM events"})["rows"]
        run.call("submit", {"answer": row["user"]})
        assert run.is_over
        assert run.end().verdict == "passed"
        with pytest.raises(groundseal.GroundsealError, match="opened before"):
            server.open("who")
        assert server.open("007").end(error="It broke.").cause == "crash"
        *others, last = server.remaining()
        for case, number in others:
            server.open(case, number).end("cellar")
        server.open(*last)

    # One round of `who` and both of `secret` passed. The abandoned run counts.
    (mine,) = groundseal.report(drill, "drill", expect=pin)["variants"]
    assert (mine["runs"], mine["passed"], mine["complete"]) == (8, 3, True)
    assert groundseal.gate(drill, "drill", "mine", floors={1: 0.3}, margin=1e-5)["passed"]
    with pytest.raises(groundseal.GateFailed, match="failed") as failure:
        groundseal.gate(drill, "drill", "mine", floors={1: 0.3, 2: 0.9})
    assert [reason["check"] for reason in failure.value.decision["reasons"]] == ["floor"]


def test_an_answer_that_is_too_large_to_send_fails_its_run(drill):
    with groundseal.serve(drill, "drill", variant="wordy") as server:
        run = server.open("007")
        assert run.end("x" * 20_000_000).verdict == "failed"
        assert run.end("1.10").outcome == "agent-failure"


def test_a_changed_dataset_is_neither_verified_nor_served(drill):
    assert groundseal.verify(drill, "drill")["hash"] == pin_of(drill)
    (drill / "datasets/drill/extra").touch()
    with pytest.raises(groundseal.Refused, match="extra"):
        groundseal.verify(drill, "drill")
    with pytest.raises(groundseal.Refused) as refusal:
        groundseal.serve(drill, "drill", variant="mine")
    assert refusal.value.added == ["datasets/drill/extra"]


def test_a_name_is_not_taken_for_a_flag(drill):
    with pytest.raises(groundseal.GroundsealError) as error:
        groundseal.verify(drill, "--help")
    assert error.value.code == "usage"
