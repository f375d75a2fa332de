"""Machines in TOML: what the keys mean, and what a mistake is told."""

import subprocess
import sys
from fractions import Fraction

import pytest
from files.machine_files import SLOT, VIDEO
from oddsmith import FreeSpins, Lines, Rule, Scatter, Wild, load, solve


@pytest.fixture
def game(tmp_path):
    def loaded(text):
        (tmp_path / "my game.toml").write_text(text, encoding="utf-8")
        return load(tmp_path / "my game.toml")

    return loaded


def test_a_slot_files_keys_are_the_arguments(game):
    machine = game(SLOT)
    assert (machine.name, machine.cost, machine.seed) == ("my game", 2, 5)
    assert machine.reels == [["7", "Bell", "7"], {"7": Fraction(1, 3), "Bell": 0.5}]
    assert machine.rules == [
        Rule(10, pattern=["7", ["7"]], name="sevens"),
        Rule(1, pattern=["*", "Bell"], count={"7": 1}, alike=[1, 1]),
    ]
    # Reel 1 shows a seven 2 times in 3, and reel 2 does so 2 times in 5.
    assert solve(machine).rtp == Fraction(2, 3) * (10 * Fraction(2, 5) + Fraction(3, 5)) / 2


def test_a_video_files_keys_are_the_arguments(game):
    video = game(VIDEO)
    assert (video.name, video.cost, video.rows) == ("Tiny", 2, 2)
    assert video.reels == (("7", "W", "S", "K"),) * 3
    assert video.scoring == Lines([[0, 0, 0], [0, 1, 0]], direction="anywhere")
    assert video.pays == {"7": {2: 1, 3: 9}, "K": {3: 4}}
    assert video.wild == Wild("W", multiplier=2)
    assert video.scatter == Scatter("S", times_cost={2: 1}, awards={3: 4})
    assert video.free_spins == FreeSpins(
        multiplier=3, retrigger=False, unmultiplied=[("7", 3)], reels=[["7", "K"]] * 3
    )


def test_a_symbol_may_be_on_the_free_spins_reel_file_alone(game, tmp_path):
    (tmp_path / "free.csv").write_text("7,Q,7\nK,7,K\n")
    text = VIDEO.replace('[[7, "K"], [7, "K"], [7, "K"]]', '"free.csv"')
    video = game(text.replace("K = {", "Q = { 3 = 1 }\nK = {"))
    assert video.free_spins.reels == (("7", "K"), ("Q", "7"), ("7", "K"))


def test_a_stop_spelled_unlike_the_paid_symbol_is_pointed_out(game):
    with pytest.warns(UserWarning, match=r"my game\.toml: the reels have 'bell'.* as 'Bell'"):
        game(SLOT.replace('"Bell", 7.0', '"bell", 7.0'))


MISTAKES = [
    (SLOT, "cost", "costs", "unknown key 'costs'; did you mean 'cost'"),
    (SLOT, "cost = 2", "cost = 2.5", "the cost of my game must be a whole number, not 2.5"),
    (SLOT, "cost = 2", "name = 7", "the name .* must be a string"),
    (SLOT, "seed = 5", 'seed = "five"', "seed must be"),
    (SLOT, "cost = 2", 'kind = "slots"', "unknown kind 'slots'; did you mean 'slot'"),
    (SLOT, "cost = 2", "format = 3", "it has format 3"),
    (SLOT, "pays = 10", "pay = 10", "rule 1: unknown key 'pay'; did you mean 'pays'"),
    (SLOT, "pays = 1\n", "", "rule 2: the key 'pays' is missing"),
    (SLOT, "pays = 10", "pays = -1", "rule 1: pays must be at least 0"),
    (SLOT, '[7, ["7"]]', '"77"', "rule 1: pattern must be a list"),
    (SLOT, '[7, ["7"]]', "[7]", ".*rule 1"),
    (SLOT, '"*", "Bell"', '"*", "Bel"', "unknown symbol 'Bel' in rule 2; did you mean 'Bell'"),
    (SLOT, "7.0", "7.5", "a symbol of reel 1 must be text in quotes or a whole number, not 7.5"),
    (SLOT, "7.0", "true", "a symbol of reel 1 must be text"),
    (SLOT, '[7, "Bell", 7.0]', '"Bell"', "reel 1 must be a list of symbols or a table"),
    (SLOT, '[7, "Bell", 7.0]', "[]", "reel 1 has no stops"),
    (SLOT, '"1/3"', '"1/0"', "the weight of '7' on reel 2 must be a number, not '1/0'"),
    (SLOT, "0.5", "nan", "the weight of 'Bell' on reel 2 must be a finite number"),
    (SLOT, "cost", "x" * 5000, r"unknown key 'x{1,400}\.\.\.x{1,400}'"),
    (SLOT, "[[rules]]", "[[rule]]", "unknown key 'rule'; did you mean 'rules'"),
    (SLOT, SLOT, "reels = [[1]]\nrules = []", "rules is empty"),
    (SLOT, SLOT, "reels = [[1]]\n[rules]\npays = 1", r"rules must be .*\[\[rules\]\]"),
    (SLOT, SLOT, 'reels = "C:\\games\\a.csv"', "it is not valid TOML.* write a path with /"),
    (SLOT, "cost", "a." * 50_000 + "a", "its lists or tables are nested too deeply"),
    (VIDEO, 'kind = "video"', "", 'a file with scoring needs the line kind = "video"'),
    (VIDEO, "rows = 2", "bet = 2", "unknown key 'bet'; the choices are 'reels', 'rows', 'cost'"),
    (VIDEO, '[7, "K"]]', '{ K = "x" }]', r"\[free_spins\]: the count of 'K' on free-spin reel 3"),
    (VIDEO, "rows = 2", "", "the key 'rows' is missing"),
    (SLOT, SLOT, "[[rules]]\npays = 1\nreels = [[1]]", "the key 'reels' .* belongs at the top"),
    (VIDEO, '"lines"', '"line"', r"\[scoring\]: unknown kind 'line'; did you mean 'lines'"),
    (VIDEO, '"lines"', '"ways"', r'\[scoring\]: kind = "ways" has no direction'),
    (VIDEO, "[0, 1, 0]", "[1, 2, 1]", r".*paylines\[1\]"),
    (VIDEO, "{ 3 = 4 }\n\n[wild]", "[0, 0, 4]\n[wild]", r"\[pays\]: 'K' must be a table"),
    (VIDEO, "2 = 1, 3 = 9", "two = 1", r"\[pays\]: '7' must map counts .* 'two'"),
    (VIDEO, "K = {", "KK = {", "the paid symbol 'KK' is on no reel; did you mean 'K'"),
    (VIDEO, "multiplier = 2", "times = 2", r"\[wild\]: unknown key 'times'"),
    (VIDEO, "awards", "award", r"\[scatter\]: unknown key 'award'; did you mean 'awards'"),
    (VIDEO, "false", '"no"', r"\[free_spins\]: retrigger must be"),
    (VIDEO, "[[7, 3]]", "[7, 3]", r"\[free_spins\]: each item of unmultiplied must be a pair"),
    (VIDEO, '[7, "K"]]', "7]", r"\[free_spins\]: reel 3 must be a list of symbols or a table such"),
]


@pytest.mark.parametrize(
    ("text", "old", "new", "message"), MISTAKES, ids=[case[3][:40] for case in MISTAKES]
)
def test_a_mistake_is_named_with_its_file_and_place(game, text, old, new, message):
    assert old in text
    with pytest.raises(ValueError, match=rf"my game\.toml: {message}"):
        game(text.replace(old, new))


def test_the_reels_of_another_game_are_refused(game):
    text = 'kind = "video"\nrows = 1\ncost = 1\nscoring.kind = "ways"\npays.Bell.3 = 5\n'
    with pytest.raises(ValueError, match=r"no reel has 'Bell' or any other .* are 'H1', 'L1'"):
        game(text + 'reels = [["H1"], ["L1"], ["H1"]]')


def test_a_warning_points_at_the_users_line(game):
    with pytest.warns(UserWarning, match="falls for '7'") as caught:
        game(VIDEO.replace("2 = 1, 3 = 9", "2 = 9, 3 = 1")).replace(cost=4)
    assert [warning.filename for warning in caught] == [__file__] * 2


def test_a_spreadsheet_is_not_a_game(tmp_path):
    with pytest.raises(ValueError, match=r"holds reels, not a whole game.* reels = 'a\.xlsx'"):
        load(tmp_path / "a.xlsx")


def test_file_libraries_are_loaded_only_when_needed():
    code = "import sys, oddsmith; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    libraries = {"numpy", "openpyxl", "tomli", "tomllib"}
    assert not libraries & set(loaded)
