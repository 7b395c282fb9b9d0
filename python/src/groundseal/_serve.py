"""A client of `serve-cases`, through which a harness makes runs that groundseal grades."""

import json
import subprocess
import urllib.error
import urllib.parse
import urllib.request
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, Literal

from ._command import AnyPath, command_line, document_of, trust
from ._errors import GroundsealError, ToolFailed, error_from

# The tokens must not go to a proxy that the environment names.
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    input_schema: dict[str, Any]


@dataclass(frozen=True)
class Result:
    outcome: str
    verdict: Literal["passed", "failed", "unsettled", "skipped"] | None
    """None after a harness fault, when the round can be opened again."""
    unscored: bool
    """No pass rate counts it: it is a fault, is skipped, or lacks a judge's verdict."""
    cause: str | None
    reason: str | None
    pending: Literal["run", "judge"] | None
    grades: list[dict[str, Any]]
    run: str | None


def serve(
    workspace: AnyPath,
    dataset: str,
    *,
    variant: str,
    agent_version: str | None = None,
    family: str | None = None,
    providers: Sequence[str] = (),
    expect: str | None = None,
    signers: AnyPath | None = None,
) -> "CaseServer":
    """Verifies a dataset and starts `serve-cases`. Use it in `with`, or call `close`."""
    options = {
        **trust(expect, signers),
        "variant": variant,
        "agent-version": agent_version,
        "family": family,
        "provider": list(providers),
        "until-eof": True,
    }
    return CaseServer(command_line(workspace, ["serve-cases"], [dataset], options))


class CaseServer:
    """Threads may share it. Runs that are open when it closes count as failures."""

    def __init__(self, command: Sequence[str]) -> None:
        # Ctrl-C is the harness's to handle. The server stops when its input closes.
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
        try:
            served = self._announcement()
        except BaseException:
            self.close()
            raise
        self._url: str = served["url"]
        self._token: str = served["token"]
        self.hash: str = served["hash"]
        self.rounds: int = served["rounds"]
        for caution in served["cautions"]:
            warnings.warn(caution, stacklevel=3)

    def __enter__(self) -> "CaseServer":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._process.stdin and not self._process.stdin.closed:
            self._process.communicate()

    def remaining(self) -> list[tuple[str, int]]:
        """Each case and round that has not been opened. Keep the order, for the sake of twins."""
        cases = self._ask("cases")["cases"]
        return [(case["id"], number) for case in cases for number in case["remaining"]]

    def open(self, case: str, round: int = 1) -> "Run":
        """Starts the run's clock. A round that was opened before raises the code `out-of-order`."""
        return Run(self, case, round, self._ask("runs/open", {"case": case, "round": round}))

    def end(
        self, case: str, round: int = 1, *, answer: object = None, error: str | None = None
    ) -> Result:
        """Ends a run unless it has ended. An error, or no answer, is the agent's failure."""
        told = {"case": case, "round": round, "answer": answer, "error": error}
        try:
            reply = self._ask("runs/end", {key: it for key, it in told.items() if it is not None})
        except GroundsealError as refusal:
            if refusal.code != "too-large":
                raise
            # The server could not read which run it was, and left it open for a second answer.
            reason = "The agent's output was too large to send."
            reply = self._ask("runs/end", {"case": case, "round": round, "error": reason})
        return _result_from(reply)

    def result(self, case: str, round: int = 1) -> Result:
        """Waits for a run to end, and for its grades."""
        return _result_from(self._ask("runs/result", {"case": case, "round": round}))

    def _announcement(self) -> dict[str, Any]:
        assert self._process.stdout
        line = self._process.stdout.readline()
        if b'"token":' in line:
            return document_of(line, 0)
        return document_of(line + self._process.stdout.read(), self._process.wait())

    def _ask(self, route: str, body: object = None) -> Any:
        status, reply = _send(f"{self._url}/{route}", self._token, body)
        if status != HTTPStatus.OK:
            raise error_from(reply["error"])
        return reply


class Run:
    """One attempt at a case. Show the agent its `input`, `clock`, `limits` and `tools`."""

    def __init__(
        self, server: CaseServer, case: str, round: int, opened: Mapping[str, Any]
    ) -> None:
        self._server, self._case, self._round = server, case, round
        assignment = opened["assignment"]
        self.input: str = assignment["input"]
        self.clock: str | None = assignment.get("clock")
        self.limits: Mapping[str, float] = assignment["limits"]
        self.gateway: Mapping[str, str] = assignment["gateway"]
        """The `url`, `mcp` address and `token` that reach this run's tools, and nothing else."""
        self.tools = tuple(
            Tool(tool["name"], tool["description"], tool["inputSchema"]) for tool in opened["tools"]
        )
        self.is_over = False
        """Whether a call has shown that the run has ended."""

    def call(self, tool: str, arguments: Mapping[str, object] | None = None) -> Any:
        """A tool's result. Raises `ToolFailed`, with words to show the agent."""
        url = f"{self.gateway['url']}/tools/{urllib.parse.quote(tool, safe='')}"
        status, reply = _send(url, self.gateway["token"], dict(arguments or {}))
        if status == HTTPStatus.UNAUTHORIZED:
            self.is_over = True
            raise ToolFailed("The run is over.")
        if status != HTTPStatus.OK:
            raise ToolFailed(reply["error"])
        self.is_over |= tool == "submit"
        return reply

    def end(self, answer: object = None, *, error: str | None = None) -> Result:
        """Ends the run, unless `submit` or a limit has, and gives its grades."""
        return self._server.end(self._case, self._round, answer=answer, error=error)


def _result_from(reply: Mapping[str, Any]) -> Result:
    return Result(
        outcome=reply["outcome"],
        verdict=reply["verdict"],
        unscored=reply.get("unscored", False),
        cause=reply.get("cause"),
        reason=reply.get("reason"),
        pending=reply.get("pending"),
        grades=reply["grades"],
        run=reply.get("run"),
    )


def _send(url: str, token: str, body: object) -> tuple[int, Any]:
    """It has no time limit, since a reply may wait for the judge."""
    data = None if body is None else json.dumps(body).encode()
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    try:
        with _DIRECT.open(urllib.request.Request(url, data, headers)) as response:
            return response.status, json.load(response)
    except urllib.error.HTTPError as refusal:
        with refusal:
            return refusal.code, json.load(refusal)
    except OSError as error:
        message = f"serve-cases does not answer at {url}: {error}"
        raise GroundsealError("io-failed", message, "Serve the cases again to resume.") from error
