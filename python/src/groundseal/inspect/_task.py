import dataclasses
import hashlib
import os
from collections.abc import Sequence
from typing import Any

from inspect_ai import Task
from inspect_ai.agent import Agent
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import time_limit

from .._cases import Case, Dataset
from .._command import AnyPath
from .._errors import GroundsealError
from .._load import export
from .._serve import Run
from ._evals import PIN_KEY, Source, attempt_of, in_thread
from ._scoring import end_run, grades
from ._tools import SAMPLE_KEY, as_tool


def pinned_task(
    workspace: AnyPath,
    dataset: str,
    *,
    expect: str | None = None,
    signers: AnyPath | None = None,
    variant: str | None = None,
    family: str | None = None,
    providers: Sequence[str] | None = None,
    solver: Solver | Agent | list[Solver] | None = None,
    **task_options: Any,
) -> Task:
    """A task with a sample for each case, and an epoch for each round. Raises `Refused`.

    Its runs are recorded under `variant`. That and `providers` come from the model's name by
    default. `task_options` go to Inspect's `Task`.
    """
    pinned = export(workspace, dataset, expect, signers, with_truth=True, held_back=True)
    source = Source(
        workspace=os.path.realpath(workspace),
        dataset=dataset,
        hash=pinned.hash,
        signers=None if signers is None else os.path.realpath(signers),
        variant=variant,
        family=family,
        providers=None if providers is None else list(providers),
    )
    metadata = {**task_options.pop("metadata", {}), PIN_KEY: pinned.hash}
    return Task(
        dataset=MemoryDataset(_samples(pinned), name=pinned.name),
        setup=open_run(dataclasses.asdict(source)),
        solver=solver or investigate(),
        scorer=grades(),
        cleanup=_end_unscored,
        epochs=pinned.rounds,
        # A run that broke down counts as a failure in `report`, so it must here too.
        score_on_error=True,
        metadata=metadata,
        **{"version": pinned.version, **task_options},
    )


def _samples(pinned: Dataset) -> list[Sample]:
    """As `serve-cases` lists them: held-back cases under stand-in ids, and twins last."""

    def sample(case: Case) -> Sample:
        if not case.held_back:
            facts = {"environment": case.environment, "type": case.type, "tier": case.tier}
            return Sample(case.input, id=case.id, metadata=facts)
        digest = hashlib.sha256(f"{pinned.hash} {case.id}".encode()).hexdigest()
        return Sample("This case is held back.", id=f"held-back-{digest[:16]}")

    ordered = sorted(pinned.cases, key=lambda case: bool(case.truth and case.truth.twin_of))
    return [sample(case) for case in ordered]


@solver
def open_run(source: dict[str, Any]) -> Solver:
    """Opens the sample's run only when its turn has come, since that starts the clock."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        attempt = attempt_of(state.uuid)
        attempt.server = attempt.run = None
        server = await attempt.eval.server(Source(**source))
        try:
            attempt.run = await in_thread(lambda: server.open(str(state.sample_id), state.epoch))
        except GroundsealError as error:
            if error.code != "out-of-order":
                raise
        attempt.server = server
        if attempt.run is None:
            # This is a retry, and only the first attempt counts. The scorer fetches its result.
            state.completed = True
            return state
        state.store.set(SAMPLE_KEY, state.uuid)
        state.messages = [
            ChatMessageSystem(content=_instructions(attempt.run)),
            ChatMessageUser(content=attempt.run.input),
        ]
        state.tools = [as_tool(attempt.run, tool, state) for tool in attempt.run.tools]
        return state

    return solve


def _instructions(run: Run) -> str:
    has_evidence = any(tool.name == "query" for tool in run.tools)
    sentences = [
        run.clock and f"The current date and time is {run.clock}.",
        has_evidence and f"You may make at most {run.limits['queries']} queries.",
        "When you have your final answer, give it with the submit tool.",
    ]
    return "\n\n".join(sentence for sentence in sentences if sentence)


@solver
def investigate() -> Solver:
    """Lets the model use the tools until it answers, or until the run's time is up."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        run = attempt_of(state.uuid).run
        with time_limit(run.limits["seconds"] if run else None):
            return await generate(state)

    return solve


async def _end_unscored(state: TaskState) -> None:
    """After an interrupt, before a retry or with `--no-score`, no scorer has ended the run."""
    if attempt_of(state.uuid).run:
        await end_run(state)
