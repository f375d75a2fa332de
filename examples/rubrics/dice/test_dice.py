import pytest


@pytest.mark.points(6)
def test_the_total(like_solution):
    like_solution(lambda code: code.new("Dice", 2, 6).roll(), times=1000)


@pytest.mark.points(3)
def test_the_best_of_three_rolls(like_solution):
    like_solution(lambda code: code.new("Dice", 1, 6).repeat(["roll", "best"], 3)[-1][1], times=300)


@pytest.mark.points(1)
def test_a_cup_of_no_dice(like_solution):
    like_solution(lambda code: code.new("Dice", 0, 6).best(), times=20)
