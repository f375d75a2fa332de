"""Reads each display as a notebook gets it."""

import math
import time
from xml.etree import ElementTree

import pytest
from games import Jackpot, Lucky, coin, paying, russell_norvig
from IPython.core.formatters import DisplayFormatter
from oddsmith import SMA, SMC, Casino, GameSpinner, Rule, SlotMachine, Ways, simulate, solve

NASTY = "<script>\"&'\x00\ud800\uffff"


def page(subject):
    return ElementTree.fromstring(DisplayFormatter().format(subject)[0]["text/html"])


def words(element):
    return " ".join(" ".join(element.itertext()).split())


def rows(subject):
    return [[words(cell) for cell in row] for row in page(subject).iter("tr")]


def test_a_machine_with_rules_shows_its_reels_and_rules():
    shown = rows(russell_norvig())
    assert ["1\N{EN DASH}3", "BAR 🔔 BELL 🍋 LEMON 🍒 CHERRY"] in shown
    assert ["BAR BAR BAR", "20", "1.5625%"] in shown
    assert ["🍒 any any (one cherry)", "1", "18.75%"] in shown


def test_weights_and_every_kind_of_condition_are_shown():
    rules = [
        Rule(9, pattern=[["a", "b"], "*"], count={"c": 0}),
        Rule(2, alike=[1, 1], count={"a": 1}),
    ]
    shown = rows(SlotMachine([{"a": 3, "b": 1}, ["a", "c", "c"]], rules=rules))
    assert shown[1:3] == [["1", "a \xd73 b \xd71"], ["2", "a \xd71 c \xd72"]]
    assert [row[0] for row in shown[4:]] == ["a / b any , no c", "exactly 1 a , 1 and 1 alike"]


def test_a_payout_method_is_shown_by_combinations_that_really_pay_that():
    shown = rows(SMC())[3:]
    assert [row[1:] for row in shown] == [["1,000", "0.1%"], ["100", "3.6%"], ["10", "45.9%"]]
    for (examples, *_), alike, ways in zip(shown, (4, 3, 2), (10, 360, 4590), strict=True):
        digits, more = examples.split(" and ")
        spins = list(zip(*[iter(digits.split())] * 4, strict=True))
        assert {max(map(spin.count, spin)) for spin in spins} == {alike}
        assert more == f"{ways - len(spins):,} more"


def test_a_payout_that_prints_and_calls_itself_shows_only_real_combinations(capsys):
    class Wild(SlotMachine):
        reels = (("w",), ("a", "b"))

        def payout(self, symbols):
            print(symbols)
            return self.payout(["a", symbols[1]]) if "w" in symbols else 5 * (symbols[1] == "a")

    assert rows(Wild())[-1] == ["w a", "5", "50%"]
    assert capsys.readouterr().out == ""


@pytest.mark.slow
def test_a_machine_without_quick_odds_says_why():
    class Slow(Lucky):
        reels = (range(100),) * 3

        def payout(self, symbols):
            time.sleep(0.01)
            return 0

    class Broken(Lucky):
        def payout(self, symbols):
            return None

    impure = Jackpot()
    impure.pure = False
    huge = SlotMachine([range(3000)] * 99, rules=[Rule(7, alike=5)])
    for machine, reason in [
        (Slow(), "too long to show here"),
        (huge, "5 alike 7 Its odds take too long"),
        (impure, "Jackpot is impure"),
        (Broken(), "the payout of Broken"),
        (SlotMachine(), "has no reels"),
    ]:
        assert reason in words(page(machine))
        assert machine.name in words(page(Casino([machine])))


def test_showing_a_game_does_not_change_it():
    jackpot, seeded = Jackpot(pool=5), SMC(seed=1)
    page(jackpot), page(seeded), page(Casino([jackpot, seeded]))
    assert vars(jackpot) == {"pool": 5}
    assert seeded.play() == SMC(seed=1).play()


def test_a_video_slot_shows_its_pays_stops_and_lines(video):
    shown = rows(video)
    assert ["K", "1", "4", "2", "2", "2"] in shown
    assert ["S scatter", "", "33", "1", "1", "1"] in shown
    assert "Free spins: 4 for 3 scatters; wins \xd72" in words(page(video))
    assert len(page(video).findall(".//{*}svg")) == 3
    reels = [["A", "K"], *video.reels[1:]]
    ways = video.replace(reels=reels, scoring=Ways(), scatter=None, free_spins=None)
    assert "8 ways" in words(page(ways))


def test_a_visit_shows_its_wins(video):
    visit = Casino([paying({3: 1}, name="Sure")], tokens=1, goal=5).visit(seed=1)
    assert rows(visit)[1:] == [["#1", "Sure", "3", "3", "3"], ["#2", "Sure", "3", "3", "5"]]
    assert "Reached the goal after 2 attempts" in words(page(visit))
    assert "Ruined after 0 attempts" in words(page(Casino(tokens=0).visit()))
    visit = Casino([video], max_attempts=20).visit(seed=1)
    assert rows(visit)[1][2].split() == [
        symbol for reel in visit.wins[0].symbols for symbol in reel
    ]


def test_a_casino_shows_its_machines_and_a_spinner_its_run():
    assert [row[-1] for row in rows(Casino([SMA(), Lucky()]))] == ["return", "675%", "88.8889%"]
    spinner = GameSpinner(1)
    spinner.spins(3)
    assert "last spin 1 current run 3" in words(page(spinner))


@pytest.mark.parametrize("sectors", [10, 12, 16, 37])
def test_two_digits_fit_their_sector(sectors):
    [ten] = (it for it in page(GameSpinner(sectors)).findall(".//{*}text") if it.text == "10")
    room = -float(ten.get("y")) * 2 * math.pi / sectors
    assert 2 * 0.7 * float(ten.get("font-size")) < 0.9 * room  # A bold digit is 0.7 em wide.


def test_a_result_shows_all_that_printing_it_does(world, video):
    for game in SMA(), Casino(), GameSpinner(3), world, video:
        for result in solve(game), simulate(game, 100, seed=1):
            assert words(page(result)).split() == str(result).split()


def test_the_maze_shows_its_pictures(world):
    for subject in world, world.girl, world.girl.room:
        assert DisplayFormatter().format(subject)[0]["image/svg+xml"] == subject.draw().svg


@pytest.mark.parametrize(
    "make",
    [
        lambda: Casino([coin()], tokens=10**6, goal=None, max_attempts=10**5).visit(seed=1),
        lambda: Casino([Lucky(name="x" * 10**5)] * 1000),
        lambda: paying(dict.fromkeys(range(2000), 1)),
        lambda: GameSpinner(2**63 - 1),
    ],
)
def test_what_is_long_is_shortened(make):
    assert len(make()._repr_html_()) < 40_000


def test_users_text_stays_text(video):
    nasty = NASTY.replace("\ud800", "")
    machine = SlotMachine([[NASTY]], rules=[Rule(2, pattern=[NASTY], name=nasty)], name=nasty)
    casino = Casino([machine], goal=55)
    odd_video = video.replace(reels=[[*reel, NASTY] for reel in video.reels], name=nasty)
    for subject in machine, casino, casino.visit(), solve(machine), odd_video:
        shown = page(subject)
        assert "<script>\"&'" in words(shown)
        assert shown.find(".//script") is None


def test_a_column_of_chances_has_one_unit():
    machine = paying({0: 10**13 - 3_314_570_001, 1: 3_250_000_000, 2: 64_570_000, 3: 1})
    rows = [line.split() for line in str(solve(machine)).splitlines()[-3:]]
    assert sorted(row[-3] for row in rows) == ["0.0006457%", "0.0325%", "1e-11%"]
