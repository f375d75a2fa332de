"""The teacher's commands. The work is `pytest_oddsmith`'s, imported only when one is run."""

import importlib.util
import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from .options import has_terminal

Rubric = Annotated[
    str,
    typer.Argument(
        metavar="ASSIGNMENT",
        help="casino, casino-original, spinner, maze, or your own folder or rubric.",
    ),
]
Seed = Annotated[
    int | None, typer.Option(metavar="N", help="Replay a grading; every report gives its seed.")
]
User = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Run students' code as this account (needs root)."),
]
NoSandbox = Annotated[
    bool,
    typer.Option("--no-sandbox", help="Let students' code use your files and the network."),
]


def handout(
    assignment: Rubric,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write it.")],
) -> None:
    """Write an assignment's statement, starter files, rubric and grader. Overwrites nothing."""
    from pytest_oddsmith._handouts import write_handout

    for path in write_handout(assignment, folder):
        print(path)
        if path.name.endswith(".observations.json"):
            notice = "has what your solution gave in the visible tests, and students can read it"
            print(f"note: {path.name} {notice}.", file=sys.stderr)


def grade(
    rubric: Rubric,
    submission: Annotated[
        Path,
        typer.Argument(
            metavar="SUBMISSION", help="A Python or Java file, notebook, folder or zip."
        ),
    ],
    seed: Seed = None,
    user: User = None,
    no_sandbox: NoSandbox = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print Gradescope's results.")] = False,
) -> None:
    """Grade one submission, and print its marks and feedback. Exits 0 whatever the score."""
    path = _find_rubric(rubric)
    from pytest_oddsmith import _runner
    from pytest_oddsmith._errors import LeftForTeacherError

    if not no_sandbox:
        _require_sandbox_or_consent()
    try:
        report = _runner.grade(path, submission, seed=seed, user=user, sandbox=not no_sandbox)
    except LeftForTeacherError as reason:
        raise ValueError(f"no score; this work is left for you to mark. {reason}") from None
    for notice in filter(None, [report.warning, *(f"note: {x}" for x in report.flags.values())]):
        print(notice, file=sys.stderr)
    print(json.dumps(report.for_gradescope(), indent=2) if as_json else report.table())


def grade_class(
    rubric: Rubric,
    download: Annotated[
        Path,
        typer.Argument(
            metavar="DOWNLOAD",
            help="A zip or folder from a learning platform, or with a file, folder or zip for "
            "each student.",
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The assignment's gradebook, a folder.")],
    platform: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="PLATFORM",
            help="canvas, moodle, blackboard, brightspace, schoology, teams, classroom or plain; "
            "by default, the files' names tell.",
        ),
    ] = None,
    assignment: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The assignment's name in Teams or Canvas."),
    ] = None,
    roster: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A CSV of the class, with names or ids."),
    ] = None,
    seed: Seed = None,
    user: User = None,
    no_sandbox: NoSandbox = False,
    jobs: Annotated[
        int | None,
        typer.Option(metavar="N", help="Students to grade at once; by default, one for each core."),
    ] = None,
) -> None:
    """Grade a whole class: grades.csv, a feedback file each, and the commonest faults.

    The gradebook only grows: a run grades the work that is new to it, and keeps every other mark.
    To correct a mark, add a row to its adjustments.csv and run again.
    """
    path = _find_rubric(rubric)
    from pytest_oddsmith._classroom import marking
    from pytest_oddsmith._words import plain
    from tqdm import tqdm

    from .._files.cells import read_class_list

    if not no_sandbox:
        _require_sandbox_or_consent()
    with tqdm(unit=" students", disable=None, leave=False) as bar:

        def on_progress(done: int, total: int) -> None:
            bar.total, bar.n = total, done
            bar.refresh()

        try:
            outcome = marking.grade_class(
                path,
                download,
                out,
                read_csv=read_class_list,
                platform=platform,
                assignment=assignment,
                roster=roster,
                seed=seed,
                user=user,
                sandbox=not no_sandbox,
                jobs=jobs,
                on_progress=on_progress,
                tell=lambda notice: bar.write(plain(notice), file=sys.stderr),
            )
        except KeyboardInterrupt:
            bar.close()
            print(f"Interrupted. {out} has what was finished; run again to go on.", file=sys.stderr)
            raise typer.Exit(130) from None

    print(outcome.summary)
    if outcome.problems:
        name, problem = min(outcome.problems.items())
        raise ValueError(
            f"{len(outcome.problems)} not graded, as grades.csv notes; mend the cause and "
            f"run again. For {plain(name, one_line=True)}: {problem}"
        )


def gradescope(
    rubric: Rubric,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The zip to write.")],
    wheel: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A Linux wheel of oddsmith, for students to import."),
    ] = None,
) -> None:
    """Write an autograder zip to upload to Gradescope."""
    path = _find_rubric(rubric)
    from pytest_oddsmith._classroom.gradescope import write_autograder

    write_autograder(path, out, wheel)
    print(out)


def _require_sandbox_or_consent() -> None:
    from pytest_oddsmith._submission.process import has_sandbox

    if has_sandbox():
        return
    danger = "this system cannot keep students' code from your files and the network"
    if not has_terminal():
        raise ValueError(f"{danger}; to run it all the same, give --no-sandbox")
    typer.confirm(f"{danger.capitalize()}. Run it all the same?", abort=True, err=True)


def _find_rubric(rubric: str) -> Path:
    if importlib.util.find_spec("pytest") is None:
        raise ImportError("grading needs pytest, which oddsmith[grade] brings: pip install pytest")
    from pytest_oddsmith._rubrics import find_rubric

    return find_rubric(rubric)
