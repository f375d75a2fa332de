"""The PAR sheet, through the command."""

import json
import math
import re
from fractions import Fraction
from html.parser import HTMLParser
from pathlib import Path

import pytest
from games import oddsmith
from oddsmith import SMA, Rule, SlotMachine, load, solve
from oddsmith._report.par import ParFigures, as_html, as_text, figures

EXAMPLES = Path(__file__).parents[2] / "examples"

#: One line of three reels. Three As (1 in 64) pay 32, and three Ss (1 in 64) give 8 free spins.
VIDEO = """
kind = "video"
cost = 2
rows = 1
reels = [["A", "S", "x", "x"], ["A", "S", "x", "x"], ["A", "S", "x", "x"]]
scoring = { kind = "lines", paylines = [[0, 0, 0]] }
pays = { A = { 3 = 32 } }
scatter = { symbol = "S", times_cost = { 3 = 4 }, awards = { 3 = 8 } }
free_spins = { retrigger = false, reels = [["A", "x"], ["A", "x"], ["A", "x"]] }
"""


class Page(HTMLParser):
    """A page's tags, attributes and table rows."""

    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.rows, self.in_row = set(), set(), [], False
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}
        if tag == "tr":
            self.rows.append([])
            self.in_row = True

    def handle_endtag(self, tag):
        self.in_row &= tag != "tr"

    def handle_data(self, text):
        if self.in_row:
            self.rows[-1].append(text.strip())


def rows_of(text):
    return [re.split(r"\s{2,}", line.strip()) for line in text.splitlines()]


@pytest.fixture
def video(tmp_path):
    (tmp_path / "tiny.game").write_text(VIDEO)
    return tmp_path / "tiny.game"


def test_a_coins_sheet_has_the_figures_worked_by_hand():
    run = oddsmith("solve", EXAMPLES / "coin.toml")
    for row in [
        ["return (rtp)", "100%"],
        ["house edge", "0%"],
        ["hit rate", "50% (1 in 2.00)"],
        ["standard deviation", "1"],
        ["volatility index (90%)", "1.645"],
        ["cycle", "2"],
        ["Tails", "1"],
        ["heads", "2", "1", "50.0000%", "2.00", "100.0000%", "100.0%"],
        ["1,000", "94.80%", "105.20%"],
        ["10,000,000", "99.95%", "100.05%"],
    ]:
        assert row in rows_of(run.stdout)
    assert "Warning" not in run.stdout


def test_a_video_slots_sheet_has_the_figures_worked_by_hand(video, tmp_path):
    run = oddsmith("solve", video, "--html", tmp_path / "par.html")
    page = Page((tmp_path / "par.html").read_text(encoding="utf-8"))
    for row in [
        ["return (rtp)", "56.25% (9/16)"],
        ["from lines", "25%"],
        ["from scatter", "6.25%"],
        ["from free spins", "25%"],
        ["hit rate", "3.125% (1 in 32.00)"],
        ["plays per feature", "64.00"],
        ["x", "2", "2", "2"],
        ["S", "0", "0", "0"],
        ["total", "4", "4", "4"],
        ["3 x A", "32", "1", "1.5625%", "64.00", "25.0000%", "44.4%"],
        ["3 x S", "8", "1", "1.5625%", "64.00", "6.2500%", "11.1%"],
    ]:
        assert row in rows_of(run.stdout)
        assert row in page.rows
    assert "not in the pay table: 'x'" in run.stdout


def test_json_is_the_odds_and_the_sheets_tables(video):
    data = json.loads(oddsmith("solve", video, "--json").stdout)
    assert data.items() >= solve(load(video))._work_out().to_dict().items()
    assert data["symbol_counts"][0] == {"symbol": "A", "counts": [1, 1, 1]}
    assert data["free_spin_symbol_counts"][2] == {"symbol": "x", "counts": [1, 1, 1]}
    assert (data["plays_per_feature"], data["plays_per_feature_exact"]) == (64, "64")
    # In units of the cost, a feature pays 4 + 16 B, where B is binomial with mean 1, variance 7/8.
    std = math.sqrt((16**2 + 20**2 + 16**2 * 7 / 8) / 64 - (9 / 16) ** 2)
    assert data["volatility_index"] == pytest.approx(1.645 * std)
    assert [span["plays"] for span in data["return_ranges"]] == [10**n for n in range(3, 8)]
    margin = 1.645 * std / 100
    assert data["return_ranges"][1] == pytest.approx(
        {"plays": 10_000, "low": 9 / 16 - margin, "high": 9 / 16 + margin}
    )


def test_a_return_over_100_percent_is_pointed_out_in_every_form():
    par = ParFigures(SMA())
    warning = "The return is over 100%: the house loses 575% of all that is staked."
    assert par.to_dict()["warnings"] == [warning]
    assert warning in as_text(par)
    assert warning in as_html(par)
    assert ["pays 100", "100", "1", "6.2500%", "16.00", "625.0000%", "92.6%"] in rows_of(
        as_text(par)
    )


def test_weights_are_counted_as_in_the_cycle():
    reels = [{"a": Fraction(1, 3), "b": 0.5}, {"a": 10, "b": 0}]
    par = ParFigures(SlotMachine(reels, rules=[Rule(1, alike=2)]))
    assert (par.counts, par.odds.cycle) == ({"a": [2, 10], "b": [3, 0]}, 50)


def test_a_rule_is_described_unless_it_has_a_name():
    rules = [
        Rule(0, pattern=[[1, 2], "*"], count={3: 1}, alike=[1, 1]),
        *(Rule(pays, pattern=[pays, pays], name="pair") for pays in (1, 3)),
    ]
    rows = rows_of(as_text(ParFigures(SlotMachine([[1, 2, 3]] * 2, rules=rules))))
    assert ["pair", "1 to 3", "2", "22.2222%", "4.50", "44.4444%", "100.0%"] in rows
    assert any(row[0] == "rule 1: 1/2 *, 1 x 3, 1 + 1 alike" for row in rows)


@pytest.mark.filterwarnings("ignore:SlotMachine never pays")
def test_a_machine_that_never_pays_has_a_sheet():
    par = ParFigures(SlotMachine([["a"], ["b"]], rules=[Rule(5, alike=2, name="pair")]))
    row = ["pair", "5", "0", "0.0000%", "never", "0.0000%", "-"]
    assert row in rows_of(as_text(par))
    assert row in Page(as_html(par)).rows
    assert par.to_dict()["return_ranges"][0] == {"plays": 1000, "low": 0, "high": 0}


def test_a_long_table_says_what_it_leaves_out():
    class Wheel(SlotMachine):
        reels = (range(1, 601),)

        def payout(self, symbols):
            return symbols[0]

    par = ParFigures(Wheel())
    assert as_text(par).count("(100 more)") == 2
    assert ["total", "600"] in rows_of(as_text(par))
    assert len(par.to_dict()["symbol_counts"]) == 600


def test_a_costly_figure_alone_is_not_worked_out(monkeypatch):
    monkeypatch.setattr(figures, "MOMENT", 0)
    par = ParFigures(load(EXAMPLES / "lighthouse.toml"))
    for rows in (rows_of(as_text(par)), Page(as_html(par)).rows):
        for figure in ("hit rate", "standard deviation", "volatility index (90%)"):
            assert [figure, "not worked out"] in rows
        assert ["1,000", "not worked out", "not worked out"] in rows
        assert any(row[0] == "5 x Lighthouse" for row in rows)
    assert par.to_dict()["return_ranges"][0] == {"plays": 1000, "low": None, "high": None}


def test_a_users_text_stays_text_and_the_page_fetches_nothing():
    text = '<script src="//x">&\x1b[2J'
    par = ParFigures(SlotMachine([[text]], rules=[Rule(1, pattern=[text])], name=f"</title>{text}"))
    html, page = as_html(par), Page(as_html(par))
    assert not page.tags & {"script", "link", "img", "iframe"}
    assert not page.attributes & {"src", "href"}
    assert not re.search(r"url\(|@import|\x1b", html + as_text(par))
    assert any(row[0].startswith('<script src="//x">&') for row in page.rows)


def test_a_scripts_machine_has_a_sheet_whatever_its_symbols(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from oddsmith import *\n"
        "odd = SlotMachine([[None, (1, 2), 7]], rules=[Rule(2, pattern=[7])])"
    )
    run = oddsmith("solve", "mine.py:odd", "--json", "--html", "odd.html", cwd=tmp_path)
    symbols = [row["symbol"] for row in json.loads(run.stdout)["symbol_counts"]]
    assert symbols == ["None", "(1, 2)", 7]
    assert ["(1, 2)", "1"] in Page((tmp_path / "odd.html").read_text()).rows


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("solve casino --html a.html", "casino is not a machine"),
        ("solve tiny.game --html tiny.game", "ends in .html, not tiny.game"),
        ("solve sma --html par.pdf", "ends in .html, not par.pdf"),
        ("solve sma --xlsx reels.csv", "ends in .xlsx, not reels.csv"),
        ("solve sma --html nowhere/a.html", "a.html: No such file"),
        ("solve other", "did you mean other.toml?"),
        ("simulate other.toml 5", "other.toml: the key 'reels' is missing"),
        ("casino reels.csv", "reels.csv: a spreadsheet holds reels, not a whole game"),
    ],
)
def test_a_mistake_gets_one_message_and_writes_nothing(video, arguments, message):
    (video.parent / "other.toml").write_text("cost = 1")
    (video.parent / "reels.csv").write_text("A,A,A")
    before = {file: file.read_text() for file in video.parent.iterdir()}
    run = oddsmith(*arguments.split(), cwd=video.parent)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert message in run.stderr
    assert {file: file.read_text() for file in video.parent.iterdir()} == before


def test_every_command_takes_a_machines_file(video):
    assert json.loads(oddsmith("simulate", video, 10, "--json").stdout)["name"] == "tiny"
    assert "Total tokens used" in oddsmith("casino", video, EXAMPLES / "tin-star.toml").stdout


def test_free_spins_that_never_start_are_pointed_out(tmp_path):
    (tmp_path / "a.toml").write_text(VIDEO.replace('[["A", "S", "x", "x"], ', '[["A", "x"], '))
    assert "Free spins never start" in as_text(ParFigures(load(tmp_path / "a.toml")))
