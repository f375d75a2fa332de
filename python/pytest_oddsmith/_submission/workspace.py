"""One submission for the length of a pytest run: its scratch folder and its child process."""

from __future__ import annotations

import contextlib
import copy
import math
import random
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .._errors import SetupError, SubmissionError
from .._wheel import STANDS_ALONE
from .._words import listing
from .child import Child
from .clock import Clock
from .java import JavaProject
from .notes import Notes
from .process import Scratch
from .project import Address, Project
from .python import PythonProject
from .scripted_input import ScriptedInput
from .sources import Source, find_sources
from .teacher_files import TeacherFiles
from .unpacking import read_submission

DEFAULT_SECONDS = 5
START_SECONDS = 60
TEST_LIMIT_FACTOR = 6  # a whole test may take as long as this many requests to the host
# Passing a request to the host is the grader's work, so this much of each is not charged.
FREE_SECONDS, FREE_REQUESTS = 0.002, 50_000
MOST_SKIPPED = 3
_MOST_LISTED = 8


@dataclass(frozen=True)
class Settings:
    """The arguments of `pytest.mark.oddsmith`."""

    allow: Any = ()
    seconds: float | None = None
    megabytes: int = 512
    sandbox: bool = True
    files: Sequence[str] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        names = isinstance(self.allow, list | tuple) and all(type(n) is str for n in self.allow)
        if not names and self.allow != "all":
            raise SetupError(f'allow must be a list of names or "all", not {self.allow!r}')
        if self.seconds is not None and not 0 < self.seconds <= 3600:
            raise SetupError(f"seconds must be above 0 and at most 3600, not {self.seconds}")
        if not isinstance(self.megabytes, int) or self.megabytes < 256:
            raise SetupError(f"megabytes must be a whole number from 256, not {self.megabytes}")
        if not isinstance(self.sandbox, bool):
            raise SetupError(f"sandbox must be True or False, not {self.sandbox!r}")


class Workspace:
    """Starts the child when it is needed, and again after whatever ended it."""

    def __init__(
        self,
        path: Path,
        assignment: str,
        user: str | None,
        *,
        handout: bool,
        cache: Path | None = None,
        private: Sequence[Path] = (),
        sandbox: bool = True,
        teacher_files: TeacherFiles | None = None,
    ) -> None:
        self._teacher_files = teacher_files or TeacherFiles()
        self.notes = Notes()
        self.sources: list[Source] = []
        self.generation = 0  # objects of an earlier generation are gone
        self.timed_out = False  # in this test
        self.seconds_loading = 0.0  # in this test, on top levels that have run before
        self._is_asking = False
        self._assignment, self._cache = assignment, cache
        self._scratch = Scratch(user, [path.absolute().parent, path, *private], sandbox=sandbox)
        self._project: Project | None = None
        self.clock = Clock()
        self._child: Child | None = None
        self._is_fresh = False
        self._has_started = False
        self._settings = Settings()
        self._seeds = random.Random()
        self._request_limit = self._test_limit = 0.0
        self._deadline = self._latest_request = 0.0
        self._requests = 0
        self._step: Any = None
        self._skipped: list[Any] = []
        self._loaded: set[Address] = set()
        self._is_silent: dict[Address, bool] = {}  # whether its latest loading had nothing to tell
        self._must_tidy = False
        self._addresses: dict[tuple[str, int | None], Address] = {}
        self._programs: dict[str | None, str] = {}
        self._missing_classes: list[str] = []
        self._has_found_a_name = False
        self._refusal = ""
        try:
            self._read(path, handout)
        except BaseException:
            self.close()
            raise

    def _read(self, path: Path, handout: bool) -> None:
        has_files = False
        try:
            self._files = self._teacher_files.removed_from(read_submission(path, deep=not handout))
            has_files = True
            self.sources = find_sources(self._files, self._assignment, self.notes, handout=handout)
            self._lay_out()
        except SubmissionError as error:
            self._refusal = str(error)
            self.notes.flag("no_code" if has_files and not self.sources else "refused", str(error))

    def _lay_out(self) -> None:
        kind = JavaProject if self.language == "java" else PythonProject
        files, sources = self._teacher_files.added_to(self._files, self.sources)
        self._project = kind(sources, files, self._assignment, self._scratch, self._cache)
        self._project.take_notes(self.notes)

    @property
    def language(self) -> str:
        return self.sources[0].language if self.sources else "python"

    @property
    def version(self) -> str:
        """Of the JDK, if one was used."""
        return self._project.version if self._project else ""

    @property
    def graded(self) -> str:
        """The files of code. Of many, those that the rubric used come first."""
        paths = [source.path for source in self.sources]
        if self._project and len(paths) > _MOST_LISTED:
            owners = [*(each.owner for each in self._addresses.values()), *self._programs.values()]
            used = [self._project.paths.get(owner) for owner in owners]
            paths.sort(key=lambda path: path not in used)
        return listing(paths, _MOST_LISTED)

    def reason_to_leave(self) -> str:
        """Why the lines that were lost may not be the student's doing, or nothing."""
        if self._project is None:
            return ""
        if self._missing_classes and self._project.classes() and not self._has_found_a_name:
            return (
                f"The rubric wants {listing(self._missing_classes)}, and the classes that were "
                f"handed in are {listing(self._project.classes())}."
            )
        return self._project.needs_newer_jdk()

    def begin_test(self, settings: Settings, seed: str) -> None:
        if self._child and settings != self._settings:
            self._child.stop()
        self._settings = settings
        self._scratch.sandbox = settings.sandbox
        self._seeds.seed(seed)
        self._latest_request, self._requests = self.clock.read(), 0
        self._request_limit = settings.seconds or DEFAULT_SECONDS
        self._test_limit = TEST_LIMIT_FACTOR * self._request_limit
        self._deadline = self._latest_request + self._test_limit
        self._before_test = copy.deepcopy((self.notes, self._skipped))
        self.timed_out, self.seconds_loading = False, 0
        self.forget()

    def allow_more_time(self, for_a_request: float, more_for_the_test: float) -> None:
        """For the rest of this test. A limit on requests that the rubric has set stands."""
        if self._settings.seconds is None:
            self._request_limit = max(self._request_limit, math.ceil(for_a_request))
        self._test_limit += more_for_the_test
        self._deadline += more_for_the_test

    def undo_test(self) -> None:
        """Drop what was concluded in this test, which is to be tried again."""
        self.notes, self._skipped = self._before_test
        self._addresses, self._programs = {}, {}  # whose remarks have gone with the notes

    def forget(self, *, files_too: bool = False) -> None:
        """Have the code loaded anew before it is next used, and perhaps its new files deleted."""
        self._must_tidy |= files_too
        self.generation += 1
        self._is_fresh = False
        self._loaded.clear()

    def programs(self) -> list[str]:
        return [each.owner for each in self._project.programs()] if self._project else []

    def program(self, name: str | None) -> str:
        """The owner of the program that is meant."""
        if name not in self._programs:
            owner = self._laid_out().program(name, self.notes)
            if not owner:
                self._laid_out().check_compiled("main", is_missing=True)
            self._programs[name] = owner
        return self._programs[name]

    def load(self, name: str, arguments: int | None = None, *, is_class: bool = False) -> Address:
        """Run the top level of the file that defines `name`; with no name, of all with a class."""
        project = self._laid_out()
        if (name, arguments) not in self._addresses:
            address = project.locate(name, arguments, self.notes) if name else Address("")
            self._addresses[name, arguments] = address
        address = self._addresses[name, arguments]
        is_running = self._child is not None and self._child.alive
        # What has loaded in silence before needs no request of its own: the host loads on demand.
        if address in self._loaded or (is_running and self._is_silent.get(address)):
            return address
        head = address.name.partition(".")[0]
        project.check_compiled(head, is_missing=False)
        began = self.clock.read()
        reply, printed = self._run_top_level(address)
        if "error" not in reply:
            if address in self._is_silent and is_running:
                self.seconds_loading += self.clock.read() - began
            self._is_silent[address] = not (printed or self._skipped or reply.get("eventful"))
            self._has_found_a_name |= bool(name)
            self._loaded.add(address)
            return address
        if head in project.classes():
            self._has_found_a_name = True
        elif reply.get("missing") and (is_class or (head != address.name and head[0].isupper())):
            self._missing_classes.append(head)
        project.check_compiled(head, is_missing=True)
        hint = project.hint(head) if reply.get("missing") else ""
        first_line, newline, causes = str(reply["error"]).partition("\n")
        raise SubmissionError(f"{first_line} {hint}".rstrip() + newline + causes)

    def _run_top_level(self, address: Address) -> tuple[dict[str, Any], str]:
        """The host reports each statement as it begins. One that hangs or kills the host is
        skipped from then on, so that no demo can cost a student the classes around it.
        """
        while True:
            self._step = None
            try:
                return self._exchange({"do": "load", **address._asdict(), "skip": self._skipped})
            except SubmissionError as error:
                if not isinstance(self._step, str) or len(self._skipped) > MOST_SKIPPED:
                    raise self._about("Your code", error) from None
                self.notes.remark(f"Skipped the statement at {self._step}, which {error}")
                self._skipped.append(self._step)
                if len(self._skipped) == MOST_SKIPPED:
                    self._skipped.append("all but definitions")
                self._deadline += self._request_limit

    def require_code(self) -> None:
        """Raise `SubmissionError` if nothing was handed in that can be run."""
        self._laid_out().check_compiled("", is_missing=False)

    def _laid_out(self) -> Project:
        if self._project is None:
            raise SubmissionError(self._refusal)
        return self._project

    def ask(
        self, request: dict[str, Any], subject: str, script: ScriptedInput | None = None
    ) -> tuple[dict[str, Any], str]:
        """The host's reply, and what was printed. `subject` opens the message about a limit."""
        try:
            return self._exchange(request | {"typing": bool(script)}, script)
        except SubmissionError as error:
            raise self._about(subject, error) from None

    def _about(self, subject: str, error: SubmissionError) -> SubmissionError:
        error.args = (f"{subject} {error}",)
        return error

    def _exchange(
        self, request: dict[str, Any], script: ScriptedInput | None = None
    ) -> tuple[dict[str, Any], str]:
        if self._is_asking:
            raise SetupError("a function that answers a prompt cannot call the student's code")
        self._is_asking = True
        try:
            self._count_request()
            if not (self._child and self._child.alive):
                self._child = self._start()
            if not self._is_fresh:
                request = request | {"reset": self._seeds.getrandbits(48), "tidy": self._must_tidy}
                self._is_fresh, self._must_tidy = True, False
            reply, printed = self._child.ask(request, self._request_limit, self._on_step, script)
        except BaseException as error:
            self.timed_out |= isinstance(error, SubmissionError) and error.timed_out
            self.forget()
            raise
        finally:
            self._is_asking = False
        if isinstance(notes := reply.get("notes"), list):
            self._take_notes(notes)
        return reply, printed

    def _take_notes(self, notes: list[Any]) -> None:
        for note in notes:
            match note:
                case ["remark", str(text)]:
                    self.notes.remark(text)
                case ["not_compiled", str(text)]:
                    self.notes.flag("not_compiled", text)
                case ["absent", "oddsmith"] if STANDS_ALONE:
                    raise SetupError(
                        "your code imports oddsmith, and this computer has only its grader, so "
                        "there is no score. Ask your teacher for a wheel of oddsmith and install "
                        "it, or do without it"
                    )
                case ["absent", str(name)]:
                    text = f"It imports {name}, which is neither handed in nor installed."
                    self.notes.flag("not_installed", text)

    def _on_step(self, step: Any) -> None:
        self._step = None
        self._check_time(self.clock.read())
        self._step = step

    def _count_request(self) -> None:
        now = self.clock.read()
        if self._requests < FREE_REQUESTS:
            self._deadline += min(now - self._latest_request, FREE_SECONDS)
        self._latest_request, self._requests = now, self._requests + 1
        self._check_time(now)

    def _check_time(self, now: float) -> None:
        if now > self._deadline:
            limit = round(self._test_limit, 1)
            message = f"is too slow: this test passed its time limit of {limit:g} s"
            raise SubmissionError(message, timed_out=True)

    def _start(self) -> Child:
        """Start again in a new folder if the code has filled or wrecked its own."""
        began, child = self.clock.read(), None
        if self._has_started and not self._scratch.breach:
            with contextlib.suppress(SubmissionError):
                child = self._greet()
        if child is None:
            if self._has_started:
                self._scratch.renew()
                self._lay_out()
            try:
                child = self._greet()
            except SubmissionError as error:
                raise self._scratch.cannot_run(self._command()[0], f"it {error}") from None
        if self._project and not self._has_started:
            self._project.on_first_start()
        self._has_started = True
        self._is_silent.clear()
        self._is_fresh = False
        self._deadline += self.clock.read() - began
        return child

    def _command(self) -> list[str]:
        return self._laid_out().command(self._settings.megabytes)

    def _greet(self) -> Child:
        hello = {"do": "hello", "allow": self._settings.allow, **self._laid_out().greeting}
        child = Child(self._scratch, self._command(), self._settings.megabytes, self.clock)
        child.ask(hello, START_SECONDS, self._on_step)
        return child

    def close(self) -> None:
        if self._child:
            self._child.stop()
        self._scratch.close()


def check_user(user: str | None, *, sandbox: bool = True) -> None:
    """Raise `SetupError` unless students' Python can run as this account."""
    if user is not None:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "probe.py").write_text("def probe(): pass")
            with contextlib.closing(Workspace(Path(folder), "", user, handout=False)) as workspace:
                workspace.begin_test(Settings(sandbox=sandbox), "")
                workspace.load("probe")
