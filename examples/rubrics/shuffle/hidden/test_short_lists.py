import pytest
from test_shuffle import shuffled


@pytest.mark.points(1)
def test_short_lists(submission):
    """One card, or none, is no trouble."""
    for cards in ([], [4]):
        after = shuffled(submission, cards)
        assert after == cards, f"shuffle({cards}) left {after}"
