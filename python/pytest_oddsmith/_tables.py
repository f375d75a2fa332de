"""The score table at the end of a pytest run, in one process or gathered from xdist's workers."""

from __future__ import annotations

import dataclasses
import pickle
from collections.abc import Generator
from typing import Any

import pytest

from ._errors import SetupError
from ._report import Report


class Table:
    """Gathers what each `Scoring` has to say. Each knows every line, and has run only some."""

    def __init__(self) -> None:
        self._report: Report | None = None
        self._problem: SetupError | None = None

    def add(self, part: bytes) -> None:
        new, ran, problem = pickle.loads(part)
        self._problem = self._problem or problem
        if not ran:
            return
        old = self._report or new
        self._report = dataclasses.replace(
            old,
            lines=[(new if n in ran else old).lines[n] for n in range(len(old.lines))],
            remarks=list(dict.fromkeys([*old.remarks, *new.remarks])),
            graded=old.graded or new.graded,
            versions=max(old.versions, new.versions, key=len),
            warning=max(old.warning, new.warning, key=len),
        )

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: Any) -> Generator[None, None, None]:
        yield  # the table goes below pytest's own summary
        if self._problem:
            terminalreporter.line(f"No score: {self._problem}")
        elif self._report:
            terminalreporter.section("score")
            if self._report.warning:
                terminalreporter.line(self._report.warning)
            terminalreporter.line(self._report.table())


def table_of(config: pytest.Config) -> Table:
    table: Table | None = config.pluginmanager.get_plugin("oddsmith-table")
    if table is None:
        config.pluginmanager.register(table := Table(), "oddsmith-table")
    return table
