"""A run's tools, as Inspect's."""

import json
from typing import Any

from inspect_ai.solver import TaskState
from inspect_ai.tool import Tool, ToolDef, ToolError, ToolParams, ToolSource
from inspect_ai.util import store

from .. import _serve
from .._errors import ToolFailed
from ._evals import attempt_of, in_thread

SAMPLE_KEY = "groundseal:sample"


def evidence_tools() -> ToolSource:
    """The present sample's tools but `submit`, for an agent that has its own, such as `react`."""
    return _EvidenceTools()


class _EvidenceTools(ToolSource):
    async def tools(self) -> list[Tool]:
        run = attempt_of(store().get(SAMPLE_KEY, "")).run
        return [as_tool(run, it) for it in run.tools if it.name != "submit"] if run else []


def as_tool(run: _serve.Run, tool: _serve.Tool, state: TaskState | None = None) -> Tool:
    """Given the sample's state, the tool completes it when the run ends."""

    async def execute(**kwargs: Any) -> str:
        try:
            result = await in_thread(lambda: run.call(tool.name, kwargs))
        except ToolFailed as refusal:
            raise ToolError(str(refusal)) from None
        finally:
            if state and run.is_over:
                state.completed = True
        if state and tool.name == "submit":
            state.output.completion = kwargs["answer"]
        return json.dumps(result, ensure_ascii=False)

    # Inspect demands a description of everything.
    parameters = ToolParams.model_validate({"additionalProperties": True, **tool.input_schema})
    for name, parameter in parameters.properties.items():
        parameter.description = parameter.description or name
    description = tool.description or tool.name
    # The environment limits a result already, and a second cut would hide evidence.
    return ToolDef(execute, tool.name, description, parameters, max_output=0).as_tool()
