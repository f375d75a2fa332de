import pytest
from urn_facts import COLOURS, SHARES

pytestmark = pytest.mark.oddsmith(files=["colours.txt"])


@pytest.mark.points(4)
def test_two_draws(like_solution):
    like_solution(lambda code: [code.call("draw"), code.call("draw")], times=300)


@pytest.mark.points(2)
def test_shares(like_solution):
    for part, whole in SHARES:
        like_solution(lambda code: code.call("share", part, whole), times=12)


@pytest.mark.points(1)
def test_colours(submission):
    assert submission.get("COLOURS") == COLOURS
