"""inspect eval examples/graders/triage.py --model PROVIDER/MODEL -T workspace=DIR -T expect=HASH"""

from inspect_ai import Task, task

from groundseal.inspect import pinned_task


@task
def triage(workspace: str, expect: str) -> Task:
    return pinned_task(workspace, "triage", expect=expect)
