import pytest


@pytest.mark.points(3)
def test_a_share_of_nothing(like_solution):
    like_solution(lambda code: code.call("share", 1, 0), times=12)
