"""One run over a class: grading, in parallel, whoever's work is new to the gradebook."""

from __future__ import annotations

import contextlib
import os
import queue
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from .._errors import LeftForTeacherError, SetupError, SolutionError, SubmissionError
from .._report import Report
from .._rubrics import SOLUTION, assignment_of, files_of, solution_files
from .._runner import Runner, blank_report, observe_solution
from .._submission.sources import has_code
from .._submission.unpacking import write_files
from .._submission.workspace import check_user
from .._words import count, plain
from .adjustments import ADJUSTMENTS
from .class_list import NOTHING, enrol
from .downloads import Student, open_download
from .folder import LEDGER, Folder, digest, read_ledger
from .gradebook import GRADES, NOT_REACHED, Gradebook
from .platforms import PLATFORMS, check_platform
from .records import Basis, Hold, Ledger, Mark, Record
from .roster import read_roster
from .sheets import CsvReader
from .takeover import take_over

_PACKAGE = Path(__file__).parent.parent


@dataclass(frozen=True)
class Outcome:
    summary: str
    #: For each student of the download who should have got a mark and did not, the reason.
    problems: dict[str, str]


def grade_class(
    rubric: Path,
    download: Path,
    out: Path,
    *,
    read_csv: CsvReader,
    platform: str | None = None,
    assignment: str | None = None,
    roster: Path | None = None,
    seed: int | None = None,
    user: str | None = None,
    sandbox: bool = True,
    jobs: int | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
    tell: Callable[[str], None] = lambda notice: None,
) -> Outcome:
    """Add the download to the gradebook in `out`. `tell` hears what a teacher must not miss."""
    if jobs is not None and jobs < 1:
        raise SetupError(f"jobs must be at least 1, not {jobs}")
    if download.is_dir() and out.resolve().is_relative_to(download.resolve()):
        raise SetupError(f"{out} lies in the download, where it would be taken for a student")
    platform = platform and check_platform(platform)
    stored = read_ledger(out) or Ledger()
    if platform == "classroom" and not (roster or stored.roster.people):
        raise SetupError("only a roster can say whose Google Classroom's files are; give --roster")
    # An empty ledger that says which assignment this run is for.
    current = Ledger(assignment_of(rubric), assignment or "", digest(os.fsencode(rubric)))
    is_same_rubric = stored.rubric_path_digest == current.rubric_path_digest
    title = current.title or (stored.title if is_same_rubric else "")
    names = {each.name for each in [*(r.person for r in stored.records), *stored.roster.people]}
    with contextlib.ExitStack() as stack:
        students = stack.enter_context(open_download(download, platform, names, title))
        current.title = students[0].assignment or title
        known = [*(r.person for r in stored.records), *(student.person for student in students)]
        new_roster = None if roster is None else read_roster(roster, read_csv, known)
        check_user(user, sandbox=sandbox)
        marker = _Marker(rubric, seed, user=user, sandbox=sandbox, private=[download, out])
        stack.callback(marker.close)
        if marker.blank.warning:
            tell(marker.blank.warning)

        folder = Folder(out, tell)
        stack.enter_context(folder.locked())
        current.lines = [line.name for line in marker.blank.lines]
        ledger = _open_ledger(folder, current, read_csv)
        ledger.roster = ledger.roster if new_roster is None else new_roster
        if platform is None and _may_be_several(students, ledger):
            tell(
                f"All the files were read as those of one Canvas student, {students[0].name}. If "
                "they are several students', give --from plain and another --out."
            )
        records, strays = enrol(ledger, students, platform)
        book = Gradebook(ledger, marker.blank.max_score, marker.basis.rubric)
        if folder.has_adjustments(ledger):
            book.adjust(out / ADJUSTMENTS, read_csv)
        book.tie_scores_to_work()
        new = {r: student for r, student in records.items() if marker.admit(r, student)}

        def save() -> None:
            book.tie_scores_to_work()
            folder.publish(ledger, book.files())

        if new:
            marker.observe_solution()
        _mark_all(new, marker, jobs, save, on_progress)

    fallback = "classroom" if strays else platform or "plain"
    source = next((s.platform for s in students if s.platform != "plain"), fallback)
    summary = [
        f"The download {'has' if source == 'plain' else 'is from'} {PLATFORMS[source].title}. "
        f"Of its {count(len(records), 'student')}, {len(new):,} had to be graded.",
        book.summary(),
    ]
    if strays:
        summary.append("\nNot graded, as no one student's name is in theirs; rename them:")
        summary += [f"  {plain(name, one_line=True)}" for name in strays]
    ungraded = (m for m in book.members if m.record.pending_reason and m.record in records)
    return Outcome(
        "\n".join([*summary, f"\nGrades and feedback are in {out}"]),
        {member.label: member.record.pending_reason for member in ungraded},
    )


def _may_be_several(students: list[Student], ledger: Ledger) -> bool:
    """Whether what looks like one Canvas student's files may be a plain class, as hw_3_1001_bob.py
    and hw_3_1002_cat.py may. The names cannot tell, so the teacher is told."""
    is_known = any(record.platform == "canvas" for record in ledger.records)
    first, *others = students
    return first.platform == "canvas" and len(first.files) > 1 and not (others or is_known)


def _open_ledger(folder: Folder, current: Ledger, read_csv: CsvReader) -> Ledger:
    """The ledger for the `current` assignment. Another assignment's gradebook is backed up and
    replaced. One without a ledger is backed up, and its marks are read back from grades.csv."""
    ledger, contents = read_ledger(folder.path), folder.contents()
    was_missing = ledger is None
    if ledger is None:
        ledger = take_over(folder.path, read_csv) if GRADES in contents else current
    if not ledger.is_for(current):
        other = f" ({plain(ledger.assignment)})" if ledger.assignment else ""
        folder.tell(
            f"{folder.path} held another assignment's gradebook{other}, which is now in "
            f"{folder.back_up(contents)}."
        )
        ledger = Ledger()
        folder.claim(ledger, contents)
    elif was_missing and (GRADES in contents or LEDGER in contents):
        marks = count(sum(record.mark is not None for record in ledger.records), "mark")
        backup = folder.back_up(contents)
        folder.tell(f"Took over {marks} from {folder.path}. Its files as they were: {backup}.")
        folder.claim(ledger, [name for name in contents if name != ADJUSTMENTS])
    ledger.assignment, ledger.lines = current.assignment, current.lines
    ledger.rubric_path_digest = current.rubric_path_digest
    ledger.title = current.title or ledger.title
    return ledger


def _mark_all(
    new: dict[Record, Student],
    marker: _Marker,
    jobs: int | None,
    save: Callable[[], None],
    on_progress: Callable[[int, int], None],
) -> None:
    """Save about once a second, or more seldom where saving would slow the grading."""
    pool = ThreadPoolExecutor(jobs or _cores())
    next_save, has_unsaved = 0.0, True
    try:
        pending = {pool.submit(marker.mark, student): record for record, student in new.items()}
        while pending:
            on_progress(len(new) - len(pending), len(new))
            if has_unsaved and (began := time.monotonic()) >= next_save:
                # A file may be open in Excel. Only the last save reports that.
                with contextlib.suppress(PermissionError):
                    save()
                    has_unsaved = False
                next_save = began + min(10, max(1, 50 * (time.monotonic() - began)))
            for future in wait(pending, 0.5, FIRST_COMPLETED).done:
                pending.pop(future).enter(future.result())
                has_unsaved = True
    finally:
        marker.cancelled.set()
        pool.shutdown(wait=False, cancel_futures=True)
        try:
            save()
        except PermissionError as error:
            raise SetupError(
                f"{error.filename} cannot be written; if it is open in another program, close it. "
                "Then run again, which grades nobody twice"
            ) from None
        finally:
            pool.shutdown()


def _cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def _digest_of(files: dict[str, bytes]) -> str:
    return digest(ascii(sorted((name, digest(data)) for name, data in files.items())).encode())


class _Marker:
    """Marks one student at a time, on any thread."""

    def __init__(self, rubric: Path, seed: int | None, **options: Any) -> None:
        self._rubric, self._seed, self._options = rubric, seed, options
        self.blank = blank_report(rubric, **options)
        code = [path for path in _PACKAGE.rglob("*") if path.suffix in (".py", ".java")]
        grader = {path.relative_to(_PACKAGE).as_posix(): path.read_bytes() for path in code}
        grader["settings"] = ascii(
            (
                sys.version_info[:2],
                os.path.realpath(shutil.which("javac") or "/"),
                options["user"],
                options["sandbox"],
            )
        ).encode()
        texts = {name: path.read_bytes() for name, path in files_of(rubric).items()}
        texts |= {f"{SOLUTION}/{name}": data for name, data in solution_files(rubric).items()}
        self._home = tempfile.TemporaryDirectory(prefix="oddsmith-")
        self._observations = Path(self._home.name, "observations.json")
        self.basis = Basis("", _digest_of(texts), _digest_of(grader))
        self.cancelled = threading.Event()
        self._reading = threading.Lock()
        self._idle: queue.SimpleQueue[Runner] = queue.SimpleQueue()

    def observe_solution(self) -> None:
        observe_solution(self._rubric, self._observations, **self._options)

    def admit(self, record: Record, student: Student) -> bool:
        """Bring the record up to date with the download, and say whether it needs grading."""
        if student.attempt_order and student.attempt_order < record.attempt_order:
            record.note("the download had an earlier attempt than this one, which was passed over")
            return False
        files: dict[str, bytes] = {}
        notes: list[str] = []
        try:
            files, notes = student.read()
            work_digest = _digest_of(files) if files else ""
        except SubmissionError as error:
            work_digest = digest(ascii(error).encode())
        except SetupError as error:
            record.pending_reason = plain(str(error))
            return False
        is_code = has_code(files)
        if files and not is_code and record.mark and record.mark.score:
            record.note("the latest work has no code, so the mark is for the work before it")
            return False
        # Work from outside the platform, as by email, counts until the platform has newer work.
        if student.platform != record.platform:
            record.has_outside_work = True
        elif record.has_outside_work and work_digest == record.platform_digest:
            record.note("the mark is for work from outside the download, which has nothing newer")
            return False
        else:
            record.late = student.late
            record.attempt_order = student.attempt_order if is_code else []
            record.platform_digest, record.has_outside_work = work_digest, False
        record.notes, record.pending_reason = student.notes + notes, ""
        basis, mark = replace(self.basis, work=work_digest), record.mark
        # Neither a hold nor a mark is made again while its basis is the same.
        if record.hold_basis == basis:
            return False
        record.hold_reason = student.hold_reason or ("" if work_digest else _no_files(student))
        record.hold_basis = None
        is_mark_current = mark and mark.basis == basis and self._seed in (None, mark.seed)
        if not (record.hold_reason or is_mark_current):
            record.pending_reason = NOT_REACHED
        return bool(record.pending_reason)

    def mark(self, student: Student) -> Mark | Hold | str:
        """The mark, or why there is none. Nothing about one student stops the others."""
        work_digest = ""
        try:
            with self._reading:
                files, _ = student.read()
            work_digest = _digest_of(files)
            report = self._grade(files)
        except SubmissionError as error:
            work_digest, reason = work_digest or digest(ascii(error).encode()), plain(str(error))
            lines = [replace(line, feedback=reason) for line in self.blank.lines]
            report = Report(
                lines, seed=self._seed, flags={"refused": f"no code could be read. {reason}"}
            )
        except SolutionError:  # it stops the run, and its message is for no student's feedback
            raise
        except LeftForTeacherError as why:
            return Hold(f"left for the teacher: {why}", replace(self.basis, work=work_digest))
        except SetupError as error:
            return plain(str(error))
        except OSError as error:
            # Its file is a scratch copy, whose name would tell nobody anything.
            return f"the folder {tempfile.gettempdir()} cannot be used: {error.strerror or error}"
        return Mark.of(report, replace(self.basis, work=work_digest))

    def _grade(self, files: dict[str, bytes]) -> Report:
        try:
            runner = self._idle.get_nowait()
        except queue.Empty:
            runner = Runner()
        try:
            with tempfile.TemporaryDirectory(prefix="oddsmith-") as folder:
                write_files(files, Path(folder))
                return runner.grade(
                    self._rubric,
                    Path(folder),
                    seed=self._seed,
                    observations=self._observations,
                    cancelled=self.cancelled,
                    **self._options,
                )
        finally:
            self._idle.put(runner)

    def close(self) -> None:
        self._home.cleanup()
        while not self._idle.empty():
            self._idle.get().close()


def _no_files(student: Student) -> str:
    return f"the text box has no code: see {student.text_box.path}" if student.text_box else NOTHING
