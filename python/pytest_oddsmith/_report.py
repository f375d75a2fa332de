"""A student's marks, as a table and as Gradescope's JSON."""

from __future__ import annotations

import math
import textwrap
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Line:
    """One test of the rubric. It earns all of its points or none."""

    name: str
    points: float
    passed: bool
    feedback: str = ""
    hidden: bool = False

    @property
    def score(self) -> float:
        return self.points if self.passed else 0


@dataclass(frozen=True)
class Report:
    """`remarks` are for the student. `flags` are for the teacher: a sentence for each kind of thing
    that is worth a look. So is `warning`, on what the student's code was not kept from doing.
    """

    lines: list[Line]
    remarks: list[str] = field(default_factory=list)
    graded: str = ""
    seed: int | None = None
    seconds: float = 0
    flags: dict[str, str] = field(default_factory=dict)
    versions: str = ""
    warning: str = ""

    @property
    def score(self) -> float:
        return _total([line.score for line in self.lines])

    @property
    def max_score(self) -> float:
        return _total([line.points for line in self.lines])

    def notes(self) -> list[str]:
        notes = [f"Remark: {remark}" for remark in self.remarks]
        notes += [f"Versions: {self.versions}."] if self.versions else []
        return [*notes, f"Graded {self.graded} with seed {self.seed}."] if self.graded else notes

    def table(self) -> str:
        rows = []
        marks = [f"{line.score:g}/{line.points:g}" for line in self.lines]
        width = max(map(len, marks), default=0)
        previous = ""
        for line, mark in zip(self.lines, marks, strict=True):
            rows.append(f"{'pass' if line.passed else 'FAIL'}  {mark:>{width}}  {line.name}")
            if line.feedback:
                feedback = "The same." if line.feedback == previous else line.feedback
                rows.append(textwrap.indent(feedback, " " * (width + 10)))
            previous = line.feedback
        return "\n".join([*rows, "", *self.notes(), f"Score: {self.score:g}/{self.max_score:g}"])

    def for_gradescope(self) -> dict[str, Any]:
        return {
            "score": self.score,
            "output": "\n".join(self.notes()),
            "output_format": "text",
            "test_output_format": "text",
            "test_name_format": "text",
            "execution_time": math.ceil(self.seconds),
            "tests": [
                {
                    "name": line.name,
                    "score": line.score,
                    "max_score": line.points,
                    "status": "passed" if line.passed else "failed",
                    "output": line.feedback,
                    "visibility": "after_published" if line.hidden else "visible",
                }
                for line in self.lines
            ],
        }


def _total(points: list[float]) -> float:
    return round(sum(points), 9)
