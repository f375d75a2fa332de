"""The `oddsmith` command. Each subcommand imports what it needs when it runs, to start quickly."""

from __future__ import annotations

import errno
import gc
import io
import os
import stat
import sys
import warnings
from typing import Annotated

import typer

from .._core import __version__, printable
from . import casino, grading, maze, odds, spinner, tune

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    casino.casino,
    spinner.spinner,
    maze.maze,
    odds.solve,
    odds.simulate,
    tune.tune,
    grading.handout,
    grading.grade,
    grading.grade_class,
    grading.gradescope,
):
    app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"oddsmith {__version__}")
        raise typer.Exit


@app.callback()
def _oddsmith(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Games of chance to play, simulate, solve exactly and grade.

    Start with: oddsmith casino --odds
    """


def _print_problem(kind: str, message: object) -> None:
    lines = map(printable, str(message).split("\n"))
    print(f"{kind}:", "\n".join(lines), file=sys.stderr)


def _reader_has_gone(error: OSError) -> bool:
    """Whether the output is a pipe that was closed, as by `head`. Windows calls that EINVAL."""
    if sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None:
        return stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
    return isinstance(error, BrokenPipeError)


def main() -> None:
    """Runs the command. A user's mistake gets one message and exit status 2."""
    gc.freeze()  # The collector then skips all that was imported, which speeds up the exit.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    warnings.showwarning = lambda message, *_, **__: _print_problem("Warning", message)
    try:
        try:
            app(prog_name="oddsmith")
        finally:
            sys.stdout.flush()
    except OSError as error:
        if _reader_has_gone(error):
            # Python would complain again when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(0)
        _print_problem("Error", f"{error.filename}: {error.strerror}" if error.filename else error)
        sys.exit(2)
    except UnicodeEncodeError as error:
        advice = "set PYTHONUTF8=1, or a UTF-8 locale, and run again"
        _print_problem(
            "Error", f"this locale ({error.encoding}) cannot spell {error.object!r}; {advice}"
        )
        sys.exit(2)
    except (ValueError, TypeError, OverflowError, ImportError) as error:
        _print_problem("Error", error)
        sys.exit(2)
