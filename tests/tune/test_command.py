import itertools
import json
import re
import shutil
from pathlib import Path

import pytest
from games import oddsmith
from oddsmith import SMA, SMB, SMC, load, save, solve

EXAMPLES = Path(__file__).parents[2] / "examples"

pytestmark = pytest.mark.slow


@pytest.fixture
def folder(tmp_path):
    for file in EXAMPLES.glob("lighthouse-*"):
        shutil.copy(file, tmp_path)
    return tmp_path


def cells(output, label):
    (line,) = (line for line in output.splitlines() if line.strip().startswith(label))
    return re.split(" {2,}", line.strip())[1:]


@pytest.mark.parametrize("machine", [SMA(), SMB(), SMC()], ids=lambda machine: machine.name)
def test_a_classroom_machine_is_written_with_rules_that_pay_the_same(machine, tmp_path):
    run = oddsmith("tune", machine.name, "--rtp", "95%", "--out", "out.toml", cwd=tmp_path)
    written = load(tmp_path / "out.toml")
    for symbols in itertools.product(*machine.reels):
        assert written.payout(tuple(map(str, symbols))) == machine.payout(symbols)
    assert abs(solve(written).rtp - 0.95) <= 1e-4
    assert abs(float(cells(run.stdout, "return")[1].rstrip("%")) - 95) <= 0.01


def test_the_changes_that_it_prints_are_those_in_the_sheet(folder):
    draft = folder / "lighthouse-draft.toml"
    strips = [list(strip) for strip in load(draft).reels]
    arguments = ["--rtp", "0.96", "--hit-rate", "35 %", "--seed", 1, "--out", "new.csv"]
    run = oddsmith("tune", draft.name, *arguments, cwd=folder)
    for reel, stop, old, new in re.findall(r"reel (\d), stop (\d+) +(\w+) +(\w+)", run.stdout):
        assert strips[int(reel) - 1][int(stop)] == old
        strips[int(reel) - 1][int(stop)] = new
    draft.write_text(draft.read_text().replace("lighthouse-reels", "new"))
    assert list(map(list, load(draft).reels)) == strips
    assert abs(solve(load(draft)).rtp - 0.96) <= 1e-4
    assert cells(run.stdout, "return")[0] == "94.0231%"


@pytest.mark.parametrize("rate", ["1/200", "1 in 200", "0.5%"])
def test_it_takes_a_feature_rate_and_symbols_to_hold(rate, folder):
    arguments = ["--feature-rate", rate, "--hold", "Wave", "--hold", "Ship", "--out", "new.toml"]
    run = oddsmith("tune", "lighthouse-draft.toml", "--rtp", "96%", *arguments, cwd=folder)
    assert abs(solve(load(folder / "new.toml")).feature_rate * 200 - 1) <= 0.02
    changes = "".join(line for line in run.stdout.splitlines() if ", stop " in line)
    assert "(no stop)" in changes
    assert not re.search("Wave|Ship", changes)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("smb --rtp 96 --out a.toml", "for 96%, write 0.96"),
        ("smb --rtp lots --out a.toml", "not a share such as 96%"),
        ("smb --rtp 96% --feature-rate 1/0 --out a.toml", "0.96 or 1/135"),
        ("smb --rtp 96% --hold Chery --out a.toml", "did you mean"),
        ("casino --rtp 96% --out a.toml", "only a machine can be tuned"),
        ("smb --rtp 96% --out a.csv", "no weights or pays; write a.toml"),
        ("smb --rtp 96% --out absent/a.toml", "there is no folder absent"),
        ("lighthouse-draft.toml --rtp 96% --out ./lighthouse-draft.toml", "would replace"),
        ("lighthouse-draft.toml --rtp 96% --out lighthouse-reels.csv", "would replace"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(arguments, message, folder):
    before = {file: file.read_bytes() for file in folder.iterdir()}
    run = oddsmith("tune", *arguments.split(), cwd=folder)
    assert (run.returncode, run.stdout) == (2, "")
    assert message in run.stderr
    assert {file: file.read_bytes() for file in folder.iterdir()} == before


def test_the_workbook_of_the_free_spins_is_never_replaced(folder):
    draft = folder / "lighthouse-draft.toml"
    save(load(draft), folder / "mine.xlsx")
    draft.write_text(draft.read_text() + 'reels = "mine.xlsx#Base"\n')
    run = oddsmith("tune", draft, "--rtp", "96%", "--out", "mine.xlsx", cwd=folder)
    assert (run.returncode, "would replace" in run.stderr) == (2, True)


def test_solve_sets_games_side_by_side(folder):
    output = oddsmith("solve", "sma", "smc", "lighthouse-draft.toml", "casino", cwd=folder).stdout
    assert cells(output, "return") == ["675%", "919%", "94.0231%", "-"]
    assert cells(output, "median attempts") == ["-", "-", "-", "54"]
    listed = json.loads(oddsmith("solve", "sma", "smb", "--json").stdout)
    assert [each["rtp_exact"] for each in listed] == ["27/4", "1435/32"]
    assert "one game" in oddsmith("solve", "sma", "smb", "--html", "a.html", cwd=folder).stderr
