"""What users stored with a release must open whole in every later one.

Each folder in tests/stored/ was written once and never changes. To add one for a new format
version, run `python tests/test_stored.py format-N`. For new classes alone, name them too, as in
`python tests/test_stored.py functions-1 Odds Sample`. The game files of reels-1 were typed, since
`save` writes neither counts nor a sheet's name.
"""

import json
import pickle
import sys
from dataclasses import fields, is_dataclass
from itertools import product
from pathlib import Path

import pytest
from oddsmith import Lines, Prize, PrizeOdds, Round, Step, VideoSlot, Win, load, save, solve
from specimens import checksum_prize, game_files, outside, public_classes, specimens

STORED = Path(__file__).parent / "stored"
FILES = sorted(path for path in STORED.glob("*/*") if path.suffix in (".pickle", ".toml"))


def opened(path):
    return load(path) if path.suffix == ".toml" else pickle.loads(path.read_bytes())


def assert_holds(now, then):
    """A later release may add attributes, and round floats differently."""
    if isinstance(then, dict):
        for name in then:
            assert_holds(now[name], then[name])
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_holds(*pair)
    else:
        assert now == (pytest.approx(then, rel=1e-9) if isinstance(then, float) else then)


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_stored_file_opens_whole(path):
    expected = json.loads((path.parent / "expected.json").read_text("utf-8"))
    assert_holds(outside(opened(path)), expected[path.name])


def test_a_payout_that_an_earlier_release_took_is_trusted_and_can_be_stored_again():
    game = opened(STORED / "line-payouts-1/checksum.pickle")
    with pytest.raises(ValueError, match="trusted"):
        game.replace(scoring=Lines([[0, 0, 0]], payout=checksum_prize))
    again = pickle.loads(pickle.dumps(game)).replace(reels=[["A", "Z"]] * 3)
    prizes = [checksum_prize(line) for line in product("AZ", repeat=3)]
    assert solve(again).rtp * again.cost == 2 * sum(prizes) / 8  # It has two lines.


def test_every_public_class_has_a_stored_pickle():
    assert public_classes() <= {type(opened(path)) for path in FILES if path.suffix == ".pickle"}


def test_every_setting_is_a_key_in_a_stored_file():
    games = [load(path) for path in FILES if path.suffix == ".toml"]
    records = [game for game in games if is_dataclass(game)]
    records += [rule for game in games for rule in getattr(game, "rules", ())]
    given = set()
    for record in records:
        for name, value in record._given().items():
            given.add((type(record), name))
            records += filter(is_dataclass, value if isinstance(value, tuple) else [value])
    kinds = set(filter(is_dataclass, public_classes())) - {Prize, PrizeOdds, Round, Step, Win}
    assert VideoSlot in kinds
    assert {(kind, field.name) for kind in kinds for field in fields(kind)} <= given


def store(folder, classes):
    folder.mkdir(parents=True)
    expected = {}
    for name, value in specimens().items():
        if classes and type(value).__name__ not in classes:
            continue
        path = folder / f"{name.replace(' ', '-')}.pickle"
        path.write_bytes(pickle.dumps(value, protocol=4))
        expected[path.name] = outside(pickle.loads(path.read_bytes()))
    for name, game in ({} if classes else game_files()).items():
        save(game, folder / f"{name}.toml")
        expected[f"{name}.toml"] = outside(load(folder / f"{name}.toml"))
    lines = [f"{json.dumps(name)}: {json.dumps(seen)}" for name, seen in expected.items()]
    (folder / "expected.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


@pytest.mark.parametrize("name", specimens())
@pytest.mark.slow
def test_a_pickle_made_today_opens_whole(name):
    value = specimens()[name]
    assert outside(pickle.loads(pickle.dumps(value))) == outside(value)


if __name__ == "__main__":
    store(STORED / sys.argv[1], sys.argv[2:])
