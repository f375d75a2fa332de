"""`oddsmith casino` in a pseudo-terminal."""

import re

import pytest
from games import oddsmith
from oddsmith import SMC, Casino
from oddsmith._cli.keys import ENTER, LEAVE
from terminal import Terminal

pytestmark = pytest.mark.slow

RIGHT = "\x1b[C"
SCRIPT = """
from oddsmith import *

def sure(name, pays, cost):
    return SlotMachine([["Bar"]] * 2, rules=[Rule(pays, alike=2)], cost=cost, name=name)

three = Casino([sure("Loser", 0, 1), sure("Winner", 5, 2), sure("Dear", 0, 9)], tokens=4, goal=9)
free = VideoSlot(
    [["S"], ["K"], ["K"]], rows=1, cost=1, scoring=Ways(), pays={"A": {3: 10}},
    scatter=Scatter("S", awards={1: 3}), free_spins=FreeSpins(reels=[["A"]] * 3),
)

class Broken(SlotMachine):
    reels = [["Bar"]]
    def payout(self, symbols):
        return 1 // 0
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "mine.py").write_text(SCRIPT)
    return tmp_path


def test_a_whole_visit_on_the_keys(folder):
    with Terminal("casino", "mine.py:three", "--play", cwd=folder) as terminal:
        screen = terminal.press("")
        assert screen.startswith(ENTER)
        assert any("1 Loser" in line and "3 Dear" in line for line in screen.splitlines())
        assert "Dear costs 9" in terminal.press("3")
        assert "Reserve: 3   Goal: 9   Attempts: 1" in terminal.press("1")
        screen = terminal.press("2")
        assert "at #2 Winner paid 5 - Output: (Bar, Bar) - Current player's reserve: 6" in screen
        assert "| Bar|Bar " in screen
        assert "Reserve: 4 " in terminal.press("r")
        terminal.press(RIGHT)
        assert "Reserve: 7 " in terminal.press("\r")
        assert "Reached the goal after 2 attempts, with 10 tokens." in terminal.press("2")
        assert "Reserve: 10 " in terminal.press("1")
        printed = terminal.press("q", until="10 tokens.").split(LEAVE)[1]
        assert "Total tokens used: 4\r\nReached the goal" in printed
        assert terminal.game.wait(30) == 0
        assert terminal.modes() == terminal.first_modes


def test_a_letter_plays_the_machine_of_that_name():
    with Terminal("casino", "--play") as terminal:
        terminal.press("")
        assert "SMB: " in terminal.press("b")
        assert "SMC: " in terminal.press("C")


def test_random_picks_play_the_seeds_visit_and_show_the_exact_chance():
    visit = Casino().visit(7)
    with Terminal("casino", "--play", "--seed", "7") as terminal:
        assert "4.152e-13" in terminal.press("")
        screens = [terminal.press(" ") for _ in range(visit.attempts)]
        assert all(screen.count("\n") < 24 and "Reserve: " in screen for screen in screens)
        edges = {line for screen in screens for line in screen.splitlines() if "+-" in line}
        assert all(len(re.findall("SM[ABC]", line)) in (0, 3) for line in edges)
        keys = {screen[: screen.index("Space: ")].count("\n") for screen in screens[:-1]}
        assert len(keys) == 1  # Nothing jumps about.
        printed = terminal.press("q", until=" tokens.").split(LEAVE)[1]
        assert printed.splitlines()[:-1] == str(visit).splitlines()


def test_free_spins_are_shown_one_by_one_before_their_line(folder):
    with Terminal("casino", "mine.py:free", "--play", cwd=folder) as terminal:
        terminal.press("")
        assert "Reserve: 49 " in terminal.press("1")
        screen = terminal.press("1")
        assert ("Reserve: 59 " in screen, "[A][A]" in screen) == (True, True)
        assert "at #1" not in screen
        screen = terminal.press("\r")
        assert ("Reserve: 79 " in screen, "paid 30 - Output" in screen) == (True, True)


def test_a_users_error_restores_the_terminal_and_names_her_line(folder):
    with Terminal("casino", "mine.py:Broken", "--play", cwd=folder) as terminal:
        terminal.press("")
        assert "mine.py, line 16" in terminal.press("1", until="by zero").split(LEAVE)[1]
        assert terminal.game.wait(30) == 2
        assert terminal.modes() == terminal.first_modes


def test_only_a_terminal_is_told_how_the_visit_ended():
    arguments = ["casino", "smc", "--tokens", "3", "--goal", "500", "--seed", "1"]
    visit = Casino([SMC()], tokens=3, goal=500).visit(1)
    assert oddsmith(*arguments).stdout == f"{visit}\n"
    with Terminal(*arguments) as terminal:
        last = terminal.press("", until=" tokens.").splitlines()[-1]
    assert last == f"Reached the goal after {visit.attempts} attempts, with {visit.reserve} tokens."


def test_play_needs_a_terminal():
    run = oddsmith("casino", "--play", input="")
    assert (run.returncode, "--play needs a terminal" in run.stderr) == (2, True)
