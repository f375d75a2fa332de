"""Video slots as Python objects: settings, seeds, pickles, and their place in a casino."""

import copy
import gc
import inspect
import json
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from games import is_plausible
from oddsmith import (
    Casino,
    FreeSpins,
    Lines,
    Machine,
    MachineOdds,
    Scatter,
    VideoSlot,
    Ways,
    Wild,
    simulate,
    solve,
)
from video.plain_video import long_game, random_game

pytestmark = pytest.mark.filterwarnings("ignore:.*(falls for|is on no reel)")
ARGUMENTS = inspect.signature(VideoSlot).parameters


def little(**changes):
    return VideoSlot(
        [list("AABSWBx"), list("ABxSWBAxB"), list("BAxSAxBx")],
        rows=2,
        cost=4,
        scoring=Lines([[0, 0, 0], [1, 1, 1], [0, 1, 0]]),
        pays={"A": {3: 10}, "B": {2: 1, 3: 5}},
        wild=Wild("W", multiplier=2),
        scatter=Scatter("S", times_cost={3: 2}, awards={2: 2}),
        free_spins=FreeSpins(multiplier=2),
    ).replace(**changes)


def arguments(game):
    return {name: getattr(game, name) for name in ARGUMENTS}


def copies(thing):
    pickles = [pickle.loads(pickle.dumps(thing, protocol)) for protocol in (0, 2, 5)]
    return [*pickles, copy.copy(thing), copy.deepcopy(thing)]


@pytest.mark.parametrize("seed", range(24))
def test_attributes_make_the_same_game_again(seed):
    game = random_game(seed).replace(name="Again", seed=seed)
    for again in [VideoSlot(**arguments(game)), game.replace(), *copies(game)]:
        assert arguments(again) == arguments(game)
        assert solve(again) == solve(game)


def test_settings_are_read_only_all_the_way_down():
    game = little()
    for name in ARGUMENTS:
        with pytest.raises(AttributeError):
            setattr(game, name, getattr(game, name))
    for mapping in (game.pays, game.pays["A"], game.scatter.awards):
        with pytest.raises(TypeError, match="read-only"):
            mapping[3] = 1
    pays = copy.deepcopy(game.pays)
    pays["A"][3] = 11
    assert (game.replace(pays=pays).pays["A"], game.pays["A"]) == ({3: 11}, {3: 10})


def test_parts_are_equal_by_value_and_their_repr_makes_them_again():
    parts = [
        *(Lines([[0, 1, 0]]), Lines([[0, 1, 0]], direction="anywhere"), Ways()),
        *(Wild("W"), Wild("W", multiplier=2), Scatter("W"), Scatter("W", awards={3: 5})),
        *(FreeSpins(), FreeSpins(reels=[[1], [2]], retrigger=False, unmultiplied=[[1, 5]])),
    ]
    assert len(set(parts)) == len(parts)
    for part in parts:
        assert part != "text"
        assert {part, eval(repr(part)), *copies(part)} == {part}


def test_the_signatures_in_the_guide_work_by_position():
    assert Wild("W", 2) == Wild("W", multiplier=2)
    assert Lines([[0, 0, 0]], "both").direction == "both"
    assert Scatter("S", {3: 1}, {4: 8}) == Scatter("S", times_cost={3: 1}, awards={4: 8})
    free = FreeSpins(3, [["A"]] * 3, False, [("A", 3)])
    assert (free.multiplier, free.retrigger, free.unmultiplied) == (3, False, (("A", 3),))


def test_a_repr_leaves_the_defaults_out():
    assert repr(Scatter("S", awards={3: 5})) == "Scatter('S', awards={3: 5})"
    assert repr(FreeSpins(retrigger=False)) == "FreeSpins(retrigger=False)"


@pytest.mark.parametrize("kind", [VideoSlot, Wild, Ways])
def test_a_subclass_is_refused_since_the_odds_would_ignore_its_methods(kind):
    with pytest.raises(TypeError, match=f"{kind.__name__} cannot be subclassed"):
        type("Mine", (kind,), {})


def test_free_spins_come_and_go_with_the_scatters_awards():
    game = little(free_spins=None)
    assert game.free_spins == FreeSpins()
    assert game.replace(scatter=None).free_spins is None


def test_symbols_may_be_any_hashable_values_and_numbers_numpys():
    game = VideoSlot(
        [np.array([7, 8]), [7, None], [7, (1, 2)]],
        rows=np.int8(1),
        cost=2.0,
        scoring=Lines(np.zeros((1, 3), int)),
        pays={7: {np.int64(3): 16.0}},
    )
    assert solve(game).rtp == 1
    assert game.window(np.ones(3, int)) == ((8,), (None,), ((1, 2),))


def test_repr_sums_the_game_up():
    assert repr(little(name="Wee")) == "<VideoSlot 'Wee': 3x2, 3 lines, free spins, cost 4>"
    assert "4,096 ways" in repr(long_game(6, 4, None, 60))


def test_the_first_stop_of_seed_zero_comes_from_the_published_keystream():
    game = long_game(5, 3, 1, 1000).replace(seed=0)
    assert game.play().steps[0].stops[0] == 0x53F9_5507_6A9A_F49B * 1000 >> 64


def test_what_a_seed_gives_in_play_never_changes():
    game = little(seed=2024)
    rounds = [game.play() for _ in range(12)]
    assert [played.payout for played in rounds] == [0, 3, 0, 3, 1, 2, 0, 0, 0, 32, 5, 0]
    assert [step.stops for played in rounds for step in played.steps][:6] == [
        (6, 1, 0),
        (2, 4, 1),
        (0, 5, 2),
        (2, 4, 5),
        (2, 7, 7),
        (3, 1, 2),
    ]


def test_a_seeded_copy_goes_on_with_the_same_rounds_and_replace_starts_afresh():
    game = little(seed=5)
    first = [game.play() for _ in range(7)]
    solve(game)
    simulate(game, 100)
    twins = copies(game)
    later = [game.play() for _ in range(20)]
    for twin in twins:
        assert [twin.play() for _ in range(20)] == later
    fresh = game.replace()
    assert [fresh.play() for _ in range(27)] == first + later


def test_copies_without_a_seed_play_differently():
    plays = [tuple(twin.play() for _ in range(20)) for twin in copies(little())]
    assert len(set(plays)) == len(plays)


def test_a_round_can_be_copied_and_printed():
    played = little(seed=1).play([3, 3, 3])
    assert played.steps[0].stops == (3, 3, 3)
    assert len(played.steps) >= 3
    assert copies(played) == [played] * 5
    assert "Prize(symbol='S', count=3, cells=((0, 0), (1, 0), (2, 0)), amount=8)" in repr(played)


def test_a_cycle_through_a_symbol_is_collected():
    class Symbol:
        pass

    symbol = Symbol()
    game = VideoSlot([[symbol]] * 3, rows=1, cost=1, scoring=Ways(), pays={symbol: {3: 1}})
    played = game.play()
    symbol.kept = (game, played, played.steps, Wild(symbol), Scatter(symbol))
    alive = weakref.ref(symbol)
    del symbol, game, played
    gc.collect()
    assert alive() is None


def test_odds_are_plain_data_whatever_has_been_worked_out():
    odds = solve(little(seed=1))
    assert isinstance(odds, MachineOdds)
    early = copies(odds)
    payouts = odds.payouts
    for twin in [*early, *copies(odds), solve(little(seed=2))]:
        assert twin == odds
        assert (twin.payouts, twin.std) == (payouts, odds.std)
    assert odds != solve(little(reels=[strip[::-1] for strip in little().reels]))
    data = json.loads(json.dumps(odds.to_dict()))
    assert sum(data["breakdown"].values()) == pytest.approx(data["rtp"])
    assert data["prizes"][0]["prize"] == ["A", 3]
    assert all(words in str(odds) for words in ("from free spins", "feature rate", "3 x A"))


@pytest.mark.parametrize("game", [little(), long_game(5, 4, 12, 100)], ids=["small", "large"])
@pytest.mark.slow
def test_simulate_gives_one_result_for_a_seed_however_the_work_is_shared(game):
    n = 2_500_001
    sample = simulate(game, n, seed=3, threads=1)
    assert simulate(game.replace(), n, seed=3, threads=3) == sample
    with ThreadPoolExecutor(2) as pool:
        assert simulate(game, n, seed=3, executor=pool) == sample
    assert simulate(game, n, seed=4) != sample


def test_a_visit_records_paid_windows_and_its_seed_replays_it():
    game = little(seed=9, name="Wee")
    assert isinstance(game, Machine)
    casino = Casino([game], tokens=100, goal=200)
    visit = casino.visit(seed=1)
    assert str(casino.visit(seed=1)) == str(visit)
    plain = [win for win in visit.wins if sum(win.symbols, ()).count("S") < 2]
    assert 0 < len(plain) < len(visit.wins)
    for win in plain:
        assert win.amount == sum(prize.amount for prize in game.evaluate(win.symbols))
    assert game.play() == little(seed=9).play()


@pytest.mark.parametrize(
    "game",
    [little(), little(scatter=None, free_spins=None), long_game(5, 4, 12, 100)],
    ids=["free spins", "none", "large"],
)
@pytest.mark.slow
def test_simulated_visits_agree_with_a_casinos_odds(game):
    casino = Casino([game], tokens=5 * game.cost, goal=10 * game.cost)
    odds, n = solve(casino), 100_000
    assert 0.01 < odds.ruin < 0.99
    assert is_plausible(round(simulate(casino, n, seed=1).ruin * n), n, odds.ruin)
