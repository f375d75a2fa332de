"""Plays each widget in JupyterLab with real keys and clicks, and asks the kernel what happened."""

import base64
import re
from functools import partial

import nbconvert
import nbformat
from oddsmith import SMB, Casino, GameSpinner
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


def test_a_wild_is_seen_to_spread_and_symbols_to_fall(lab):
    lab.run(
        IMPORTS
        + """
rules = dict(rows=2, cost=1, scoring=Anywhere(), pays={"A": {3: 7}})
spreads = VideoSlot([["A", "K"], ["W", "Q"], ["J", "T"]], wild=Wild("W", expands=True), **rules)
falls = VideoSlot([list("AKQJ")] * 3, cascade=Cascade(), **rules)
seed = next(seed for seed in range(999) if falls.replace(seed=seed).play().payout)
display(widget(spreads), widget(falls.replace(seed=seed)))"""
    )
    # Each symbol's place halfway through its animation, in rows above its place at the end.
    lab.page.evaluate("""() => {
        const animate = Element.prototype.animate;
        window.moved = { grow: [], fall: [] };
        Element.prototype.animate = function (...motion) {
            const animation = animate.apply(this, motion);
            const kind = ["grow", "fall"].find((it) => Number(this.dataset[it]));
            if (kind && this.tagName === "g") {
                animation.currentTime = motion[1].duration / 2;
                moved[kind].push(-new DOMMatrix(getComputedStyle(this).transform).f / 66);
            }
            return animation;
        };
    }""")
    for place, words in enumerate(["3 x A with wild W pays 7", "No more wins. The round paid 7."]):
        lab.button("Pull the lever").nth(place).click()
        expect(lab.status.nth(place)).to_contain_text(words)
    moved = lab.page.evaluate("window.moved")
    assert (len(moved["grow"]), len(moved["fall"]) >= 3) == (1, True)
    assert all(0.1 < abs(rows) < 0.9 for rows in moved["grow"] + moved["fall"])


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


def test_a_saved_notebook_says_to_run_the_cell(lab):
    lab.run(IMPORTS + "widget(SMB())")
    expect(lab.status).to_contain_text("Pull the lever")
    still = lab.page.locator(".oddsmith-still")
    expect(still).to_be_hidden()
    lab.command("docmanager:save")
    saved = nbformat.read(lab.path, 4)

    lab.shut_down_kernel()
    lab.open()
    expect(still).to_be_visible()
    expect(still).to_contain_text("run this cell")
    expect(lab.page.get_by_text("model not found")).to_be_hidden()
    still.click()
    for key in ("r", "1", "Shift+Enter"):  # The first two would make it a raw cell, or a heading.
        lab.page.keyboard.press(key)
    expect(lab.status).to_contain_text("Pull the lever")
    expect(still).to_be_hidden()

    # Jupyter trusts only the very notebook that it saved.
    saved.cells.append(nbformat.v4.new_markdown_cell("A copy"))
    lab.shut_down_kernel()
    nbformat.write(saved, lab.path)
    lab.open()
    expect(lab.page.locator(".jp-OutputArea").first).to_have_text(
        "To play, run this cell in Jupyter.", use_inner_text=True
    )

    page, _ = nbconvert.HTMLExporter().from_notebook_node(saved)
    tab = lab.page.context.new_page()
    tab.set_content(re.sub(r"(?s)<script.*?</script>", "", page))  # Those are on the internet.
    picture = tab.locator(".jp-OutputArea img")
    expect(picture).to_be_visible()
    assert b"run this cell" in base64.b64decode(picture.get_attribute("src").partition(",")[2])
    expect(tab.locator(".oddsmith-still")).to_be_hidden()


def test_a_click_takes_a_door_and_space_does_not_scroll(lab):
    lab.run(IMPORTS + MAZE, "print('\\n' * 200)")
    expect(lab.status).to_contain_text("10 coins")
    picture = lab.widget.locator("svg")
    picture.dblclick(position={"x": 560, "y": 250})
    assert lab.kernel("toy.game == world.move('right')")
    place = lab.widget.bounding_box()
    for key in ("Space", "ArrowDown"):
        lab.page.keyboard.press(key)
    lab.page.wait_for_timeout(500)
    assert lab.widget.bounding_box() == place
    lab.page.keyboard.press("r")
    expect(lab.status).to_contain_text("10 coins")
    picture.click(position={"x": 80, "y": 250})
    assert lab.kernel("toy.game == world.move('left')")


def test_a_double_click_pays_for_one_play_and_printing_shows(lab):
    lab.run(
        IMPORTS
        + """
class Chatty(SlotMachine):
    reels = [["x"]]
    def payout(self, symbols):
        print("<b>saw</b>", symbols)
        return 0
toy = widget(Chatty())
toy"""
    )
    lab.button("Pull the lever").dblclick()
    assert lab.kernel("toy.reserve") == 49
    expect(lab.widget.get_by_role("log")).to_have_text("<b>saw</b> ('x',)")


def test_the_casino_is_played_to_its_end_with_keys_and_clicks(lab):
    lab.run(
        IMPORTS
        + """
sure = SlotMachine([["Bell"]] * 3, rules=[Rule(11, alike=3)], name="Sure")
even = SlotMachine([["Plum"]] * 3, rules=[Rule(1, alike=3)], name="SMA")  # for the key A
toy = widget(Casino([even, sure], tokens=5, goal=30))
toy"""
    )
    lab.page.evaluate(COUNT_TURNING_REELS)
    lab.widget.locator("svg [data-action='play 1']").first.click()
    expect(lab.widget.get_by_role("log")).to_have_text(
        "at #1 Sure paid 11 - Output: (Bell, Bell, Bell) - Current player's reserve: 15"
    )
    assert lab.page.evaluate("window.reelsTurned") == 3
    lab.page.keyboard.press("2")
    lab.button("2: Sure").click()
    expect(lab.status).to_contain_text("Reached the goal after 3 attempts, with 35 tokens.")
    expect(lab.button("1: SMA")).to_be_disabled()

    for key in ("r", "1", "a"):  # JupyterLab's own would make a raw cell, a heading and a new cell.
        lab.page.keyboard.press(key)
    expect(lab.status).to_contain_text("SMA: ")
    assert lab.kernel("toy.visit.attempts") == 2


def test_random_picks_are_the_visit_of_their_seed(lab):
    lab.run(IMPORTS + "toy = widget(Casino(max_attempts=6))\ntoy")
    lab.button("Pick at random").click()
    for _ in range(5):
        lab.page.keyboard.press("Space")
    expect(lab.button("Pick at random")).to_be_disabled()
    seed, story = lab.kernel("toy.visit.seed, str(toy.visit)")
    assert story == str(Casino(max_attempts=6).visit(seed))


def test_a_press_during_free_spins_hurries_them_and_skips_none(lab):
    lab.run(
        IMPORTS
        + """
long = "A name that makes the words wrap"
toy = widget(VideoSlot(
    [["S"], ["K"], ["K"]], rows=1, cost=1, scoring=Ways(), pays={long: {3: 10}},
    scatter=Scatter("S", awards={1: 6}),
    free_spins=FreeSpins(reels=[[long]] * 3),
))
toy"""
    )
    lever = lab.button("Pull the lever")
    place = lever.bounding_box()
    lab.status.evaluate("""(status) => {
        window.said = [];
        const note = (changes) => said.push(...changes.map((it) => it.addedNodes[0].textContent));
        new MutationObserver(note).observe(status, { childList: true });
    }""")
    lever.click()
    expect(lab.status).to_contain_text("Free spin")
    lab.page.keyboard.press("Space")
    expect(lab.status).to_contain_text("The round paid 60")
    said = lab.page.evaluate("window.said")
    assert [words.split(".")[0] for words in said[1:]] == [
        f"Free spin {n} of 6" for n in range(1, 7)
    ]
    assert lab.kernel("toy.reserve") == 50 - 1 + 60
    assert lab.status.bounding_box()["height"] > 30
    assert lever.bounding_box() == place
    assert lab.widget.get_by_role("log").inner_text().count("pays 10") == 6


def test_jupyters_shortcuts_work_while_a_widget_has_the_keys(lab):
    lab.run(IMPORTS + "runs = globals().get('runs', 0) + 1\ntoy = widget(SMB())\ntoy")
    lab.kernel("globals().update(kept=toy)")
    lab.widget.locator(".oddsmith-status").click()
    with lab.page.expect_response(
        lambda response: response.request.method == "PUT" and lab.name in response.url
    ):
        lab.page.keyboard.press("Control+s")
    lab.page.keyboard.press("Shift+Enter")
    lab.page.wait_for_function("document.querySelectorAll('.jp-Cell').length == 2")
    assert lab.kernel("runs, kept._scene['is_animated']") == (2, False)


def test_a_widget_whose_kernel_has_gone_says_to_run_the_cell_again(lab):
    lab.run(IMPORTS + "widget(GameSpinner(3))")
    lab.button("Spin").click()
    expect(lab.status).to_contain_text("It shows")
    lab.page.wait_for_timeout(3000)
    expect(lab.widget.get_by_role("alert")).to_be_empty()
    lab.page.evaluate("window.jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    lab.button("Spin").click()
    expect(lab.widget.get_by_role("alert")).to_contain_text("run this cell again")


def test_a_plot_follows_the_theme(lab):
    lab.run("%matplotlib inline", IMPORTS + "plot.payouts(SMA());")
    picture = lab.page.get_by_alt_text("What SMA pays")
    expect(picture).to_have_css("filter", "none")
    lab.command("apputils:change-theme", theme="JupyterLab Dark")
    expect(picture).to_have_css("filter", "invert(0.933) hue-rotate(180deg)")
    lab.command("apputils:change-theme", theme="JupyterLab Light")
    expect(picture).to_have_css("filter", "none")
