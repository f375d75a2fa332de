"""Plays the widgets with the messages that a browser sends. tests/browser uses a real one."""

import re
import sys
from xml.etree import ElementTree

import pytest
from games import Jackpot, Lucky, paying
from oddsmith import SMB, Casino, FreeSpins, GameSpinner, Play, Scatter, SlotMachine, widget


def press(toy, *actions):
    for action in actions:
        toy._receive(toy, action, [])
    return toy._scene["frames"][-1]["status"]


def pictures(toy):
    return [ElementTree.fromstring(frame["svg"]) for frame in toy._scene["frames"]]


def window(picture, rows=1):
    reels = picture.findall(".//*[@data-travel]")
    return tuple(tuple(list(cell.itertext())[-1] for cell in reel[:rows]) for reel in reels)


def test_the_maze_is_walked_and_started_again(world):
    toy = widget(world)
    assert press(toy, "left", "left", "left") == "She ends with 36 coins. The best way gives 76."
    assert toy._scene["frames"][0]["svg"] == toy.game.draw().svg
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
    assert "Free spin 500 of 500" in press(toy, "pull")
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


def test_the_saved_picture_is_the_present_one_and_stands_alone(world, video):
    odd = SlotMachine([["<b>&\x00"]], name='"><script>')
    for game, action in (world, "left"), (video, "pull"), (GameSpinner(10**18), "spin"), (odd, ""):
        toy = widget(game)
        press(toy, action)
        bundle, _ = toy._repr_mimebundle_()
        assert bundle["image/svg+xml"] == toy._scene["frames"][-1]["svg"]
        assert "application/vnd.jupyter.widget-view+json" in bundle
        assert ElementTree.fromstring(bundle["image/svg+xml"]).find(".//{*}script") is None


def test_what_cannot_be_played_is_refused():
    with pytest.raises(TypeError, match="takes a World, a machine or a GameSpinner, not Casino"):
        widget(Casino())
    with pytest.raises(TypeError, match=r"write SMB\(...\)"):
        widget(SMB)


def test_without_anywidget_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(ImportError, match=r"oddsmith\[notebook\]"):
        widget(SMB())
