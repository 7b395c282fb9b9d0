"""Which cases a plan holds back, as in core/results/scores/held-back.ts."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass

from .documents import Anchored, Unreadable
from .snapshot import sha256
from .values import mapping, number, number_in, stringify, text

_DRAW_DIGITS = 12


@dataclass(frozen=True)
class Setting:
    """What an environment adds to a task. Two tasks are the same only if this is too."""

    files: frozenset[tuple[str, str]]
    """The path and hash of each file of evidence."""
    queried: str | None
    """The environment's name, if it has anything to query."""

    def may_equal(self, other: "Setting") -> bool:
        """Only the command can tell whether two environments that are queried answer alike."""
        if self.queried is None or other.queried is None:
            return self == other
        ours, theirs = ({digest for _, digest in it.files} for it in (self, other))
        return not (ours and theirs and ours.isdisjoint(theirs))


@dataclass(frozen=True)
class Member:
    id: str
    original: str
    """Its own id, unless it is a twin."""
    task: str
    """Equal for equal tasks at the same clock."""
    setting: Setting


def draw_of(held_back: object) -> Callable[[str], bool]:
    if isinstance(held_back, list):
        return {text(case) for case in held_back}.__contains__
    draw = mapping(held_back, "share", known=("share", "seed"))
    share, seed = number(draw["share"]), _seed(draw.get("seed", "1"))

    def is_drawn(case: str) -> bool:
        digits = sha256(stringify([seed, case]).encode())[:_DRAW_DIGITS]
        return int(digits, 16) / (1 << 4 * _DRAW_DIGITS) < share

    return is_drawn


def _seed(value: object) -> str:
    """A whole number stands for its digits, so the seed `007` is `7`."""
    found = number_in(value)
    if found is None or found % 1 != 0:
        return text(value)
    if abs(found) >= 2**53 or (isinstance(value, Anchored) and str(int(found)) != value):
        raise Unreadable("a seed that could be a number or text")
    return str(int(found))


def held_back_ids(members: Sequence[Member], is_drawn: Callable[[str], bool]) -> set[str]:
    """The drawn cases, and all that would give one away: its twins, and cases with its task."""
    unvisited: dict[Hashable, list[Member]] = defaultdict(list)
    for member in members:
        for kinship in _kinships(member):
            unvisited[kinship].append(member)
    held: set[Member] = set()
    waiting = [member for member in members if is_drawn(member.id)]
    while waiting:
        held.add(member := waiting.pop())
        for kinship in _kinships(member):
            waiting += unvisited.pop(kinship, ())
    _require_apart(held, (member for member in members if member not in held))
    return {member.id for member in held}


def _kinships(member: Member) -> tuple[Hashable, ...]:
    return member.original, (member.task, member.setting)


def _require_apart(held: Iterable[Member], shown: Iterable[Member]) -> None:
    settings: dict[str, set[Setting]] = defaultdict(set)
    for member in held:
        settings[member.task].add(member.setting)
    for member in shown:
        if any(member.setting.may_equal(other) for other in settings.get(member.task, ())):
            raise Unreadable(f"a held-back case that {member.id!r} may repeat")
