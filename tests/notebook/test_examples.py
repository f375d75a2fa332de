"""Runs the notebooks in examples/, and the script that draws the README's pictures."""

import json
import runpy
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]

#: Figures that each notebook's cells must show.
CLAIMS = {
    "casino": ["4.15", "4,484.38%", "92.1875%", "ruin                0%"],
    "streaks": ["96.53", "100 flips: 6.98", "200 flips: 7.98"],
    "functions": ["-17/216", "244/495", "19/118"],
    "maze": ["10 becomes  213", "by coin flip"],
    "systems": ["64.3582%", "best        leaves with 256.0"],
}

#: Words of a notebook's text, and what must be true of the names and `plots` that its cells made.
CHECKS = {
    "casino": {
        "Those twenty players all won": "'reached the goal: 20 ' in words(plots[0])",
        "None of them was ruined": "shown('VisitSample').ruin == 0",
        "once in 2.4 trillion": "round(1 / shown('float'), -11) == 2.4e12",
        "4,484%": "round(100 * solve(SMB()).rtp) == 4484",
        "It returns 92%": "round(100 * solve(Fixed()).rtp) == 92",
        "100 plays about a third": "'31.5% end ahead' in words(plots[4])",
        "after 10,000 almost never": "ahead(Fixed(), 10_000) < 1e-4",
        "one player in nine": "round(1 / solve(Casino([Fixed()], goal=100)).success) == 9",
        "half of the players": "'Coin: 50%' in words(plots[6])",
        "Each now returns 95%": "all(abs(solve(it).rtp - 0.95) <= 1e-4 for it in tuned)",
        "about 97 times in 100": "round(solve(Casino(tuned)).ruin, 2) == 0.97",
    },
    "functions": {
        "both gains and losses": "sum(end > 0 for end in shown('Sample').interval()) == 1",
        "about 8 coins in 100": "round(100 * shown('Odds').mean) == -8",
        "244 rounds in 495": "495 * solve(craps).mean == 244",
        "after 10 boxes": "solve(boxes).median == 10",
        "one in 17": "round(1 / shown('float')) == 17",
        "twice as often": "solve(switch).chance('car') == 2 * solve(stay).chance('car')",
        "only 16% are ill": (
            "round(100 * solve(patient).given(lambda it: it[1] == 'positive')"
            ".chance(('ill', 'positive'))) == 16"
        ),
    },
    "maze": {
        "each take another way": "len({tuple(entrance.best_path(f)) for f in (1, 10, 1000)}) == 3",
        "adds the most coins": "wizard(entrance, 1)[1] == max(w[1] for w in wizards(entrance))",
        "the most times": "wizard(entrance, 1000) == max(wizards(entrance))",
        "2¹⁰⁰⁰ ways": "plots[2].get_xticklabels()[-1].get_text() == '1,000'",
    },
    "systems": {
        "once in 4,600 visits": "round(1 / solve(steady).success, -2) == 4600",
        "until a run of losses": "'ruined: 3 ' in words(plots[0])",
        "64% of the time": "round(odds['martingale'].success, 2) == 0.64",
        "you leave with 216": "round(odds['martingale'].mean_reserve) == 216",
        "gains 80 when its list is empty": "sum(Labouchere().line) == steady.goal - 256",
        "the best of all systems": "max(odds, key=lambda name: odds[name].success) == 'best'",
        "73% of the time": "round(odds['best'].success, 2) == 0.73",
        "less than it brought": "all(each.mean_reserve < 256 for each in odds.values())",
        "loses 2/38": "38 * (1 - solve(red).rtp) == 2",
        "about 5%": "round(shown('float'), 2) == 0.05",
        "each leaves with 256": (
            "{round(solve(Casino([fair], tokens=256, goal=336, strategy=each)).mean_reserve, 6)"
            " for each in strategies.values()} == {256}"
        ),
    },
    "streaks": {
        "A hundred spins look uneven": "spread(plots[0]) > 1.2",
        "A hundred thousand don't": "spread(plots[1]) < 1.03",
        "a quarter as common": "all(3.6 < a / b < 4.4 for a, b in pairwise(heights(plots[2])[:4]))",
        "96.5% of the time": "round(at_least(shown('SpinnerOdds').longest_runs, 6), 3) == 0.965",
        "84% of evenings": "round(sum(h for n, h in bars(plots[4]) if n >= 6), 2) == 0.84",
        "after 110 spins": "round(shown('WaitOdds').mean_spins) == 110",
        "adds about one": "all(abs(longest(2 * n) - longest(n) - 1) < 0.05 for n in (100, 10**6))",
    },
}

#: Runs before a notebook's own cells.
TOOLS = """
import functools
from itertools import pairwise
import oddsmith

plots = []
for name in oddsmith.plot.__all__:
    def kept(*given, draw=getattr(oddsmith.plot, name), **options):
        plots.append(draw(*given, **options))
        return plots[-1]
    setattr(oddsmith.plot, name, kept)

def words(ax):
    return " ".join(text.get_text() for text in [*ax.texts, *ax.get_legend().get_texts()])
def heights(ax):
    return [bar.get_height() for bar in ax.containers[0]]
def bars(ax):
    return zip((int(tick.get_text()) for tick in ax.get_xticklabels()), heights(ax))
def spread(ax):
    return max(heights(ax)) / min(heights(ax))
def shown(kind):
    return next(value for value in Out.values() if type(value).__name__ == kind)
def at_least(chances, least):
    return sum(chance for value, chance in chances.items() if value >= least)
def ahead(machine, n):
    casino = oddsmith.Casino([machine], tokens=n, goal=None, max_attempts=n)
    return at_least(oddsmith.solve(casino).final_reserves, n + 1)
def longest(flips):
    return oddsmith.solve(oddsmith.GameSpinner(2), spins=flips).mean_longest_run
def wizards(room):
    is_last = isinstance(room, oddsmith.WizardRoom)
    return {(room.times, room.plus)} if is_last else wizards(room.left) | wizards(room.right)
def wizard(room, fortune):
    return max(wizards(functools.reduce(getattr, room.best_path(fortune)[:-1], room)))
"""


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/*.ipynb")), ids=lambda path: path.stem)
@pytest.mark.slow
def test_a_notebook_runs_and_shows_what_its_text_says(path, tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = nbformat.read(path, 4)
    checks = CHECKS.get(path.stem, {})
    text = " ".join(" ".join(cell.source for cell in notebook.cells).split())
    assert [claim for claim in checks if claim not in text] == []
    plots = sum(cell.source.count("plot.") for cell in notebook.cells if cell.cell_type == "code")
    asserts = "\n".join(f"assert {check}, {claim!r}" for claim, check in checks.items())
    notebook.cells.insert(0, nbformat.v4.new_code_cell(TOOLS))
    notebook.cells.append(nbformat.v4.new_code_cell(asserts))
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    kinds = [kind for output in outputs for kind in output.get("data", {})]
    assert kinds.count("image/png") == plots
    if "widget(" in text:
        assert {"application/vnd.jupyter.widget-view+json", "image/svg+xml"} <= set(kinds)
    assert [claim for claim in CLAIMS[path.stem] if claim not in json.dumps(outputs)] == []
    assert [output for output in outputs if "Warning" in output.get("text", "")] == []


@pytest.mark.slow
def test_the_script_draws_every_plot_in_the_docs(tmp_path):
    runpy.run_path(str(ROOT / "scripts" / "plot_pictures.py"))["main"](tmp_path)
    shipped = {path.name for path in ROOT.glob("docs/pictures/*.png")}
    assert {path.name for path in tmp_path.iterdir()} == shipped
