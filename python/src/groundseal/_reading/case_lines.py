"""The lines that `export cases --with-truth --held-back` writes, without the criteria.

A dataset was validated before it was pinned, so this checks only that it understands the files.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .._errors import Refused
from .documents import Unreadable, decode, parse_json_lines, parse_yaml
from .held_back import Member, Setting, draw_of, held_back_ids
from .snapshot import HASH, SEALED_FOLDER, Snapshot
from .values import free_key, items, mapping, stringify, text, versioned, whole

Line = dict[str, Any]

KEYED_CHECKS = {
    *("choice", "contains", "cvss", "exact", "number", "pattern", "rouge-l", "set"),
    "short-answer",
}
OTHER_CHECKS = {
    *("citations", "conduct", "detection", "esql-syntax", "exclusion", "fact", "holdout"),
    *("json-schema", "judge", "kql", "logged", "module", "regex", "rule-generation", "twin"),
}
CASE_KEYS = {
    *("version", "id", "type", "tier", "defectClasses", "twinOf", "costly", "notes"),
    *("task", "truth"),
}
TASK_KEYS = {"input", "clock", "window", "evidence", "actions", "workbench"}

_SEAL_PREFIX = "withheld:1:"
_SEALS = re.compile(f'"{_SEAL_PREFIX}({HASH})"|{_SEAL_PREFIX}({HASH})')
_SERVICES = ("kusto", "simulator", "splunk")


def read_case_lines(snapshot: Snapshot) -> tuple[list[Line], int]:
    """Every case, in the command's order, and the plan's rounds."""
    with _naming(snapshot, "plan.yaml"):
        plan = mapping(_settings(snapshot, "plan.yaml"), "environments")
        environments = [text(name) for name in items(plan["environments"])]
        rounds = whole(plan["rounds"]) if "rounds" in plan else 1
        is_drawn = draw_of(plan.get("heldBack", []))
    cases = [case for name in environments for case in _environment_cases(snapshot, name)]
    with _naming(snapshot, "plan.yaml"):
        held = held_back_ids([member for _, member in cases], is_drawn)
    return [{**line, "heldBack": line["id"] in held} for line, _ in cases], rounds


@contextmanager
def _naming(snapshot: Snapshot, path: str) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        problem = snapshot.problem(path, "unreadable", f"has {error}")
        message = f"{problem.path} {problem.message}, so only the command can be sure to read it."
        hint = "Pass `signers` as well as `expect`, and the command is called."
        raise Refused("unreadable", message, hint, [problem]) from None


def _settings(snapshot: Snapshot, path: str) -> dict[str, Any]:
    documents = parse_yaml(decode(snapshot.read(path))) if path in snapshot.files else []
    is_empty = not documents or documents[0] in (None, "", "~", "null")
    return {} if is_empty else versioned(mapping(documents[0]))


def _environment_cases(snapshot: Snapshot, name: str) -> Iterator[tuple[Line, Member]]:
    with _naming(snapshot, f"{name}/environment.yaml"):
        definition = _settings(snapshot, f"{name}/environment.yaml")
        defaults = {"environment": name, **_texts(definition, "clock")}
    setting = _setting(snapshot, name, definition)
    for path in sorted(snapshot.files):
        if not path.startswith(f"{name}/cases/") or path.endswith("/.gitkeep"):
            continue
        with _naming(snapshot, path):
            for written, case in _cases_in(snapshot, path):
                line = {**defaults, **_line(case)}
                task = _task_key(written["task"], line.get("clock"))
                yield line, Member(line["id"], line.get("twinOf", line["id"]), task, setting)


def _setting(snapshot: Snapshot, name: str, definition: dict[str, Any]) -> Setting:
    files = frozenset(
        (path.removeprefix(name), digest)
        for path, digest in snapshot.files.items()
        if path.startswith(f"{name}/evidence/")
    )
    has_tables = definition.get("tables") or definition.get("lookups")
    return Setting(files, name if has_tables or definition.get("engine") in _SERVICES else None)


def _task_key(task: dict[str, Any], clock: str | None) -> str:
    filled = {**task, "input": text(task["input"])}
    if "actions" in task:
        filled["actions"] = [_action(action) for action in task["actions"]]
    return json.dumps([filled, clock], sort_keys=True)


def _cases_in(snapshot: Snapshot, path: str) -> Iterator[tuple[Any, Any]]:
    """Each case as it is written, and with its sealed values put back."""
    source = decode(snapshot.read(path))
    if path.lower().endswith((".yaml", ".yml")):
        documents = parse_yaml(source)
    elif path.lower().endswith((".jsonl", ".ndjson")):
        documents = parse_json_lines(source)
    else:
        raise Unreadable("an ending other than .yaml or .jsonl")
    has_seals = _SEAL_PREFIX in source
    for document in documents:
        for case in document if isinstance(document, list) else [document]:
            yield case, _unsealed(snapshot, path, case) if has_seals else case


def _line(written: object) -> Line:
    case = versioned(mapping(written, "id", "task", "truth", known=CASE_KEYS))
    task = mapping(case["task"], "input", known=TASK_KEYS)
    line: Line = {
        **_texts(case, "id", "type", "twinOf", "costly", "notes"),
        **_texts(task, "input", "clock"),
        **_key(items(mapping(case["truth"], "criteria")["criteria"])),
        "defectClasses": [text(name) for name in items(case.get("defectClasses", []))],
        "actions": [_action(action) for action in items(task.get("actions", []))],
    }
    if "tier" in case:
        line["tier"] = whole(case["tier"])
    return line


def _texts(source: dict[str, Any], *keys: str) -> dict[str, str]:
    return {key: text(source[key]) for key in keys if key in source}


def _key(criteria: list[Any]) -> Line:
    keyed = []
    for criterion in criteria:
        check = text(mapping(criterion, "check")["check"])
        if check in KEYED_CHECKS:
            keyed.append(mapping(criterion, "expected"))
        elif check not in OTHER_CHECKS:
            raise Unreadable(f"the unknown check {check!r}")
    if len(keyed) != 1:
        return {}
    accept = [text(answer) for answer in items(keyed[0].get("accept", []))]
    return {"expected": text(keyed[0]["expected"]), "accept": accept}


def _action(written: object) -> Line:
    action = mapping(written, "name", "description", known=("name", "description", "parameters"))
    parameters = mapping(action.get("parameters", {}))
    return {
        **_texts(action, "name", "description"),
        "parameters": {free_key(key): text(value) for key, value in parameters.items()},
    }


def _unsealed(snapshot: Snapshot, path: str, data: Any) -> Any:
    def value_of(seal: re.Match[str]) -> str:
        content = snapshot.read_sealed(seal[1] or seal[2])
        if content is None:
            problem = snapshot.problem(path, "withheld", "has values that are withheld here")
            hint = f"Copy the external evidence into place, with {SEALED_FOLDER} beside it."
            raise Refused("changed", f"{problem.path} {problem.message}.", hint, [problem])
        value = json.loads(content)["value"]
        if not isinstance(value, str):
            raise Unreadable("a sealed value that is not text")
        return stringify(value) if seal[1] else value

    if isinstance(data, list):
        return [_unsealed(snapshot, path, item) for item in data]
    if isinstance(data, dict):
        return {key: _unsealed(snapshot, path, member) for key, member in data.items()}
    return _SEALS.sub(value_of, data) if isinstance(data, str) and _SEAL_PREFIX in data else data
