import enum
import os
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from games import Lucky
from hypothesis import given
from hypothesis import strategies as st
from oddsmith import (
    SMA,
    Casino,
    FreeSpins,
    Lines,
    Rule,
    Scatter,
    SlotMachine,
    VideoSlot,
    Ways,
    Wild,
    load,
    save,
    solve,
)

pytestmark = pytest.mark.filterwarnings("ignore:.*not the same symbol")

EXAMPLES = Path(__file__).parents[2] / "examples"
VIDEO_SETTINGS = "name seed reels rows cost scoring pays wild scatter free_spins".split()
TEXT = st.text(max_size=5)
SYMBOLS = st.lists(TEXT.filter(lambda text: text != "*"), min_size=4, max_size=6, unique=True)
SEEDS = st.none() | st.integers(0, 2**130)
WEIGHTS = (
    st.integers(1, 10**6)
    | st.fractions(Fraction(1, 50), 9, max_denominator=50)
    | st.integers(1, 10**4).map(lambda number: number / 1000)
)


@pytest.fixture(scope="module")
def again(tmp_path_factory):
    file = tmp_path_factory.mktemp("saved") / "game.toml"

    def saved_and_loaded(game):
        save(game, file)
        return load(file)

    return saved_and_loaded


@st.composite
def slot_machines(draw):
    symbol = st.sampled_from(draw(SYMBOLS))
    reel = st.lists(symbol, min_size=1, max_size=30) | st.dictionaries(symbol, WEIGHTS, min_size=1)
    reels = draw(st.lists(reel, min_size=1, max_size=4))
    places = [st.sampled_from(list(reel)) for reel in reels]
    rule = st.builds(
        Rule,
        st.integers(0, 1000),
        pattern=st.tuples(*(p | st.just("*") | st.lists(p, min_size=1) for p in places)),
        count=st.none() | st.dictionaries(places[0], st.integers(0, 1), min_size=1, max_size=1),
        alike=st.sampled_from([None, 1, [len(reels)]]),
        name=st.none() | TEXT,
    )
    rules = draw(st.lists(rule, min_size=1, max_size=3))
    cost = draw(st.integers(1, 99))
    return SlotMachine(reels, rules=rules, cost=cost, name=draw(TEXT), seed=draw(SEEDS))


@st.composite
def video_slots(draw):
    wild, scatter, *paid = symbols = draw(SYMBOLS)
    strips = st.tuples(*map(st.permutations, [[scatter, *paid] * 2, symbols * 5, symbols * 2]))
    by_count = st.dictionaries(st.integers(1, 3), st.integers(0, 99), min_size=1)
    lines = st.lists(st.tuples(*[st.integers(0, 1)] * 3), min_size=1, unique=True)
    directions = st.sampled_from(["left", "anywhere"])
    scoring = draw(st.just(Ways()) | st.builds(Lines, lines, direction=directions))
    pays = draw(st.dictionaries(st.sampled_from(paid), by_count, min_size=1))
    wins = [(symbol, count) for symbol, runs in pays.items() for count in runs]
    free_spins = st.builds(
        FreeSpins,
        multiplier=st.integers(1, 5),
        reels=st.none() | strips,
        retrigger=st.booleans(),
        unmultiplied=st.lists(st.sampled_from(wins), unique=True),
    )
    free_spins = draw(st.none() | free_spins)
    times_cost = draw(by_count if free_spins is None else st.none() | by_count)
    return VideoSlot(
        draw(strips),
        rows=2,
        cost=draw(st.integers(1, 99)),
        scoring=scoring,
        pays=pays,
        wild=draw(st.sampled_from([None, Wild(wild, multiplier=1 + (scoring != Ways()))])),
        scatter=Scatter(scatter, times_cost=times_cost, awards=free_spins and {3: 2}),
        free_spins=free_spins,
        name=draw(TEXT),
        seed=draw(SEEDS),
    )


@pytest.mark.slow
@given(slot_machines())
def test_a_slot_machine_comes_back_with_its_settings_and_odds(again, machine):
    loaded = again(machine)
    for setting in ("reels", "rules", "cost", "name", "seed"):
        assert getattr(loaded, setting) == getattr(machine, setting)
    assert solve(loaded) == solve(machine)
    assert machine.seed is None or loaded.play() == machine.play()


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*(falls for|is on no reel)")
@given(video_slots())
def test_a_video_slot_comes_back_with_its_settings_and_odds(again, game):
    loaded = again(game)
    for setting in VIDEO_SETTINGS:
        assert getattr(loaded, setting) == getattr(game, setting)
    assert solve(loaded) == solve(game)
    assert game.seed is None or loaded.play() == game.play()


def test_every_kind_of_number_keeps_its_value(again):
    weights = [np.float32(0.1), np.int64(3), Decimal("0.12345678901234567"), Fraction(4, 2), 0]
    reels = [dict(zip("abcde", weights, strict=True)), {"a": 2**64 - 2, "b": 1}, {"a": 1e-30}]
    machine = SlotMachine(reels, rules=[Rule(3, alike=3)])
    assert solve(again(machine)) == solve(machine)


def test_any_character_is_saved_in_a_key_and_in_a_value(again):
    odd = [*map(chr, range(256)), "", "\u2028", "\U0001f352", "a.b", "a\n"]
    reels = [odd, dict.fromkeys(odd, 1)]
    assert again(SlotMachine(reels, rules=[Rule(1, alike=2)])).reels == reels


def test_class_attributes_are_saved_and_symbols_become_text(again):
    class Suit(str, enum.Enum):
        HEART = "heart"

    class Mixed(SlotMachine):
        reels = (range(3), np.array([1, 2]), [Suit.HEART, "*"])
        rules = (Rule(4, pattern=[(0, 1.0), 2, ["*"]]), Rule(1, count={Suit.HEART: 1}))
        cost = 3

    loaded = again(Mixed())
    assert loaded.reels == [["0", "1", "2"], ["1", "2"], ["heart", "*"]]
    assert solve(loaded) == solve(Mixed())


def test_a_saved_file_is_laid_out_for_editing(tmp_path):
    rules = [Rule(9, pattern=["Bell", ["Bell", 7]], name="bells")]
    machine = SlotMachine(
        [["Bell"] * 14, {"Bell": Fraction(1, 3), 7: 0.5}], rules=rules, name="Mine"
    )
    save(machine, tmp_path / "mine.toml")
    assert (tmp_path / "mine.toml").read_text().split("\n") == [
        *("format = 2", 'kind = "slot"', 'name = "Mine"', "cost = 1", "reels = [", "  ["),
        "   " + ' "Bell",' * 12,
        *('    "Bell", "Bell",', "  ],", '  { Bell = "1/3", 7 = 0.5 },', "]", ""),
        *("[[rules]]", 'name = "bells"', "pays = 9", 'pattern = ["Bell", ["Bell", "7"]]', ""),
    ]


def test_a_game_with_a_reel_file_is_saved_whole(again):
    game = load(EXAMPLES / "lighthouse.toml")
    assert solve(again(game)) == solve(game)


def on_one_reel(*stops, **attributes):
    machine = SlotMachine([stops], rules=[Rule(1, alike=1)])
    vars(machine).update(attributes)
    return machine


@pytest.mark.parametrize(
    ("machine", "message"),
    [
        (Lucky(), "Lucky cannot be saved: it has its own payout"),
        (SMA(), "SMA cannot be saved: it has its own payout"),
        (on_one_reel("a", spin=lambda: ("a",)), "its own spin"),
        (on_one_reel("a", pure=False), "pure = False"),
        (on_one_reel("a", rules=[]), "has no rules"),
        (on_one_reel("a", cost=0), "cost .* must be at least 1"),
        (SlotMachine(), "has no reels"),
        (on_one_reel(("a", "b")), r"\('a', 'b'\) is neither"),
        (on_one_reel(True), "True is neither"),
        (on_one_reel(1.5), "1.5 is neither"),
        (on_one_reel(7, "7"), "7 and '7' would be one symbol"),
        (on_one_reel("\ud800"), "not valid Unicode"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_a_file_cannot_hold_is_refused_and_the_old_file_stays(tmp_path, machine, message):
    (tmp_path / "old.toml").write_text("old")
    with pytest.raises(ValueError, match=message):
        save(machine, tmp_path / "old.toml")
    assert (os.listdir(tmp_path), (tmp_path / "old.toml").read_text()) == (["old.toml"], "old")


def test_wrong_arguments_are_named(tmp_path):
    with pytest.raises(TypeError, match="takes a machine"):
        save(Casino(), tmp_path / "casino.toml")
    with pytest.raises(ValueError, match=r"'reels\.ods' should end in \.toml"):
        save(on_one_reel("a"), tmp_path / "reels.ods")
