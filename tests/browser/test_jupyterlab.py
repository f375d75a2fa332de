"""Plays each widget in JupyterLab with real keys and clicks, and asks the kernel what happened."""

from functools import partial

import nbformat
from oddsmith import SMB, GameSpinner
from playwright.sync_api import expect

IMPORTS = "from oddsmith import *\n"
MAZE = """
tower, attic = WizardRoom(2, 0), WizardRoom(1, 30)
hall = ElfRoom(5, MonsterRoom(12, attic, ElfRoom(20, tower, attic)), MonsterRoom(15, tower, tower))
world = World(Girl(10, hall))
toy = widget(world)
toy"""
COUNT_TURNING_REELS = """() => {
    const animate = Element.prototype.animate;
    window.reelsTurned = 0;
    Element.prototype.animate = function (...motion) {
        window.reelsTurned += this.dataset.travel > 0;
        return animate.apply(this, motion);
    };
}"""


def test_the_maze_is_played_to_its_end_with_arrow_keys(lab):
    lab.run(IMPORTS + MAZE)
    lab.widget.locator(".oddsmith-stage").click()
    for key, fortune in [("Left", 15), ("Right", 3), ("Up", 3), ("Right", 23), ("Left", 76)]:
        lab.page.keyboard.press(f"Arrow{key}")
        expect(lab.status).to_contain_text(f"{fortune} coins")
        assert lab.kernel("toy.game.girl.fortune") == fortune
    assert lab.kernel("toy.game.girl.game_over, world.girl.fortune") == (True, 10)
    expect(lab.widget.locator("svg")).to_contain_text("She goes home with 76 coins")
    expect(lab.button("Left")).to_be_disabled()

    lab.page.keyboard.press("r")  # JupyterLab's own R would make this a raw cell.
    expect(lab.status).to_contain_text("10 coins")
    for fortune in (15, 0):
        lab.button("Right").click()
        assert lab.kernel("toy.game.girl.fortune") == fortune
    expect(lab.status).to_contain_text("The best way gives 76")


def test_the_lever_turns_the_reels_and_moves_the_reserve(lab):
    lab.run(IMPORTS + "toy = widget(SMB(seed=3))\ntoy")
    twin, reserve = SMB(seed=3), 50
    lever = lab.widget.locator("svg [data-action=pull]")
    space = partial(lab.page.keyboard.press, "Space")
    lab.page.evaluate(COUNT_TURNING_REELS)
    for pulls, pull in enumerate([lever.click, lab.button("Pull the lever").click, space], 1):
        pull()
        lab.page.wait_for_function(f"window.reelsTurned == {3 * pulls}")
        play = twin.play()
        reserve += play.payout - 1
        assert lab.kernel("toy.reserve") == reserve
        expect(lab.widget).not_to_contain_class("moving")
        expect(lab.status).to_contain_text(f"win {play.payout} " if play.payout else "No win")
        for reel, symbol in zip(
            lab.widget.locator("[data-travel]").all(), play.symbols, strict=True
        ):
            expect(reel.locator("> :first-child")).to_contain_text(symbol)
            expect(reel.locator("> :first-child")).to_be_in_viewport()
            expect(reel.locator("> :last-child")).not_to_be_in_viewport()
    assert reserve > 50


def test_the_wheel_spins_and_loses_no_rapid_press(lab):
    lab.run(IMPORTS + "toy = widget(GameSpinner(3, seed=5))\ntoy")
    twin = GameSpinner(3, seed=5)
    space = partial(lab.page.keyboard.press, "Space")
    for press, presses in (lab.button("Spin").click, 1), (space, 1), (space, 30):
        for _ in range(presses):
            press()
        last = twin.spins(presses)[-1]
        assert lab.kernel("toy.game.last_spin, toy.game.current_run()") == (
            last,
            twin.current_run(),
        )
        expect(lab.status).to_have_text(f"It shows {last}. Current run: {twin.current_run()}.")
    assert lab.kernel("toy.game.spins(20).tolist()") == twin.spins(20).tolist()


def test_a_video_slot_shows_its_winning_line(lab):
    lab.run(
        IMPORTS + "toy = widget(VideoSlot([['A']] * 3, rows=2, cost=2, scoring=Lines([[0, 1, 0]]), "
        "pays={'A': {3: 7}}))\ntoy"
    )
    lab.button("Pull the lever").click()
    expect(lab.widget.locator(".payline")).to_be_visible()
    expect(lab.status).to_contain_text("pays 7")
    assert lab.kernel("toy.reserve") == 100 - 2 + 7


def test_a_users_text_stays_text_and_her_error_is_shown(lab):
    lab.run(
        IMPORTS
        + """
class Odd(SlotMachine):
    name = "<b id=bold>$5 or $10</b>"
    reels = [["$x$", "<i id=slanted>"]] * 2
    def payout(self, symbols):
        return 1 // 0
Odd()""",
        "widget(Odd())",
        "from IPython.display import HTML\nHTML('$x^2$')",
    )
    expect(lab.page.locator("mjx-container")).to_have_count(1)
    expect(lab.page.locator(".oddsmith")).to_contain_text("<b id=bold>$5 or $10</b>")
    lab.button("Pull the lever").click()
    expect(lab.status).to_contain_text("ZeroDivisionError")
    expect(lab.page.locator("#bold, #slanted, .oddsmith mjx-container")).to_have_count(0)


def test_a_saved_notebook_still_shows_a_picture(lab):
    lab.run(IMPORTS + MAZE)
    expect(lab.status).to_contain_text("10 coins")
    spare = lab.page.locator(".oddsmith-spare")
    expect(spare).to_be_hidden()
    lab.command("docmanager:save")
    saved = nbformat.read(lab.path, 4).cells[0].outputs[0].data
    assert "The girl has 10 coins" in saved["image/svg+xml"]

    lab.shut_down_kernel()
    lab.open()
    expect(lab.page.get_by_text("model not found")).to_be_visible()
    expect(spare).to_be_visible()
    expect(spare).to_contain_text("10 coins")
