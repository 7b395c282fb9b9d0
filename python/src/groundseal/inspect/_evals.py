"""Ties one `serve-cases` to each of Inspect's evals, and one run to each of its samples."""

import logging
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import anyio
import anyio.to_thread
from inspect_ai.hooks import Hooks, SampleStart, TaskEnd, TaskStart, hooks
from inspect_ai.log import EvalSpec

from .._errors import GroundsealError
from .._serve import CaseServer, Run, serve

PIN_KEY = "groundseal_dataset_hash"

_CLOUDS = ("azure", "bedrock", "vertex")
_Value = TypeVar("_Value")


async def in_thread(work: Callable[[], _Value]) -> _Value:
    """Outside the shared pool, where waiting for grades would hold up runs whose clocks go."""
    limiter = anyio.CapacityLimiter(1)
    return await anyio.to_thread.run_sync(work, abandon_on_cancel=True, limiter=limiter)


@dataclass(frozen=True)
class Source:
    workspace: str
    dataset: str
    hash: str
    signers: str | None
    variant: str | None
    family: str | None
    providers: list[str] | None


class Eval:
    """Its server starts with the first sample, since a hook's error would only be logged."""

    def __init__(self, spec: EvalSpec) -> None:
        self.spec = spec
        self._starting = anyio.Lock()
        self._started: CaseServer | GroundsealError | None = None

    async def server(self, source: Source) -> CaseServer:
        async with self._starting:
            if self._started is None:
                with anyio.CancelScope(shield=True):
                    self._started = await in_thread(lambda: self._start(source))
        if isinstance(self._started, GroundsealError):
            raise self._started
        assert self._started
        return self._started

    async def close(self) -> None:
        if isinstance(self._started, CaseServer):
            with anyio.CancelScope(shield=True):
                await in_thread(self._started.close)

    def _start(self, source: Source) -> CaseServer | GroundsealError:
        model = self.spec.model
        samples = self.spec.config.max_samples
        connections = self.spec.model_generate_config.max_connections
        if samples and connections and samples > connections:
            logging.getLogger(__name__).warning(
                "max_samples is over max_connections, so runs will spend their time in a queue."
            )
        try:
            return serve(
                source.workspace,
                source.dataset,
                expect=source.hash,
                signers=source.signers,
                variant=source.variant or _variant_of(model),
                # A retry of an eval keeps this id, and so resumes. Any other eval starts afresh.
                agent_version=self.spec.task_id,
                family=source.family,
                providers=_providers_of(model) if source.providers is None else source.providers,
            )
        except GroundsealError as error:
            return error


def _variant_of(model: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "-", f"inspect-{model}")[:80].rstrip("-")


def _providers_of(model: str) -> list[str]:
    """In `anthropic/bedrock/ID`, it is Bedrock that sees the evidence."""
    api, service, *rest = model.split("/")
    return [service if rest and service in _CLOUDS else api]


@dataclass
class Attempt:
    """A sample, with its run once that is open. It has none if the round was opened before."""

    eval: Eval
    server: CaseServer | None = None
    run: Run | None = None


_evals: dict[str, Eval] = {}
_attempts: dict[str, Attempt] = {}


def attempt_of(uuid: str) -> Attempt:
    if uuid in _attempts:
        return _attempts[uuid]
    raise GroundsealError(
        "usage",
        f"This sample is not part of an eval under way whose task has {PIN_KEY} in its metadata.",
        "Keep that metadata. To score a finished eval again, use `groundseal report`.",
    )


@hooks(name="groundseal", description="Serves a pinned dataset for as long as its eval runs.")
class _Lifetimes(Hooks):
    async def on_task_start(self, data: TaskStart) -> None:
        if PIN_KEY in (data.spec.metadata or {}):
            _evals[data.eval_id] = Eval(data.spec)

    async def on_sample_start(self, data: SampleStart) -> None:
        if data.eval_id in _evals:
            _attempts[data.sample_id] = Attempt(_evals[data.eval_id])

    async def on_task_end(self, data: TaskEnd) -> None:
        if ended := _evals.pop(data.eval_id, None):
            for uuid in [uuid for uuid, attempt in _attempts.items() if attempt.eval is ended]:
                del _attempts[uuid]
            await ended.close()
