from xml.etree import ElementTree

import pytest
from oddsmith import ElfRoom, Girl, MonsterRoom, WizardRoom, World

MOST = 2**63 - 1
WIZARD, GREEDY = WizardRoom(2, 10), WizardRoom(MOST, MOST)
CAVE = MonsterRoom(12, WIZARD, ElfRoom(20, WIZARD, WIZARD))
ROOMS = [WIZARD, CAVE, CAVE.right, GREEDY, WizardRoom(0, 0), ElfRoom(MOST, GREEDY, GREEDY)]


def words(thing):
    """What a picture says in each form, without the SVG's title."""
    picture = thing.draw()
    texts = ElementTree.fromstring(picture.svg).findall(".//{*}text")
    return "\n".join(text.text for text in texts).replace(
        "\N{MULTIPLICATION SIGN}", "x"
    ), picture.text


@pytest.mark.parametrize(
    ("thing", "shown", "not_shown"),
    [
        (CAVE, ["take 12 coins", "adds 2x + 10", "gives 20"], ["over"]),
        (CAVE.right, ["give you 20 coins"], ["take"]),
        (WIZARD, ["add 2 x your fortune + 10"], ["gives", "takes", "adds"]),
        (GREEDY, [f"{MOST:,} x your fortune", f"+ {MOST:,}!"], []),
        (Girl(1, CAVE), ["1 coin"], ["coins", "take"]),
        (Girl(3_000_000_000, CAVE), ["3,000,000,000 coins"], []),
        (World(Girl(30, CAVE)), ["30 coins", "take 12"], ["over", "home"]),
        (World(Girl(3, CAVE)).move("left"), ["0 coins", "Game over"], ["will take"]),
        (World(Girl(5, WIZARD)).move("left"), ["goes home with 25 coins"], ["will add", "over"]),
    ],
)
def test_both_forms_tell_the_state_of_the_game(thing, shown, not_shown):
    for form in words(thing):
        assert [phrase for phrase in shown + not_shown if phrase in form] == shown


def test_each_sign_is_on_its_own_door():
    left, right = ElementTree.fromstring(CAVE.draw().svg).findall(".//{*}g[{*}text][@transform]")
    assert (left.get("transform"), left.findtext("{*}text")) == ("translate(80 290)", "wizard")
    assert (right.get("transform"), right.findtext("{*}text")) == ("translate(560 290)", "elf")
    assert ["wizard", "elf"] in [line.strip("|").split() for line in CAVE.draw().text.split("\n")]


def test_the_pile_grows_from_nothing_to_billions():
    pictures = [Girl(fortune, CAVE).draw() for fortune in [0, 1, 2, *(10**p for p in range(1, 12))]]
    letters = [picture.text.count("$") for picture in pictures]
    shapes = [picture.svg.count("<ellipse") for picture in pictures]
    assert letters[:4] == [0, 1, 2, 10]
    assert letters == sorted(set(letters))
    assert shapes == sorted(set(shapes))


@pytest.mark.parametrize("fortune", [0, 1, 10**9, MOST])
@pytest.mark.parametrize("room", ROOMS)
def test_a_scene_fits_a_terminal_and_can_share_a_page(room, fortune):
    picture = World(Girl(fortune, room)).draw()
    lines = picture.text.split("\n")
    assert picture.text.isascii()
    assert len(lines) <= 20
    assert max(map(len, lines)) < 80
    for element in ElementTree.fromstring(picture.svg).iter():
        assert not {"id", "class", "href"} & set(element.attrib)
        assert not element.tag.endswith(("style", "script"))


def test_everything_shows_itself_in_a_notebook():
    for thing in (CAVE, Girl(5, CAVE), World(Girl(5, CAVE))):
        picture = thing.draw()
        assert thing._repr_svg_() == picture._repr_svg_() == picture.svg
        assert str(picture) == picture.text


def test_a_picture_is_saved_as_svg_only(tmp_path):
    CAVE.draw().save(tmp_path / "cave.svg")
    assert (tmp_path / "cave.svg").read_text(encoding="utf-8") == CAVE.draw().svg
    with pytest.raises(ValueError, match=r"must end in \.svg"):
        CAVE.draw().save(tmp_path / "cave.png")
    with pytest.raises(FileNotFoundError):
        CAVE.draw().save(tmp_path / "nowhere" / "cave.svg")
