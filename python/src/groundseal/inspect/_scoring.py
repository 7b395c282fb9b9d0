"""Ends a sample's run, and turns groundseal's verdict into Inspect's score."""

import dataclasses

import anyio
from inspect_ai.event import ErrorEvent
from inspect_ai.log import transcript
from inspect_ai.scorer import CORRECT, INCORRECT, Score, Scorer, Target, accuracy, scorer, stderr
from inspect_ai.solver import TaskState

from .._errors import GroundsealError
from .._serve import Result
from ._evals import attempt_of, in_thread

_SECONDS_FOR_AN_ORIGINAL_TO_START = 5


@scorer(metrics=[accuracy(), stderr()], name="groundseal")
def grades() -> Scorer:
    """Its accuracy is `report`'s pass rate: an unsettled run has not passed."""

    async def score(state: TaskState, target: Target) -> Score | None:
        attempt = attempt_of(state.uuid)
        server, case = attempt.server, str(state.sample_id)
        if server is None:
            # No run was opened, and the sample has the error that says why.
            return None
        is_retry = attempt.run is None

        async def fetch() -> Result:
            return await in_thread(lambda: server.result(case, state.epoch))

        result = await (fetch() if is_retry else end_run(state))
        for _ in range(_SECONDS_FOR_AN_ORIGINAL_TO_START):
            if result.pending == "run":
                await anyio.sleep(1)
                result = await fetch()
        _require_verdict(case, result)
        answer = None if is_retry else state.output.completion
        explanation = _explanation(result, is_retry=is_retry)
        metadata = dataclasses.asdict(result)
        if result.unscored:
            return Score.unscored(answer=answer, explanation=explanation, metadata=metadata)
        value = CORRECT if result.verdict == "passed" else INCORRECT
        return Score(value=value, answer=answer, explanation=explanation, metadata=metadata)

    return score


async def end_run(state: TaskState) -> Result:
    attempt = attempt_of(state.uuid)
    run, attempt.run = attempt.run, None
    assert run
    answer, error = state.output.completion, _breakdown(state)
    return await in_thread(lambda: run.end(None if error else answer, error=error))


def _breakdown(state: TaskState) -> str | None:
    """What a model said on its way to a tool is no answer."""
    for event in transcript().events:
        if isinstance(event, ErrorEvent):
            return event.error.message
    calls = state.output.message.tool_calls if state.output.choices else None
    # An agent with its own `submit`, such as `react`, copies the answer into the completion.
    submitted = [str(it.arguments.get("answer")) for it in calls or () if it.function == "submit"]
    if calls and not any(answer in state.output.completion for answer in submitted):
        return "The sample was stopped before the model had answered."
    return None


def _require_verdict(case: str, result: Result) -> None:
    """A guess would put a score in the log that `report` will not give."""
    if result.verdict is None:
        message = f"The run of {case} met a harness fault, and counts for nobody: {result.reason}"
        raise GroundsealError("outage", message, "`inspect eval-retry` runs it again.")
    if result.pending == "run":
        message = f"{case} is a twin, and its original has not been run in this epoch."
        hint = "Include the original, and do not shuffle. `inspect eval-retry` fetches the score."
        raise GroundsealError("out-of-order", message, hint)


def _explanation(result: Result, *, is_retry: bool) -> str:
    lines = [
        f"The verdict is {result.verdict}.",
        is_retry and "It is that of the first attempt, since a retry does not count.",
        result.pending == "judge" and "The judge has not been asked. `groundseal grade` can.",
        result.reason,
        *(f"{grade['criterion']}: {grade['outcome']}" for grade in result.grades),
    ]
    return "\n".join(line for line in lines if line)
