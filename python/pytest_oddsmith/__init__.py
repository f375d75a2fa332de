"""Grade students' Python or Java with pytest, fairly, even where it is random.

A rubric is a pytest file whose tests carry `@pytest.mark.points(n)` and use the fixture
`like_solution` or `submission`. The student's code runs in a child process, and is judged by what
it is seen to do.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._distribution import assert_distribution
from ._errors import SubmissionError

if TYPE_CHECKING:
    from ._randomness import assert_random
    from ._submission.interface import Submission

__all__ = ["Submission", "SubmissionError", "assert_distribution", "assert_random"]


def __getattr__(name: str) -> object:
    # Every pytest run on the machine imports this package, and few of them grade anything.
    if name == "Submission":
        from ._submission.interface import Submission

        return Submission
    if name == "assert_random":
        from ._randomness import assert_random

        return assert_random
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
