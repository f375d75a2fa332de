"""The casino in its first wording: any design gets full marks, and a fault loses its own lines."""

import importlib

import pytest
from grader.marking import assert_loses, grade, lost, needs_java, run_pytest, solution, write
from pytest_oddsmith._errors import LeftForTeacherError
from pytest_oddsmith._handouts import write_handout
from pytest_oddsmith._rubrics import find_rubric

SUPERCLASS = "SlotMachine is a superclass with variables and methods"
INHERITS = "{}: Inherits and overrides".format
REELS = "{}: Its reels are right and fair".format
PAYOUTS = "{}: Every payout is right".format
LOOP = "The loop stops at 0 and at 1000 or more, and not before"
RANDOM = "The machine is picked at random each time"
LINES = "The reserve is kept right, and wins alone are shown, each on a line"
TOTAL = "The total of tokens used is shown"

SKY = '["sun", "moon"]'
PICK = "random.choice(machines)"
WHILE = "0 < tokens < 1000"
PRIZES = "[0, 0, 10, 100, 1000]"
TELL = "        tell(n, machine, won, tokens)"


def graded(folder, changes, seed=1):
    return grade("casino-original", folder, {"lab.py": solution("own_casino.py", changes)}, seed)


@pytest.fixture
def reader(monkeypatch):
    monkeypatch.syspath_prepend(find_rubric("casino").parent)
    return importlib.import_module("rubric_visits")


@pytest.mark.parametrize(
    "text",
    [
        "at #17 SMC paid 1000 - Output: (5, 5, 5, 5) - Current player\u2019s reserve: 1033",
        "#17 C paid 1000 tokens - 5 5 5 5 - reserve=1033",
        "   17   SMC   1000   5-5-5-5   1033",
        "Spin 17: Machine C 5555 wins 1000! Tokens: 1033",
        "WIN on try 17! Lucky Digits: [5][5][5][5] +1000 tokens (1033 left)",
        "\x1b[32mGame 17 -> Machine 2 | 5 | 5 | 5 | 5 | payout: $1,000.00 | wallet: $1,033.00",
        "Essai 17 : la machine C paie 1000 jetons ('5', '5', '5', '5'), il reste 1033",
        "Won 1000 on attempt number 17 at C, which displayed 5, 5, 5, 5. She has 1033 tokens.",
        "at #17 SMC paid 1000 - [np.int64(5), np.int64(5), np.int64(5), np.int64(5)], now 1033",
        "at #17 SMC (cost 1) paid 1000 - Output: 5555 - tokens used: 17 - current tokens: 1033",
        "17. You won 1000 tokens on machine C with 5, 5, 5 and 5! You have 1033 tokens.",
        "Win #1 at attempt 17: machine C paid 1000, [5, 5, 5, 5], reserve 1033",
        "at #17 SMC paid 1000 - Output: (5, 5, 5, 5) - Reserve: 33 -> 1033",
        "Spin 17 | Slot C | 5 5 5 5 | Won: 1000 | Total won: 1000 | Tokens: 1033",
        "Saldo 1033, premio 1000, intento 17, C (5, 5, 5, 5)",
        "Attempt 17\nMachine C\nReels: [5, 5, 5, 5]\nHooray!\nYou won 1000 tokens\nBalance: 1033",
    ],
)
def test_a_win_is_read_in_any_clear_wording(reader, text):
    lines = ["SMC pays 10 for (7, 0, 7, 8)", "Good luck", *text.split("\n"), "SMC won 1000 in all"]
    [win] = reader.Visit(50, lines).wins
    assert (win.attempt, win.machine, win.amount, win.reserve) == (17, "SMC", 1000, 1033)
    assert win.symbols == ("5", "5", "5", "5")


@pytest.mark.parametrize(
    "summary",
    [
        "Biggest win: 1000 on SMC at attempt #17",
        "Best of all: at #17 SMC paid 1000 - (5, 5, 5, 5) - reserve: 1035",
        "Over at attempt 17\nFavourite machine: B",
    ],
)
def test_a_summary_is_neither_a_win_nor_a_loss(reader, summary):
    lines = [
        "at #3 SMA paid 2 - (Sun, Moon, Moon, Moon) - reserve: 49",
        "at #17 SMC paid 1000 - (5, 5, 5, 5) - reserve: 1035",
        *summary.split("\n"),
        "Tokens used: 17",
    ]
    visit = reader.Visit(50, lines)
    assert ([win.attempt for win in visit.wins], visit.losses) == ([3, 17], [])


def test_the_attempt_and_the_reserve_are_not_taken_for_each_other(reader):
    """Swapped, they would add up just as well."""
    lines = [f"Saldo {50 + 199 * n}, premio 200, intento {n}, C (5, 5, 5, 5)" for n in range(1, 6)]
    assert [win.attempt for win in reader.Visit(50, lines).wins] == [1, 2, 3, 4, 5]
    [win] = reader.Visit(50, ["at #2 SMC paid 1000 - (5, 5, 5, 5) - reserve: -948"]).wins
    assert (win.attempt, win.reserve) == (2, -948)


def test_one_number_is_not_read_as_both_the_prize_and_the_reserve(reader):
    [win] = reader.Visit(50, ["at #1 SMC paid 1000 - (5, 5, 5, 5) - reserve: 49"]).wins
    assert (win.attempt, win.amount, win.reserve) == (1, 1000, 49)


STYLES = {
    "pictures, from attempt 0, and two pairs win nothing": {
        SKY: '["\u2600\ufe0f", "\U0001f319"]',
        "{machine.shown},": "{' '.join(map(str, machine.shown))} \U0001f4b0",
        TELL: TELL.replace("(n,", "(n - 1,"),
        f"return {PRIZES}": f"return 0 if alike == 2 == len(set(self.shown)) else {PRIZES}",
    },
    "sorted symbols, and the total before the wins": {
        "return self.prize()": "self.shown.sort(); return self.prize()",
        "import random": "import random; wins = []",
        TELL: f"{TELL[:8]}wins.append((n, __import__('copy').copy(machine), won, tokens))",
        '{n} tokens.")': '{n} tokens.")\nfor win in wins: tell(*win)',
    },
    "codes, a banner, prompts, and two pairs win twice": {
        SKY: "[1, 0]",
        "tokens, n = 50, 0": "tokens, n = 50, 0; print('C: 4 reels, (5,5,5,5) pays 1000, have 50')",
        "    n += 1": "    n += 1; input('Spin? ')",
        f"return {PRIZES}": f"return 20 if alike == 2 == len(set(self.shown)) else {PRIZES}",
    },
}
# Faults of different lines do not disturb each other, and each grading plays hundreds of visits.
FAULTS = {
    "wrong prizes on every machine": (
        {"{1: 2, 4: 100}": "{1: 20, 4: 1}", "return 500": "return 50", "100, 1000]": "100, 100]"},
        [PAYOUTS("SMA"), PAYOUTS("SMB"), PAYOUTS("SMC")],
        "SMC should pay 1000 for (",
    ),
    "prizes that are never paid": (
        {"1: 2, ": "", "return 100 if": "return 0 if", "digit in self.shown": "digit in range(9)"},
        [PAYOUTS("SMA"), PAYOUTS("SMB"), PAYOUTS("SMC")],
        "SMB never paid 100 for (",
    ),
    "a symbol that no win shows": (
        {
            "return {1: 2, 4: 100}": "return ({1: 2, 4: 100} if self.shown[0] == 'sun' else {})",
            "if len(set(self.shown)) == 1:": "if '?' in self.shown: return 0\n"
            "        if len(set(self.shown)) == 1:",
        },
        [PAYOUTS("SMA"), PAYOUTS("SMB")],
        "SMA never paid 2 for (Moon, ",
    ),
    "reels that lack a symbol": (
        {
            SKY: '["sun"]',
            '"orange", ': "",
            "100 if len(set(self.shown)) == 3": "100 if len(set(self.shown) - {'?'}) == 3",
        },
        [REELS("SMA"), REELS("SMB")],
        "SMB's reel 1 never showed Orange",
    ),
    "a crash on four alike": ({"100, 1000]": "100]"}, [PAYOUTS("SMC")], "IndexError"),
    "reels, and the stop at exactly 1000": (
        {SKY: '["sun", "moon", "moon"]', 'B", 3': 'B", 4', "(10)": "(9)", "< 1000": "<= 1000"},
        [REELS("SMA"), REELS("SMB"), REELS("SMC"), LOOP],
        "SMC's reel 1 never showed 9",
    ),
    "never machine C, free wins, and no total": (
        {PICK: "machines[random.randrange(2)]", "won - 1": "won or -1", "{n} tokens.": "some."},
        [PAYOUTS("SMC"), RANDOM, LINES, TOTAL],
        "Is it ever picked",
    ),
    "in turn, 100 attempts at most, and other symbols than those spun": (
        {
            PICK: "machines[n % 3]",
            WHILE: WHILE + " and n < 100",
            TELL: f"{TELL[:8]}machine.pull()\n{TELL}",
        },
        [RANDOM, LOOP, LINES],
        "Are they the ones spun?",
    ),
    "a fixed seed, and no inheritance": (
        {
            "import random": "import random; random.seed(3)",
            "SMA(SlotMachine):": "SMA:\n    __init__ = SlotMachine.__init__\n"
            "    pull = SlotMachine.pull",
        },
        [RANDOM, INHERITS("SMA")],
        "Is the seed fixed?",
    ),
}
FOR_THE_TEACHER = {
    "asks for the machine": ({PICK: "machines[int(input('Which? '))]"}, "asks for input"),
    "asks whether to go on": ({WHILE: f"{WHILE} and input('More? ') == 'y'"}, "asks for input"),
    "logs its wins": (
        {'print(f"Round': '__import__("logging").warning(f"Round'},
        "prints no win",
    ),
    "shows the prize less its cost": (
        {"pays {won}": "pays {won - 1}"},
        "line .Round.*read as a prize of",
    ),
}


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.slow
def test_correct_python_gets_full_marks_and_is_told_what_was_not_seen(tmp_path, style):
    report = graded(tmp_path, STYLES[style])
    assert (report.score, report.max_score, len(report.lines)) == (20, 20, 14), report.table()
    assert "cannot show the stop at 0" in report.remarks[-1]


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.slow
def test_faults_lose_their_lines(tmp_path, fault):
    changes, lines, feedback = FAULTS[fault]
    assert_loses(graded(tmp_path, changes), lines, feedback)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_faults_that_show_only_now_and_then_cost_the_same_on_every_seed(tmp_path, seed):
    changes = {
        "        return self.prize()": "        return self.spoil() or self.prize()\n"
        "    def spoil(self):\n"
        "        if self.reels == 3: self.shown = vars(self).setdefault('first', self.shown)\n"
        "        if 'sun' in self.faces: self.shown = self.shown[:1] * 4",
        "< 1000": "< 999",
    }
    report = graded(tmp_path, changes, seed)
    assert_loses(report, [REELS("SMA"), REELS("SMB"), LOOP], "SMA's reels always agree")
    assert "Is it spun at each attempt?" in lost(report)[REELS("SMB")]


@pytest.mark.parametrize("case", FOR_THE_TEACHER)
@pytest.mark.slow
def test_what_cannot_be_run_or_read_is_left_for_the_teacher(tmp_path, case):
    changes, reason = FOR_THE_TEACHER[case]
    with pytest.raises(LeftForTeacherError, match=reason):
        graded(tmp_path, changes)


@needs_java
@pytest.mark.slow
def test_java_under_other_names_gets_full_marks_and_a_remark(tmp_path):
    report = grade("casino-original", tmp_path, {"Lab.java": solution("OwnCasino.java")})
    assert not lost(report), report.table()
    names = "Slot for SlotMachine, SkySlot for SMA, FruitSlot for SMB, NumberSlot for SMC"
    assert names in report.remarks[0]


@pytest.mark.slow
def test_the_handouts_own_files_are_not_taken_for_the_students(tmp_path):
    write_handout("casino-original", tmp_path / "handed in")
    report = grade("casino-original", tmp_path, {})
    assert (report.score, list(report.flags)) == (0, ["no_code"])
    write(tmp_path, {"handed in/mine.py": solution("own_casino.py")})
    printed = run_pytest(tmp_path / "handed in").stdout
    assert "Graded mine.py with" in printed
    assert "Score: 20/20" in printed
