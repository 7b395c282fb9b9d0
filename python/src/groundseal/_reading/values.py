"""Takes what a format wants from a document, and refuses anything else."""

import json
import re
from collections.abc import Collection
from typing import Any

from .documents import Bare, Unreadable

# What YAML 1.2's core schema reads as other than text.
_DECIMAL = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_OCTAL_OR_HEX = re.compile("0o[0-7]+|0x[0-9a-fA-F]+")
_WORD = re.compile(
    r"|~|[Nn]ull|NULL|[Tt]rue|TRUE|[Ff]alse|FALSE|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)"
)


def text(value: object) -> str:
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, str):
        return str(value)
    raise Unreadable("a list or a mapping where text belongs")


def number_in(value: object) -> float | None:
    if not isinstance(value, Bare):
        return None
    if _OCTAL_OR_HEX.fullmatch(value):
        return int(value, 0)
    return float(value) if _DECIMAL.fullmatch(value) else None


def number(value: object) -> float:
    found = number_in(value)
    if found is None:
        raise Unreadable("something else where a number belongs")
    return found


def whole(value: object) -> int:
    found = number(value)
    if found % 1 != 0:
        raise Unreadable("a fraction where a whole number belongs")
    return int(found)


def free_key(key: str) -> str:
    """The command respells a key such as `007` or `1.10` as JavaScript prints its number."""
    is_typed = isinstance(key, Bare) and (number_in(key) is not None or _WORD.fullmatch(key))
    if is_typed or key == "__proto__":
        raise Unreadable(f"the key {key!r}, which the command does not keep as it is typed")
    return str(key)


def items(value: object) -> list[Any]:
    if not isinstance(value, list):
        raise Unreadable("something else where a list belongs")
    return value


def mapping(value: object, *required: str, known: Collection[str] | None = None) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Unreadable("something else where a mapping belongs")
    for key in required:
        if key not in value:
            raise Unreadable(f"a mapping without `{key}`")
    for key in value:
        if known is not None and key not in known:
            raise Unreadable(f"the unknown key {key!r}")
    return value


def versioned(value: dict[str, Any]) -> dict[str, Any]:
    if "version" in value and number_in(value["version"]) != 1:
        raise Unreadable("a later version of its format")
    return value


def stringify(value: object) -> str:
    """As JavaScript's JSON.stringify writes text, or a list of texts."""
    written = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return written.encode(errors="backslashreplace").decode()
