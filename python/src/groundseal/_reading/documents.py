"""YAML and JSON as lists, dicts and text, since `007`, `no` and `1.10` must stay as typed.

The command reads YAML 1.2, and libyaml's syntax is that of 1.1. What the two would read
differently is hidden from libyaml or refused.
"""

import codecs
import json
import re
from typing import Any

import yaml

MAX_DEPTH = 256

# libyaml refuses these, or takes them for line breaks. In YAML 1.2 they are ordinary text.
_MISREAD = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_PRIVATE_PLANE = 0x100000
_STAND_IN = re.compile("[\U00100000-\U0010ffff]")
_BLANK_AFTER_ESCAPE = re.compile(r"(?<!\\)(\\\\)*\\\r?\n[ \t]*\r?\n")
_EXACT_BLOCK = re.compile(r"([&!]\S+\s+)*[|>]-?[+1-9]")
_ANCHOR = re.compile(r"[&*]([^\s,\[\]{}]+)")
_UNSAFE = {
    "a line that ends in CR alone": re.compile("\r(?!\n)"),
    "a second byte-order mark": re.compile("^\ufeff", re.MULTILINE),
}


class Unreadable(Exception):
    """Its words say what a file has that this reader might read differently from the command."""


class Bare(str):
    """A scalar without quotes, which is a number where the format wants one."""

    __slots__ = ()


class Anchored(Bare):
    """One that aliases share. The command reads it as text if any of its places wants text."""

    __slots__ = ()


def decode(content: bytes) -> str:
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return content.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeError:
        raise Unreadable("bytes that are not Unicode") from None


def parse_json(text: str) -> Any:
    """`true`, `false` and `null` are the only scalars that it does not give as text."""
    return json.loads(text, parse_int=Bare, parse_float=Bare, parse_constant=Bare)


def parse_json_lines(text: str) -> list[Any]:
    values = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.replace("\ufeff", "").strip():
                values.append(parse_json(line))
        except (ValueError, RecursionError):
            raise Unreadable(f"text that is not JSON, in line {number}") from None
    return values


def parse_yaml(text: str) -> list[Any]:
    """The file's one document, or none."""
    try:
        # JSON is YAML, but libyaml refuses the escapes with which JSON writes an emoji.
        return [parse_json(text)]
    except (ValueError, RecursionError):
        pass
    for cause, pattern in _UNSAFE.items():
        if found := pattern.search(text):
            line = text.count("\n", 0, found.start()) + 1
            raise Unreadable(f"{cause}, in line {line}")
    hidden, count = _MISREAD.subn(lambda it: chr(_PRIVATE_PLANE + ord(it[0])), text)
    if count and (_STAND_IN.search(text) or "\\U0010" in text):
        raise Unreadable("both control characters and characters for private use")
    # The command ends a block of text with a line break even where the file has none.
    ending = "" if hidden.endswith("\n") else "\n"
    builder = _Builder(hidden + ending, has_stand_ins=count > 0)
    try:
        return builder.documents()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise Unreadable(f"YAML that libyaml refuses ({error.problem}), in line {line}") from None


class _Builder:
    """Builds values from libyaml's events, so that none of PyYAML's types come in."""

    def __init__(self, text: str, *, has_stand_ins: bool) -> None:
        self._text = text
        self._has_stand_ins = has_stand_ins
        self._events = yaml.parse(text, yaml.CBaseLoader)
        self._anchors: dict[str, Any] = {}

    def documents(self) -> list[Any]:
        documents: list[Any] = []
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                if documents:
                    raise _at(event, "a second YAML document")
                if event.version not in (None, (1, 2)):
                    raise _at(event, "another version of YAML than 1.2")
                documents.append(self._value(next(self._events), 0))
        return documents

    def _value(self, event: Any, depth: int) -> Any:
        if event.anchor and not self._is_whole(event):
            raise _at(event, "an anchor with other signs than letters, digits, '-' and '_'")
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise _at(event, "an alias without an anchor")
            return self._anchors[event.anchor]
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            raise _at(event, f"the tag {event.tag}")
        if depth > MAX_DEPTH:
            raise _at(event, f"more than {MAX_DEPTH} levels")
        # An anchor of the same name inside this node comes later, and so takes its place.
        self._anchors.pop(event.anchor, None)
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = self._scalar(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = self._items(depth + 1)
        else:
            value = self._mapping(event, self._items(depth + 1))
        if event.anchor:
            self._anchors.setdefault(event.anchor, value)
        return value

    def _is_whole(self, event: Any) -> bool:
        """libyaml ends the name of `&a:b` at the colon."""
        named = _ANCHOR.search(self._text, event.start_mark.index)
        return named is not None and named[1] == event.anchor

    def _scalar(self, event: yaml.ScalarEvent) -> str:
        if cause := self._dispute(event):
            raise _at(event, cause)
        text: str = event.value
        if self._has_stand_ins:
            text = _STAND_IN.sub(lambda it: chr(ord(it[0]) - _PRIVATE_PLANE), text)
        if event.style or event.tag:
            return text
        return Anchored(text) if event.anchor else Bare(text)

    def _dispute(self, event: Any) -> str | None:
        """Where both parsers accept a scalar, and give different text."""
        start, end = event.start_mark.index, event.end_mark.index
        if self._text[start - 1 : start] == "?":
            return "text that starts with '?' between brackets"
        if not event.value and re.match(r" *:\S", self._text[end : end + 80]):
            return "text that starts with ':' between brackets"
        if event.style == '"' and _BLANK_AFTER_ESCAPE.search(self._text, start, end):
            return "a blank line after an escaped line break"
        if event.style in ("|", ">") and _EXACT_BLOCK.match(self._text, start):
            last_line = self._text[start:end].rstrip("\r\n").rpartition("\n")[2]
            if last_line.isspace():
                return "a block such as `|+` or `|2` that ends in a line of spaces"
        return None

    def _items(self, depth: int) -> list[Any]:
        items = []
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            items.append(self._value(event, depth))
        return items

    def _mapping(self, event: Any, items: list[Any]) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        own: set[str] = set()
        for key, value in zip(items[::2], items[1::2], strict=True):
            if isinstance(key, Bare) and key == "<<":
                for source in value if isinstance(value, list) else [value]:
                    if not isinstance(source, dict):
                        raise _at(event, "a merge of something that is no mapping")
                    for name, member in source.items():
                        mapping.setdefault(name, member)
            elif isinstance(key, str) and key not in own:
                own.add(key)
                mapping[key] = value
            else:
                raise _at(event, "a mapping with a key that is repeated or is not text")
        return mapping


def _at(event: Any, cause: str) -> Unreadable:
    return Unreadable(f"{cause}, in line {event.start_mark.line + 1}")
