"""The files that take marks and feedback back to Canvas and Moodle."""

from __future__ import annotations

import html
import json
from dataclasses import dataclass

from .._submission.unpacking import zipped
from .._words import plain
from .sheets import write_sheet

IMPORT_PLATFORMS = ("canvas", "moodle")
CANVAS_ZIP = "canvas-feedback.zip"
IMPORT_FILES = ["canvas.csv", "moodle.csv", CANVAS_ZIP]


@dataclass(frozen=True)
class Result:
    """A student who has a score, and an id on the platform."""

    name: str
    id: str
    score: float
    feedback: str


def canvas_sheet(results: list[Result], heading: str) -> bytes:
    rows = ([each.name, each.id, "", each.score] for each in results)
    return write_sheet([["Student", "ID", "Section", heading], *rows])


def moodle_sheet(results: list[Result]) -> bytes:
    """The offline grading worksheet. Moodle needs the column of dates, even if it is empty."""
    header = ["Identifier", "Full name", "Grade", "Last modified (grade)", "Feedback comments"]
    rows = ([f"Participant {r.id}", r.name, r.score, "", _as_html(r.feedback)] for r in results)
    return write_sheet([header, *rows])


def _as_html(feedback: str) -> str:
    """Moodle stores an imported comment as HTML."""
    lines = "<br>".join(html.escape(plain(line), quote=False) for line in feedback.splitlines())
    return f"<pre>{lines.encode('ascii', 'xmlcharrefreplace').decode()}</pre>"


def canvas_zip(feedback: dict[str, str]) -> bytes:
    """For "Re-Upload Submissions". `feedback` has each student's text by their `reply_name`.

    Canvas attaches each file to a comment, under the name of the student's own file. So the
    feedback on a zip is a zip, and that on a notebook is a notebook, or it would not open.
    """
    files = {}
    for name, text in feedback.items():
        if name.endswith(".zip"):
            files[name] = zipped({"feedback.txt": text.encode()})
        elif name.endswith(".ipynb"):
            cells = [{"cell_type": "raw", "metadata": {}, "source": text}]
            notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
            files[name] = json.dumps(notebook).encode()
        else:
            files[name] = text.encode()
    return zipped(files)
