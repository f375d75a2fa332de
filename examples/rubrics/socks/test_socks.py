import pytest


@pytest.mark.points(6)
def test_the_estimate(like_solution):
    like_solution(lambda code: code.run(stdin=[4, 3, 1000]).numbers[-1], times=250)


@pytest.mark.points(4)
def test_one_sock_of_each_never_matches(like_solution):
    like_solution(lambda code: code.run(stdin=[1, 1, 50]).numbers[-1], times=20)
