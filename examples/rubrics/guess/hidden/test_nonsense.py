import pytest
from test_guess import play


@pytest.mark.points(1)
def test_nonsense(submission):
    """A line that is no number gets another question."""
    play(submission, first=["ten"])
