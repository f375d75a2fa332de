import pytest
from games import oddsmith
from oddsmith import GameSpinner, solve


def run(*arguments):
    return oddsmith("spinner", *arguments)


def test_ten_spins_are_printed_with_their_runs():
    lines = [f"Spin {number}: 1\nCurrent Run Length: {number}\n\n" for number in range(1, 11)]
    assert run("1").stdout == "".join(lines)


def test_a_seed_replays_the_spins_and_the_odds_follow():
    first, second = GameSpinner(10**9, seed=7).spins(2)
    assert run("1e9", "--spins", "2", "--seed", "7", "--odds").stdout == (
        f"Spin 1: {first}\nCurrent Run Length: 1\n\nSpin 2: {second}\nCurrent Run Length: 1\n\n"
        f"{solve(GameSpinner(10**9), spins=2)}\n"
    )


@pytest.mark.parametrize("arguments", [["0"], ["many"], ["4", "--spins", "0"], []])
def test_a_mistake_gets_a_message_and_no_traceback(arguments):
    result = run(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr
    assert "Traceback" not in result.stderr
