"""The pytest plugin. It does nothing until a collected test uses its `submission` fixture."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from ._like_solution import LikeSolution
    from ._runner import Job
    from ._scoring import Scoring
    from ._submission.interface import Submission

JOB: pytest.StashKey[Job] = pytest.StashKey()
SCORING: pytest.StashKey[Scoring] = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("oddsmith", "grading with oddsmith")
    group.addoption("--oddsmith-seed", metavar="N", type=int, help="replay a grading")
    group.addoption("--oddsmith-user", metavar="NAME", help="run the student's code as this user")
    group.addoption(
        "--oddsmith-no-sandbox", action="store_true", help="do not confine the student's code"
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "points(n, hidden=False): what this line of a rubric is worth"
    )
    config.addinivalue_line(
        "markers",
        "oddsmith(allow=(), seconds=5, megabytes=512, sandbox=True, files=()): the names that a "
        "student may import from oddsmith, or 'all', the limits on their code, and the files that "
        "are put beside it",
    )


@pytest.fixture
def _oddsmith_submission(request: pytest.FixtureRequest) -> Submission:
    return request.config.stash[SCORING].begin_test(request.node)


@pytest.fixture
def submission(_oddsmith_submission: Submission) -> Submission:
    """The student's code, in a child process: see `help(pytest_oddsmith.Submission)`."""
    return _oddsmith_submission


@pytest.fixture
def like_solution(request: pytest.FixtureRequest, _oddsmith_submission: Submission) -> LikeSolution:
    """`like_solution(observe, *, what="", times=None)` compares the student with the solution.

    `observe` is given each of them many times, as a freshly loaded `Submission`, and returns what
    to look at. The test fails unless the two sets of results could come from one distribution.
    """
    return request.config.stash[SCORING].like_solution(request.node)


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node: Any) -> None:
    """Under `pytest -n`, a worker has finished."""
    if part := getattr(node, "workeroutput", {}).get("oddsmith"):
        from ._tables import table_of

        table_of(node.config).add(part)


def pytest_collection_finish(session: pytest.Session) -> None:
    # Another project may have its own `submission` and `points`, but not the private fixture.
    rubrics = {
        item.path
        for item in session.items
        if "_oddsmith_submission" in getattr(item, "fixturenames", ())
    }
    if rubrics:
        from ._scoring import Scoring

        scoring = Scoring(session.config, [item for item in session.items if item.path in rubrics])
        session.config.stash[SCORING] = scoring
        session.config.pluginmanager.register(scoring)
