"""Plays the widgets with the messages that a browser sends. tests/browser uses a real one."""

import math
import re
import sys
from dataclasses import dataclass
from xml.etree import ElementTree

import pytest
from games import Jackpot, Lucky, paying
from oddsmith import SMB, Casino, FreeSpins, GameSpinner, Play, Rule, Scatter, SlotMachine, widget
from pressed import meters, paid_by, pictures, press, recorded, texts, window


def test_the_maze_is_walked_and_started_again(world):
    toy = widget(world)
    assert press(toy, "left", "left", "left") == "She ends with 36 coins. The best way gives 76."
    assert toy._scene["frames"][0]["svg"] == toy.game.draw().svg  # It has no doors to click.
    press(toy, "restart", "up", None, {"action": "left"})
    assert toy.game == world
    assert "No way does better" in press(toy, "left", "right", "right", "left")


def test_a_machine_is_played_on_a_copy_that_follows_its_seed():
    machine = SMB(seed=1)
    toy, reserve = widget(machine), 50
    for _ in range(10):
        press(toy, "pull")
        play = machine.play()  # The widget has not moved this one on.
        reserve += play.payout - 1
        assert toy.reserve == reserve
        assert window(pictures(toy)[0]) == tuple((symbol,) for symbol in play.symbols)


def test_a_subclass_keeps_its_state_in_the_widgets_game():
    machine = Jackpot(seed=1)
    toy = widget(machine)
    press(toy, *["pull"] * 30)
    assert (toy.reserve + toy.game.pool, machine.pool) == (50, 0)


def test_a_machine_needs_no_reels_if_it_plays_by_itself():
    class Dice(SlotMachine):
        def play(self):
            return Play(range(12), 7)

    toy = widget(Dice())
    assert press(toy, "pull") == "You win 7 tokens!"
    assert window(pictures(toy)[0]) == tuple((str(face),) for face in range(12))


def test_the_reserve_runs_out_and_is_refilled():
    toy = widget(paying({0: 1}, cost=3))
    assert toy.reserve == 150
    toy.reserve = 7
    assert "Too few tokens" in press(toy, "pull", "pull", "pull")
    assert toy.reserve == 1
    press(toy, "refill")
    assert toy.reserve == 7
    with pytest.raises(ValueError, match="reserve must be at least 0, not -1"):
        toy.reserve = -1


def test_a_users_error_is_shown_and_costs_nothing():
    class Broken(Lucky):
        def payout(self, symbols):
            raise KeyError("Bell")

    toy = widget(Broken())
    with pytest.raises(KeyError):
        press(toy, "pull")
    assert (press(toy), toy.reserve) == ("KeyError: 'Bell'", 50)


@pytest.mark.parametrize("in_casino", [False, True])
def test_after_an_error_the_old_result_goes_and_the_jackpot_is_the_present_one(in_casino):
    class Fragile(SlotMachine):
        reels = (("x",),)
        pot = 0

        def payout(self, symbols):
            self.pot += 1
            print("pot is", self.pot)
            return 6 // (2 - self.pot)

    toy = widget(Casino([Fragile()]) if in_casino else Fragile())
    action = "play 0" if in_casino else "pull"
    press(toy, action)
    assert (meters(pictures(toy)[0], "WON"), recorded(toy)[-1]) == (["6"], "pot is 1")
    with pytest.raises(ZeroDivisionError):
        press(toy, action)
    [picture] = pictures(toy)
    assert {"pot: 2", "NO RESULT YET"} <= set(texts(picture))
    assert (meters(picture, "WON"), recorded(toy)[0], toy.reserve) == ([""], "pot is 2", 55)
    assert recorded(toy)[1].endswith("in payout: return 6 // (2 - self.pot)")


def test_a_flood_of_printing_is_cut_short():
    toy = widget(paid_by(lambda symbols: print(*range(250), sep="\n") or 0))
    press(toy, "pull")
    assert recorded(toy) == [*map(str, range(200)), "and 50 more lines"]


def test_every_remembered_value_is_shown():
    names = ["plays_so_far", "losses_in_a_row", "largest_win_so_far", "last_win", "jackpot"]

    class Counting(SlotMachine):
        reels = (("x",),)

        def payout(self, symbols):
            for name in names:
                setattr(self, name, 1000)
            return 0

    toy = widget(Counting())
    press(toy, "pull")
    shown = ", ".join(words for words in texts(pictures(toy)[0]) if ": " in words)
    assert sorted(shown.split(", ")) == sorted(f"{name}: 1,000" for name in names)


def test_a_name_of_a_colour_is_drawn_in_that_colour():
    def fills(toy, shape):
        found = pictures(toy)[0].findall(shape)
        return {it.text: tuple(bytes.fromhex(it.get("fill")[1:])) for it in found}

    inks = fills(widget(SlotMachine([["red", "Blue 7"]], rules=[Rule(1, alike=1)])), ".//{*}text")
    assert [inks[name].index(max(inks[name])) for name in ("red", "Blue 7")] == [0, 2]
    wheel = pictures(widget(GameSpinner(["red", "white"])))[0].find(".//*[@data-to]")
    assert wheel.findall("{*}path")[1].get("fill") == "#ffffff"
    assert [it.get("fill") == "#fff" for it in wheel.findall("{*}text")] == [True, False]


def test_a_video_slot_shows_each_spins_window_and_winning_lines(video):
    toy, reserve, free_spins = widget(video), 150, 0
    for _ in range(120):
        press(toy, "pull")
        played = video.play()
        reserve += played.payout - 3
        free_spins += len(played.steps) - 1
        for picture, step in zip(pictures(toy), played.steps, strict=True):
            assert window(picture, 2) == step.window
            lines = [video.scoring.paylines[p.line] for p in step.prizes if p.line is not None]
            for drawn, line in zip(picture.findall(".//{*}polyline"), lines, strict=True):
                heights = [
                    float(point.split(",")[1]) for point in drawn.get("points").split()[1:-1]
                ]
                assert [y > heights[0] for y in heights] == [row > line[0] for row in line]
    assert toy.reserve == reserve
    assert free_spins > 0


def test_a_long_round_skips_to_its_last_spin_and_pays_in_full(video):
    scatter = Scatter("S", awards={3: 500})
    free = FreeSpins(reels=[["A", "A"]] * 3)
    toy = widget(
        video.replace(
            reels=[["S", "K"], ["S", "W"], ["S", "Q"]],
            pays={"A": {3: 1}},
            scatter=scatter,
            free_spins=free,
        )
    )
    assert press(toy, "pull").endswith(
        "Skipped: 461 windows before this, with 1,383 won. The round paid 1,500."
    )
    assert recorded(toy)[2:-1] == [
        f"Free spin {spin}: 3 x A on line {line} pays 1"
        for spin in range(1, 501)
        for line in (1, 2, 3)
    ]
    assert len(pictures(toy)) == 40
    assert toy.reserve == 150 - 3 + 500 * 3


def test_the_wheel_stops_with_the_result_under_the_pointer():
    spinner = GameSpinner(5, seed=1)
    toy = widget(spinner)
    for _ in range(10):
        status = press(toy, "spin")
        assert status == f"It shows {spinner.spin()}. Current run: {spinner.current_run()}."
        wheel = pictures(toy)[0].find(".//*[@data-to]")
        turns = {
            part.text: float(re.search(r"\((.*)\)", part.get("transform"))[1])
            for part in wheel.findall("{*}text")
        }
        assert turns[str(toy.game.last_spin)] == -float(wheel.get("data-to"))


@pytest.mark.parametrize(
    ("sectors", "spans"),
    [
        ({"red": 18, "green": 2, "never": 0, (0, 0): 20}, {"red": (0, 162), "green": (162, 180)}),
        (["win"] * 25 + ["lose"] * 75, {"win": (0, 90), "lose": (90, 360)}),
    ],
)
def test_a_labelled_wheel_stops_in_the_results_own_wedge(sectors, spans):
    spinner = GameSpinner(sectors, seed=1)
    toy, seen = widget(spinner), set()
    for _ in range(30):
        status, result = press(toy, "spin"), spinner.spin()
        assert status == f"It shows {result}. Current run: {spinner.current_run()}."
        [picture] = pictures(toy)
        wheel = picture.find(".//*[@data-to]")
        under, (start, end) = -float(wheel.get("data-to")), spans.get(result, (180, 360))
        assert start < under < end
        arcs = [(path.get("d"), path.get("fill")) for path in wheel.findall("{*}path")]
        colour = [fill for arc, fill in arcs if starts_at(arc) < under][-1]
        assert picture.findall(".//{*}circle[@stroke-width='3']")[-1].get("fill") == colour
        seen.add((result, colour))
    assert len(seen) == len(dict(seen)) == len({colour for _, colour in seen}) > 1


@pytest.mark.parametrize(
    ("labels", "mark"),
    [(["black", "red"], "b"), (["black", "blue"], "bla"), (["Seat 101", "Seat 102"], "…101")],
)
def test_the_latest_spins_have_enough_letters_to_tell_them_apart(labels, mark):
    toy = widget(GameSpinner(dict(zip(labels, (10**9, 1), strict=True)), seed=1))
    press(toy, "spin", "spin")
    assert texts(pictures(toy)[0])[-2:] == [mark, mark]


def starts_at(arc):
    x, y = map(float, re.match(r"M0 0L(\S+) (\S+)A", arc).groups())
    return math.degrees(math.atan2(x, -y)) % 360


def test_the_saved_picture_is_the_present_one_and_stands_alone(world, video):
    odd = SlotMachine([["<b>&\x00"]], name='"><script>')
    for game, action in (world, "left"), (video, "pull"), (GameSpinner(10**18), "spin"), (odd, ""):
        toy = widget(game)
        press(toy, action)
        bundle, _ = toy._repr_mimebundle_()
        assert toy._scene["frames"][-1]["svg"] in bundle["image/svg+xml"]
        assert "run this cell" in bundle["text/plain"]
        assert "run this cell" in texts(ElementTree.fromstring(bundle["image/svg+xml"]))[1]
        assert "application/vnd.jupyter.widget-view+json" in bundle
        assert ElementTree.fromstring(bundle["image/svg+xml"]).find(".//{*}script") is None


def test_what_cannot_be_played_is_refused():
    with pytest.raises(TypeError, match="a GameSpinner or a World, not 'wheel'"):
        widget("wheel")
    with pytest.raises(TypeError, match=r"write SMB\(...\)"):
        widget(SMB)


def test_without_anywidget_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(ImportError, match=r"oddsmith\[notebook\]"):
        widget(SMB())


def test_a_penalty_takes_tokens_but_never_more_than_there_are():
    rules = [Rule(-30, pattern=["Skull"])]
    toy = widget(SlotMachine([["Skull"]], rules=rules, allow_penalties=True))
    assert (press(toy, "pull"), toy.reserve) == ("A penalty of 30 tokens!", 19)
    assert "Too few tokens" in press(toy, "pull")
    assert meters(pictures(toy)[0], "RESERVE") == ["0"]
    assert meters(pictures(toy)[0], "WON") == ["\N{MINUS SIGN}30"]


def test_a_machine_opens_on_no_result(video):
    for machine in (SMB(), video):
        [picture] = pictures(widget(machine))
        assert "NO RESULT YET" in texts(picture)
        assert window(picture) == ()


def test_long_symbols_can_be_told_apart():
    names = [
        "Golden Pharaoh Mask",
        "Golden Pharaoh Ring",
        *(f"{'a' * 40}{n}{'z' * 40}" for n in "12"),
    ]
    toy = widget(SlotMachine([[name] for name in names], rules=[Rule(0, alike=1)]))
    press(toy, "pull")
    cells = [reel[0] for reel in pictures(toy)[0].findall(".//*[@data-travel]")]
    assert [" ".join(cell.itertext()) for cell in cells[:2]] == names[:2]
    assert len({"".join(cell.itertext()) for cell in cells}) == 4
    assert len({cell[0].get("fill") for cell in cells}) == 4


def test_a_jackpot_is_shown_and_changes_only_once_the_reels_stop():
    toy = widget(Jackpot(pool=40, reels=[["blank"]] * 2))
    assert "pool: 40" in texts(pictures(toy)[0])
    press(toy, "pull")
    assert "pool: 40" in texts(pictures(toy)[0], "before")
    assert "pool: 41" in texts(pictures(toy)[0], "after")


def closed_over():
    pot, prize = 40, 0

    def payout(symbols):
        nonlocal pot
        pot += 1
        return prize

    return paid_by(payout)


def kept_in(style):
    @dataclass(slots=True)
    class Pot:
        tokens: int = 40

    class Keeper(SlotMachine):
        reels = (("x",),)
        pot = 40

        def __init__(self):
            super().__init__()
            self.prize, self.purse, self.seen = 0, Pot(), [0] * 40

    class Attribute(Keeper):
        def payout(self, symbols):
            self.pot += 1
            return self.prize

    class Shared(Keeper):
        def payout(self, symbols):
            Keeper.pot += 1
            return self.prize

    class Held(Keeper):
        def payout(self, symbols):
            self.purse.tokens += 1
            return self.prize

    class Listed(Keeper):
        def payout(self, symbols):
            self.seen.append(symbols)
            return self.prize

    return {"attribute": Attribute, "class": Shared, "object": Held, "list": Listed}[style]()


@pytest.mark.parametrize(
    ("machine", "first", "then"),
    [
        (closed_over(), ["pot: 40"], "pot: 41"),
        (kept_in("attribute"), ["pot: 40"], "pot: 41"),
        (kept_in("class"), ["pot: 40"], "pot: 41"),
        (kept_in("object"), ["purse.tokens: 40"], "purse.tokens: 41"),
        (kept_in("list"), [], "seen: 41 items"),
    ],
)
def test_memory_is_shown_wherever_it_is_kept_and_constants_are_not(machine, first, then):
    toy = widget(machine)
    assert [words for words in texts(pictures(toy)[0]) if ": " in words] == first
    press(toy, "pull")
    assert [words for words in texts(pictures(toy)[0]) if ": " in words] == [then]


def test_a_closures_memory_is_copied_too():
    machine = closed_over()
    press(widget(machine), "pull", "pull")
    assert "pot: 40" in texts(pictures(widget(machine))[0])
