import sys

import pytest
from games import paying
from oddsmith import SMA, Casino, GameSpinner, Odds, Sample, simulate, solve
from specimens import specimens

pytestmark = pytest.mark.slow  # pandas takes a second to import.


def test_every_result_has_a_table_of_plain_numbers():
    results = {name: each for name, each in specimens().items() if hasattr(each, "to_dict")}
    assert {"video odds", "maze sample", "WaitOdds"} <= results.keys()
    for name, result in results.items():
        table = result.to_frame()
        if not isinstance(result, Odds | Sample):  # A function's results may be anything.
            assert set(map(str, table.dtypes)) == {"int64", "float64"}, name
            assert table.iloc[:, 0].is_monotonic_increasing, name
        assert table.iloc[:, -1].sum() == pytest.approx(1 - getattr(result, "endless", 0)), name


def test_the_tables_hold_the_figures():
    assert solve(SMA()).to_frame().to_dict("list") == {
        "payout": [0, 2, 100],
        "chance": [11 / 16, 4 / 16, 1 / 16],
    }
    casino = Casino([paying({3: 1})], tokens=1, goal=4)
    sample = simulate(casino, 9)
    assert sample.to_frame().to_dict("list") == {"reserve": [5], "count": [9], "share": [1]}
    assert solve(casino).to_frame("lengths").to_dict("list") == {"length": [2], "chance": [1]}
    assert simulate(GameSpinner(["a"]), 9).to_frame("counts").values.tolist() == [["a", 9, 1]]
    with pytest.raises(ValueError, match="'final_reserves' or 'lengths', not 'ruin'"):
        sample.to_frame("ruin")

    table = casino.visit().to_frame()
    assert table.to_dict("list") == {"attempt": [0, 1, 2], "reserve": [1, 3, 5]}
    table.loc[0, "reserve"] = 0  # It is the user's own to change.


def test_without_pandas_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    for subject in (solve(SMA()), Casino().visit()):
        with pytest.raises(ImportError, match="pip install pandas"):
            subject.to_frame()
