"""The real Inspect AI, with scripted models. `python/check --inspect` runs these."""

import json
import os
import signal
import subprocess
import sys

import anyio
import pytest
from conftest import REPOSITORY, pin_of
from inspect_ai import eval, eval_retry
from inspect_ai.agent import AgentSubmit, react
from inspect_ai.log import read_eval_log
from inspect_ai.model import ModelOutput, ModelUsage, get_model

import groundseal
from groundseal.inspect import evidence_tools, pinned_task

VARIANT = "inspect-mockllm-model"


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("INSPECT_DISPLAY", "none")


def says(text):
    return ModelOutput.from_content("mockllm", text)


def calls(tool, text="", **arguments):
    return ModelOutput.for_tool_call("mockllm", tool, arguments, content=text)


def scripted(script):
    """A model whose script gets the task and the tools' results so far."""

    async def reply(messages, *_):
        task = next(message.text for message in messages if message.role == "user")
        output = script(task, [message for message in messages if message.role == "tool"])
        output = await output if hasattr(output, "__await__") else output
        # Without this, the mock would download a tokenizer.
        output.usage = ModelUsage()
        return output

    return get_model("mockllm/model", custom_outputs=reply, memoize=False)


def careful(task, results):
    if "Who" not in task:
        return calls("submit", answer="cellar" if "key" in task else "1.1")
    if not results:
        return calls("query", query="SELECT user FROM events")
    return calls("submit", answer=json.loads(results[0].text)["rows"][0]["user"])


def accuracy(log):
    return log.results.scores[0].metrics["accuracy"].value


def scores(log):
    return {(it.id, it.epoch): it.scores["groundseal"] for it in log.samples if it.scores}


def reported(workspace, dataset="drill"):
    (variant,) = groundseal.report(workspace, dataset)["variants"]
    return variant


def command(workspace, *arguments):
    program = [REPOSITORY / "dist/cli.js", "-C", workspace, *arguments]
    return subprocess.run(program, capture_output=True, text=True, check=False)


def test_the_examples_scores_equal_the_reports(example):
    def model(task, results):
        if len(results) < 2:
            return calls("query", query="FROM events") if results else calls("describe")
        return calls("submit", answer=answers[task])

    # It gives the key and the required events where there are some, but errs in one environment.
    lines = command(example, "export", "cases", "triage", "--with-truth").stdout.splitlines()
    answers = {line["input"]: answer_for(line) for line in map(json.loads, lines)}
    arguments = {"workspace": str(example), "expect": pin_of(example)}
    task = os.path.relpath(REPOSITORY / "examples/graders/triage.py")
    (log,) = eval(task, task_args=arguments, model=scripted(model))

    assert (log.status, log.eval.metadata) == (
        "success",
        {"groundseal_dataset_hash": pin_of(example)},
    )
    variant = reported(example, "triage")
    assert (variant["name"], variant["runs"], variant["complete"]) == (VARIANT, len(lines), True)
    assert 0 < variant["passed"] < variant["runs"]
    assert accuracy(log) == pytest.approx(variant["passRate"])
    results = command(example, "export", "results", "triage", "--format=jsonl").stdout.splitlines()
    assert {key: score.value == "C" for key, score in scores(log).items()} == {
        (it["run"]["case"], it["run"]["round"]): it["verdict"] == "passed"
        for it in map(json.loads, results)
    }

    with (example / "datasets/triage/plan.yaml").open("a") as plan:
        plan.write("\n")
    refused = command(example, "import", "runs", log.location, "--dataset=triage", "--json")
    assert (refused.returncode, json.loads(refused.stdout)["error"]["code"]) == (
        3,
        "unexpected-hash",
    )


def answer_for(line):
    required = [it for criterion in line["criteria"] for it in criterion.get("required", [])]
    events = [it if isinstance(it, str) else it[0] for it in required]
    verdict = "benign" if line["environment"] == "aws" else line.get("expected")
    return json.dumps({"verdict": verdict, "events": events, "reason": "The log shows it."})


def test_inspect_eval_is_refused_on_a_changed_byte(example):
    (example / "datasets/triage/aws/evidence/events.ndjson").write_text("{}")
    task = os.path.relpath(REPOSITORY / "examples/graders/triage.py")
    arguments = ["-T", f"workspace={example}", "-T", f"expect={pin_of(example)}"]
    inspect = [sys.executable, "-m", "inspect_ai._cli.main", "eval", task, "--model=mockllm/model"]
    done = subprocess.run([*inspect, *arguments], capture_output=True, text=True, check=False)
    assert done.returncode != 0
    assert "aws/evidence/events.ndjson" in done.stdout + done.stderr
    assert not (example / ".groundseal/store.db").exists()


def test_a_change_after_the_task_was_made_is_refused_too(drill):
    task = pinned_task(drill, "drill")
    (drill / "datasets/drill/extra").touch()
    (log,) = eval(task, model=scripted(careful))
    assert (log.status, scores(log)) == ("error", {})
    assert "extra" in log.samples[0].error.message


@pytest.mark.parametrize("max_samples", [1, 8])
def test_rounds_twins_and_held_back_cases_count_as_in_the_report(drill, max_samples):
    (log,) = eval(pinned_task(drill, "drill"), model=scripted(careful), max_samples=max_samples)
    assert accuracy(log) == reported(drill)["passRate"] == 0.75
    assert len(scores(log)) == 8
    assert "secret" not in {sample.id for sample in log.samples}


def test_a_second_eval_runs_the_model_again_and_the_report_names_the_first(drill):
    task = pinned_task(drill, "drill")
    eval(task, model=scripted(careful))
    (log,) = eval(task, model=scripted(lambda *_: says("1.10")))
    variant = reported(drill)
    assert accuracy(log) == variant["passRate"] == 0.25
    assert [it["runs"] for it in variant["otherTries"]] == [8]


def test_an_agent_with_its_own_submit_reaches_the_evidence(drill):
    agent = react(tools=[evidence_tools()], submit=AgentSubmit(answer_only=True))
    (log,) = eval(pinned_task(drill, "drill", solver=agent), model=scripted(careful))
    assert accuracy(log) == reported(drill)["passRate"] == 0.75


@pytest.mark.parametrize("retries", [0, 1])
def test_an_error_is_a_failure_that_no_retry_undoes(drill, retries):
    asked = []

    def fails_once(task, results):
        asked.append(task)
        if "key" in task and asked.count(task) == 1:
            raise RuntimeError("The provider is down.")
        return careful(task, results)

    (log,) = eval(pinned_task(drill, "drill"), model=scripted(fails_once), retry_on_error=retries)
    assert accuracy(log) == reported(drill)["passRate"] == 0.625
    assert asked.count("Where is the key?") == 2


@pytest.mark.parametrize(("limits", "cause"), [({}, "queries"), ({"message_limit": 4}, "crash")])
def test_a_limit_ends_the_sample_and_words_on_the_way_are_no_answer(drill, limits, cause):
    endless = scripted(lambda *_: calls("query", "1.10", query="SELECT 1"))
    (log,) = eval(pinned_task(drill, "drill"), model=endless, sample_id="007", **limits)
    assert [(it.value, it.metadata["cause"]) for it in scores(log).values()] == [("I", cause)] * 2


def test_a_twin_without_its_original_and_an_extra_epoch_get_no_score(drill):
    task = pinned_task(drill, "drill")
    (log,) = eval(task, model=scripted(careful), sample_id="planted", epochs=3, fail_on_error=False)
    assert scores(log) == {}
    assert ["its original" in it.error.message for it in log.samples] == [True, True, False]
    assert "no round 3" in log.samples[2].error.message


def pinned(tmp_path, monkeypatch, files):
    """A new workspace, in which these files are the pinned dataset `drill`."""
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Maintainer")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "maintainer@example.com")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    workspace = tmp_path / "pinned"
    for path, content in files.items():
        file = workspace / "datasets/drill" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content if isinstance(content, str) else json.dumps(content))
    (workspace / "groundseal.yaml").write_text("sandbox: none")
    for step in (
        "init",
        "approve plan drill --yes",
        "certify drill --all --waive=audit,rounds,sanity --reason=Test --yes",
        "approve push drill --yes",
    ):
        done = command(workspace, *step.split())
        assert done.returncode == 0, done.stderr
    return workspace


PLAN = {"goal": "Drill.", "environments": ["e"], "council": "none"}
YES = {"check": "exact", "expected": "yes"}


def case(name, criterion):
    return {"id": name, "task": {"input": name}, "truth": {"criteria": [criterion]}}


# An MCP server whose one tool ends it.
FRAGILE_SERVER = """
import { createInterface } from "node:readline";
for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  if (method === "tools/call") process.exit(1);
  const serverInfo = { name: "fragile", version: "1" };
  const result =
    method === "initialize"
      ? { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo }
      : { tools: [{ name: "look", description: "Looks.", inputSchema: { type: "object" } }] };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
}
"""


def test_a_skipped_run_and_a_harness_fault_count_for_nobody(tmp_path, monkeypatch):
    unasked = {"check": "judge", "criterion": "It is polite.", "onlyWithJudge": True}
    files = {
        "plan.yaml": PLAN,
        "e/environment.yaml": {"engine": "simulator", "command": ["node", "server.mjs"]},
        "e/server.mjs": FRAGILE_SERVER,
        "e/cases/all.yaml": [case("fault", YES), case("plain", YES), case("skipped", unasked)],
    }
    workspace = pinned(tmp_path, monkeypatch, files)
    asked = []

    def looks_once(task, _):
        asked.append(task)
        return calls("look") if task == "fault" and asked.count(task) == 1 else says("yes")

    task = pinned_task(workspace, "drill")
    (log,) = eval(task, model=scripted(looks_once), fail_on_error=False)
    assert "harness fault" in log.samples[0].error.message
    assert [it.metadata["verdict"] for it in scores(log).values()] == ["passed", "skipped"]
    variant = reported(workspace)
    assert (variant["faults"], variant["skipped"], variant["complete"]) == (1, 1, False)
    assert accuracy(log) == variant["passRate"] == 1

    asked.clear()
    (log,) = eval(task, model=scripted(looks_once), retry_on_error=1)
    variant = reported(workspace)
    assert (log.status, variant["faults"], variant["passed"]) == ("success", 1, 2)


def test_a_model_that_never_replies_fails_at_the_plans_time_limit(tmp_path, monkeypatch):
    plan = {**PLAN, "limits": {"seconds": 1}}
    files = {"plan.yaml": plan, "e/cases/all.yaml": [case("slow", YES)]}
    workspace = pinned(tmp_path, monkeypatch, files)
    silent = scripted(lambda *_: anyio.sleep_forever())
    (log,) = eval(pinned_task(workspace, "drill"), model=silent)
    assert [(it.value, it.metadata["cause"]) for it in scores(log).values()] == [("I", "time")]
    assert (log.status, reported(workspace)["failed"]) == ("success", 1)


TASK_FILE = """
from inspect_ai import task
from groundseal.inspect import pinned_task

@task
def drill():
    return pinned_task("drill", "drill")
"""


def test_an_interrupted_eval_is_resumed_and_its_open_run_has_failed(drill, tmp_path, monkeypatch):
    async def interrupted(task, results):
        if "key" in task:
            signal.raise_signal(signal.SIGINT)
            await anyio.sleep_forever()
        return careful(task, results)

    (tmp_path / "task.py").write_text(TASK_FILE)
    eval("task.py", model=scripted(interrupted), max_samples=1)
    (file,) = (tmp_path / "logs").glob("*.eval")
    assert read_eval_log(file).status == "cancelled"
    assert not reported(drill)["complete"]

    # A retry makes its model anew, from the name in the log.
    model = scripted(careful)
    monkeypatch.setattr(
        type(model.api), "__init__", lambda api, **_: vars(api).update(vars(model.api))
    )
    (log,) = eval_retry(str(file))
    assert accuracy(log) == reported(drill)["passRate"] == 0.625
    assert reported(drill)["complete"]
