"""A submission laid out for its host, and finding in it the code that a rubric names."""

from __future__ import annotations

import abc
import re
from typing import Any, NamedTuple

from .._errors import LeftForTeacherError, SubmissionError
from .._words import listing
from .notes import Notes
from .sources import Source


class Candidate(NamedTuple):
    """A Python file or a top-level Java class. Its host knows it as `owner`."""

    name: str
    owner: str
    source: Source


class Address(NamedTuple):
    """What the host is to find, and where; with no `owner`, anywhere."""

    name: str
    owner: str = ""


def same_name(one: str, other: str) -> bool:
    """Whether they differ only in style, as CoinToss, coin_toss and "coin toss" do."""
    return re.sub(r"[\W_]", "", one).casefold() == re.sub(r"[\W_]", "", other).casefold()


class Project(abc.ABC):
    """What Python and Java have in common. All is read from the code's text; nothing is run."""

    version = ""  # of the JDK, if one is used
    greeting: dict[str, Any]  # what the host is told when it starts
    paths: dict[str, str]  # the student's name for the file of each owner
    placement: str  # where a function must stand to be called

    def __init__(self, sources: list[Source], assignment: str) -> None:
        self._sources, self._assignment = sources, assignment

    @abc.abstractmethod
    def command(self, megabytes: int) -> list[str]:
        """What starts the host."""

    @abc.abstractmethod
    def classes(self) -> list[str]:
        """The names of all the student's classes."""

    @abc.abstractmethod
    def functions(self) -> list[str]:
        """The names of all the student's functions and methods."""

    @abc.abstractmethod
    def _definers(self, name: str, arguments: int | None) -> list[Candidate]:
        """Those with a class, function or variable of this name that needs no object."""

    @abc.abstractmethod
    def _programs(self) -> list[Candidate]:
        """Those that do something when they are run."""

    def programs(self) -> list[Candidate]:
        return _distinct(self._programs())

    def program(self, name: str | None, notes: Notes) -> str:
        """The owner of the program to run, or nothing if there is none."""
        programs = self.programs()
        if name is not None and programs:
            stem = re.sub(r"\.(py|java|ipynb)$", "", name)
            named = [each for each in programs if each.owner == name] or [
                each
                for each in programs
                if same_name(each.name, stem) or same_name(each.source.stem, stem)
            ]
            names = listing(each.name for each in programs)
            if not named and len(programs) > 1:
                raise SubmissionError(f"There is no program {name}. Your programs are {names}.")
            if not named:
                notes.choice(f"There is no program {name}, so the only one, {names}, was run.")
            programs = named or programs
        if not programs:
            return ""
        chosen = self._choose(programs, "Several programs could be meant", 'run(program="...")')
        self._check_chosen(chosen)
        return chosen.owner

    def locate(self, name: str, arguments: int | None, notes: Notes) -> Address:
        """Where `name` is defined. A call, which has `arguments`, may name its class or file."""
        head, dot, rest = name.partition(".")
        if dot and arguments is not None and head not in self.classes():
            definers = _distinct(self._definers(rest, arguments))
            if named := [each for each in definers if same_name(each.name, head)]:
                return Address(rest, self._choose(named, f"Several files define {name}").owner)
            if similar := [kind for kind in self.classes() if same_name(kind, head)]:
                head = similar[0]
            elif definers and len(self._sources) == 1 and self._sources[0].language == "python":
                return Address(rest, definers[0].owner)  # a lone file may have any name
        definers = _distinct(self._definers(head, None if dot else arguments))
        if len(definers) < 2:
            return Address(head + dot + rest, "".join(each.owner for each in definers))
        remedy = "" if head in self.classes() else f'"{definers[0].name}.{head}"'
        chosen = self._choose(definers, f"{head} is defined in several places", remedy)
        self._check_chosen(chosen)
        notes.choice(f"Several files define {head}; {chosen.source.path} was graded.")
        return Address(head + dot + rest, chosen.owner)

    def _choose(self, candidates: list[Candidate], problem: str, remedy: str = "") -> Candidate:
        """The only one, or the one named as the rubric is. A copy in a subfolder gives way."""
        named = [each for each in candidates if same_name(each.name, self._assignment)]
        depth = min((each.source.path.count("/") for each in named), default=0)
        best = [each for each in named if each.source.path.count("/") == depth] or candidates
        if len(best) == 1:
            return best[0]
        names = listing(
            each.source.path
            if each.name == each.source.stem
            else f"{each.name} in {each.source.path}"
            for each in best
        )
        advice = f" A rubric can say which, as in {remedy}." if remedy else ""
        raise LeftForTeacherError(f"{problem}: {names}.{advice}")

    def hint(self, name: str) -> str:
        """What the code has in place of a name that is missing."""
        head = name.partition(".")[0]
        if head in self.classes() or any(same_name(head, each) for each in self.functions()):
            return "" if self._definers(head, None) else f"It must be {self.placement}."
        found = self.classes() if head[0].isupper() else self.functions()
        return f"Your code has {listing(found)}." if found else ""

    # Steps that only one of the languages needs.

    def take_notes(self, notes: Notes) -> None:  # noqa: B027
        """Tell of the files that do not compile."""

    def check_compiled(self, name: str, *, is_missing: bool) -> None:  # noqa: B027
        """Raise the compiler's errors, if nothing compiled or they are why `name` is missing."""

    def _check_chosen(self, candidate: Candidate) -> None:  # noqa: B027
        """Raise the compiler's errors, if this one has any."""

    def needs_newer_jdk(self) -> str:
        """A sentence on a file that was left out for want of one, or nothing."""
        return ""

    def on_first_start(self) -> None:  # noqa: B027
        """The host has started, and none of the student's code has run yet."""


def _distinct(candidates: list[Candidate]) -> list[Candidate]:
    """Without exact copies, or notebooks beside their exports. The teacher's files come last."""
    own = [each for each in candidates if not each.source.is_teachers] or candidates
    kept: list[Candidate] = []
    for each in own:
        if not any(
            each.source is not other.source
            and (
                each.source.text == other.source.text
                or each.source.path.rpartition(".")[0] == other.source.path.rpartition(".")[0] != ""
            )
            for other in kept
        ):
            kept.append(each)
    return kept
