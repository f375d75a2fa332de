"""Where the reels are in a sheet. Each case runs as CSV and as XLSX."""

import random

import pytest
from files.reel_files import HEADER, REELS, RULES, as_csv, as_xlsx, grid, numbered, read

ROWS = grid()
ALIKE = "[[rules]]\npays = 9\nalike = 3"
DIGITS = [list("3141592653"), list("2718281845"), list("1414213562")]


@pytest.fixture(params=["csv", "xlsx"])
def reels_of(request, tmp_path):
    write = {"csv": as_csv, "xlsx": as_xlsx}[request.param]
    return lambda rows, rules=RULES: read(tmp_path, write(rows), f"strips.{request.param}", rules)


def changed(row, column, text, rows=ROWS):
    rows = [list(each) for each in rows]
    rows[row][column] = text
    return rows


@pytest.mark.parametrize(
    "header",
    [
        "Reel 1,Reel 2,Reel 3",
        "reel0,reel1,reel2",
        "R1,R2,R3",
        "BG_Reel_1,BG_Reel_2,BG_Reel_3",
        "Reel 1 (7 stops),Reel 2 (5 stops),Reel 3 (6 stops)",
        "Strip #1,Strip #2,Strip #3",
        "Walze 1,Walze 2,Walze 3",
        "1,2,3",
        "0,1,2",
        "A,B,C",
        "Reel A,Reel B,Reel C",
        "Left,Middle,Right",
        "First reel,Second reel,Third reel",
        "Reel,Reel,Reel",
    ],
)
def test_a_header_is_never_a_stop(reels_of, header):
    header = header.split(",")
    assert reels_of([header, *ROWS]) == REELS
    assert reels_of([["My game"], [], header, *ROWS]) == REELS
    assert reels_of([["Stop", *header], *numbered(ROWS)]) == REELS
    assert reels_of([["", *header], *numbered(ROWS, 0)]) == REELS
    for corner in ("line", "Base game", "WILD"):
        assert reels_of([[corner, *header], *numbered(ROWS, 0)]) == REELS


LAYOUTS = {
    "bare": ROWS,
    "title alone": [["Base game"], *ROWS],
    "title over a margin": [["", "Reel set 2"], [], *(["", *row] for row in ROWS)],
    "facts above": [["Game", "Test"], ["Wild", "WILD"], ["7", "5", "6"], HEADER, *ROWS],
    "stop numbers alone": numbered(ROWS),
    "title and stop numbers": [["Reels"], *numbered(ROWS, 0)],
    "numbers past the end": [["#", *HEADER], *numbered([*ROWS, [], []])],
    "numbers on the right": [[*HEADER, "Pos"], *([*r, str(n)] for n, r in enumerate(ROWS))],
    "any name on the right": [["R1", "R2", "R3", "line"], *([*r, n] for n, *r in numbered(ROWS))],
    "numbers of any name": [["Zeile", *HEADER], *numbered(ROWS)],
    "empty rows": [[], HEADER, ["", "", ""], *ROWS[:2], [" "], *ROWS[2:], [], []],
    "empty columns": [["", a, "", b, c, ""] for a, b, c in [HEADER, *ROWS]],
    "spaces": [[f" {cell}\u00a0\u200b" for cell in row] for row in [HEADER, *ROWS]],
    "columns in another order": [[c, a, b] for a, b, c in [HEADER, *ROWS]],
    "notes": [[*HEADER, "Notes"], [*ROWS[0], "moved up"], *ROWS[1:]],
    "decimals": [["Stop", *HEADER]]
    + [[f"{cell}.0" if cell.isdigit() else cell for cell in row] for row in numbered(ROWS)],
    "decomposed accent": changed(3, 2, "Cafe\u0301"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_gives_the_clean_reels(reels_of, layout):
    assert reels_of(LAYOUTS[layout]) == REELS


def test_symbols_that_look_like_something_else_stay_as_they_are(reels_of):
    odd = ["NA", "N/A", "null", "None", "nan", "TRUE", "007", "1e3", "7.5", "H_1", "R7", "3 BAR"]
    assert reels_of([HEADER, *grid([odd] * 3)], ALIKE) == [odd] * 3


def test_a_decimal_that_the_game_names_is_a_symbol(reels_of):
    assert reels_of([["Reel"], ["7.0"], ["7"]], '[[rules]]\npays=2\npattern=["7.0"]') == [
        ["7.0", "7"]
    ]


def test_first_stops_that_resemble_a_header_are_stops_under_one(reels_of):
    reels = [[first, "x", "y", first] for first in ("R1", "R2", "R3")]
    rules = '[[rules]]\npays = 2\npattern = ["R1", "R2", "R3"]'
    assert reels_of([HEADER, *grid(reels)], rules) == reels


def test_reels_of_digits_are_not_stop_numbers(reels_of):
    counting = [list("0123456789")] * 3
    assert reels_of([HEADER, *grid(counting)], ALIKE) == counting
    assert reels_of(grid(DIGITS), ALIKE) == DIGITS
    long = [digits * 3 for digits in DIGITS]
    assert reels_of(numbered(grid(long)), ALIKE) == long
    with pytest.raises(ValueError, match="column A, from row 1, could be a reel or stop numbers"):
        reels_of(numbered(grid(DIGITS)), ALIKE)
    with pytest.raises(ValueError, match=r"could be a (reel or stop numbers|header or the first)"):
        reels_of(grid(counting), ALIKE)


@pytest.mark.parametrize("filler", ["-1", "0", "-", "none"])
def test_padding_is_refused_and_a_symbol_inside_a_reel_is_none(reels_of, filler):
    padded = [reel + [filler] * (7 - len(reel)) for reel in REELS]
    with pytest.raises(ValueError, match=f"row 7, column C: '{filler}' looks like padding"):
        reels_of([["Stop", *HEADER], *numbered(grid(padded))])
    padded[0][-2:] = ["Café", "10"]
    with pytest.raises(ValueError, match="looks like padding"):
        reels_of(grid(padded))
    padded[2] = [filler, *REELS[2]]
    assert reels_of([HEADER, *grid(padded)]) == padded


@pytest.mark.parametrize("rules", [RULES, ALIKE], ids=["named", "none named"])
@pytest.mark.parametrize("filler", ["-1", "99", "none"])
@pytest.mark.parametrize(
    "pad",
    [
        lambda filler: [reel + [filler] * (9 - len(reel)) for reel in REELS],
        lambda filler: [REELS[0] + [filler] * 2] * 3,
        lambda filler: [[*reel, filler] for reel in REELS],
    ],
    ids=["to a fixed size", "reels alike", "an end mark"],
)
def test_what_ends_every_reel_is_refused_unless_lengths_are_given(reels_of, pad, filler, rules):
    reels = pad(filler)
    rows = numbered(grid(reels))
    with pytest.raises(ValueError, match=rf"'{filler}' looks like padding.* 'Reel 1 \(\d stops"):
        reels_of([["Stop", *HEADER], *rows], rules)
    lengths = [f"Reel {n} ({len(reel)} stops)" for n, reel in enumerate(reels, 1)]
    assert reels_of([["Stop", *lengths], *rows], rules) == reels
    with pytest.raises(ValueError, match="looks like padding"):
        reels_of([["Stop", *lengths[:2], "Reel 3 (4 stops)"], *rows], rules)


@pytest.mark.parametrize("reels", ["AABxx ABBxx AABBB", "AAB00 ABB00 AB000", "ABAB BABA ABAx"])
def test_a_sheet_in_the_form_that_save_writes_has_no_padding(tmp_path, reels):
    reels = list(map(list, reels.split()))
    rows = [["Stop", "Reel 1", "Reel 2", "Reel 3"], *numbered(grid(reels), first=0)]
    text = "".join(",".join(row) + "\r\n" for row in rows)
    assert read(tmp_path, text.encode("utf-8-sig"), rules=ALIKE) == reels
    with pytest.raises(ValueError, match="looks like padding"):
        read(tmp_path, text.encode(), rules=ALIKE)


def test_dice_and_sorted_strips_of_unequal_lengths_are_not_padded(reels_of):
    for reels in ([list("123456")] * 3, [list("7BBxx"), list("7Bxxxx"), list("7Bx")]):
        assert reels_of([["Stop", *HEADER], *numbered(grid(reels))], ALIKE) == reels


def test_a_9_above_a_10_is_not_stop_numbers(tmp_path):
    cards = ["9", "10", "J", "Q", "K", "A", "eye", "gold", "crook"]
    rules = f"[[rules]]\npays = 1\npattern = {[cards] * 5}"
    shuffled = random.Random(1).sample
    orders = [[shuffled(cards * 3, 27) for _ in range(5)] for _ in range(40)]
    for reels in [
        *orders,
        [cards[:2] * 3 + cards[2:] * 3] * 5,
        [cards[2:] * 3 + cards[:2] * 3] * 5,
    ]:
        assert read(tmp_path, as_csv(grid(reels)), rules=rules) == reels
        assert read(tmp_path, as_csv([["Title"], *numbered(grid(reels))]), rules=rules) == reels


def test_numbers_that_are_symbols_too_are_no_sure_header(reels_of):
    with pytest.raises(ValueError, match=r"row 1 \('1, 2, 3'\) could be a header or the first"):
        reels_of([["1", "2", "3"], *grid(DIGITS)], ALIKE)
    assert reels_of([["Stop", "1", "2", "3"], *numbered(grid(DIGITS))], ALIKE) == DIGITS


def test_one_reel_needs_no_separator(reels_of):
    rules = '[[rules]]\npays = 2\npattern = ["H"]'
    for above in ([], [["Reel 1"]], [["A coin"], ["Reel"]]):
        assert reels_of([*above, ["H"], ["T"]], rules) == [["H", "T"]]
    with pytest.raises(ValueError, match=r"row 1 \('Coin'\) could be a header"):
        reels_of([["Coin"], ["H"], ["T"]], rules)


@pytest.mark.parametrize("number", "01")
def test_a_number_atop_one_reel_is_no_sure_stop(reels_of, number):
    rules = f'[[rules]]\npays = 2\npattern = ["{number}"]'
    rows = [[number], ["H"], [number], ["H"]]
    with pytest.raises(ValueError, match=rf"row 1 \('{number}'\) could be a header"):
        reels_of(rows, rules)
    assert reels_of([["Reel 1"], *rows], rules) == [[number, "H", number, "H"]]
    assert reels_of(rows[1:], rules) == [["H", number, "H"]]


def test_a_lone_last_symbol_is_a_stop_once_it_is_numbered(reels_of):
    rows = changed(6, 0, "Skull")
    with pytest.raises(ValueError, match=r"row 8 \('Skull'\) looks like a note"):
        reels_of([HEADER, *rows])
    assert reels_of([["Stop", *HEADER], *numbered(rows)])[0][-1] == "Skull"


def test_spellings_that_the_game_names_both_are_two_symbols(reels_of):
    rules = '[[rules]]\npays = 2\npattern = [["a", "A"]]'
    assert reels_of([["Reel 1"], ["a"], ["A"]], rules) == [["a", "A"]]


REFUSALS = [
    ([HEADER, *changed(2, 1, "")], "row 4, column B is a hole.* reel 2 goes on in row 5"),
    (changed(0, 2, ""), "row 1, column C is a hole"),
    (numbered([*ROWS[:2], [], *ROWS[2:]]), "row 3, column B is a hole"),
    (changed(1, 2, "Wild"), "row 2, column C: 'Wild' is spelled 'WILD' in game.toml"),
    (changed(1, 2, "WILD."), r"row 2, column C: 'WILD\.' is spelled 'WILD' in game.toml"),
    (changed(3, 1, "Blank"), "row 4, column B: 'Blank' is spelled 'blank' in row 5, column A"),
    ([["Uno", "Dos", "Tres"], *ROWS], r"row 1 \('Uno, Dos, Tres'\) could be a header"),
    ([["Uno", "Dos", "Tres"], ["Uno", "Dos", "Tres"], *ROWS], "row 1 .* could be a header"),
    ([HEADER, *ROWS, [], HEADER, *ROWS], "row 10 .* is a header below the first stops"),
    ([*ROWS, HEADER, *ROWS], "row 8 .* is a header below the first stops"),
    ([HEADER * 2, *(row * 2 for row in ROWS)], "row 1 .* must number the reels"),
    ([["Reel 1", "Reel 2", "Reel 4"], *ROWS], "row 1 .* must number the reels"),
    ([[*HEADER, "Reel 4"], *ROWS], "reel 4, in column D, has no stops"),
    ([[*HEADER, "Weight"], *([*r, "2"] for r in ROWS)], "row 2, column D holds '2'"),
    ([[*HEADER, "Weight"], *([*r, str(n)] for n, r in enumerate(ROWS))], "Weights and counts go"),
    ([HEADER, [*ROWS[0], "check"], *ROWS[1:]], "row 2, column D holds 'check'"),
    ([[*ROWS[0], "check"], *ROWS[1:]], "row 1, column D holds 'check'"),
    ([HEADER, *ROWS[:5], ["5", "5", "5"]], "row 7 .* looks like a note or a total"),
    ([HEADER, ["7 stops", "5 stops", "6 stops"], *ROWS], "row 2 .* looks like a note"),
    ([HEADER, ["Sym"] * 3, *ROWS], "row 2 .* looks like a note"),
    ([HEADER, *ROWS[:5], ["---"] * 3], "row 7 .* looks like a note"),
    ([["No.", *HEADER], ["-"] * 4, *numbered(ROWS)], "row 2, column A holds '-' where stop"),
    ([[n, *row] for n, row in zip("4172536", ROWS, strict=True)], "row 1, column A holds '4'"),
    (numbered(ROWS[:3]) + [["", *row] for row in ROWS[3:]], "could be a reel or stop numbers"),
    ([HEADER, *ROWS, ["Version 3"]], "row 9 .* looks like a note or a total"),
    ([HEADER, *ROWS[:2], ["Total"]], "row 4 .* looks like a note or a total"),
    ([["Reel"] * 3, *ROWS[:5], ["Reel"] * 3, *ROWS], "row 7 .* is a header below the first"),
    ([HEADER, *changed(5, 1, "5")], "row 7, column B looks like the reel's length"),
    ([["Stop", *HEADER], *numbered(ROWS), ["Total", "7"]], "row 9, column A holds 'Total'"),
    (numbered(ROWS)[:3] + numbered(ROWS)[4:], "row 4, column A holds '5' where stop number 4"),
    ([[name, *reel] for name, reel in zip(HEADER, REELS, strict=True)], "must be a column"),
    (changed(4, 0, "#REF!"), "row 5, column A: #REF! is a formula's error"),
    (changed(4, 0, "2024-03-01"), "row 5, column A: '2024-03-01' is a date"),
    (changed(4, 0, "x" * 101), "row 5, column A: .* too long"),
    ([["Symbol", *HEADER], ["7", "3", "2", "1"], ["NA", "1", "1", "4"]], "a sheet holds strips"),
    ([["Reel 1", "7", "NA", "9"], ["Reel 2", "NA", "7", "10"]], "each reel must be a column"),
    ([["Game", "Test"], [*"123"], [*"773"], [*"712"]], "row 2 .* could be a header"),
    ([HEADER], "it has no stops"),
    ([], "it is empty"),
]


@pytest.mark.parametrize(("rows", "message"), REFUSALS, ids=[case[1][:40] for case in REFUSALS])
def test_a_doubt_is_refused_with_file_row_and_cause(reels_of, rows, message):
    with pytest.raises(ValueError, match=rf"game\.toml: strips\.(csv|xlsx): .*{message}"):
        reels_of(rows)


def test_a_paid_symbol_on_no_reel_is_named_with_its_near_miss(reels_of):
    rows = [["H1" if cell == "H_1" else cell for cell in row] for row in ROWS]
    with pytest.raises(ValueError, match="unknown symbol 'H_1' in rule 2; did you mean 'H1'"):
        reels_of(rows)


def test_a_symbol_a_letter_away_from_a_paid_one_gets_a_warning(reels_of):
    with pytest.warns(UserWarning, match="'WILDE' in row 2, column A .* did you mean 'WILD'"):
        assert reels_of(changed(1, 0, "WILDE"))[0][1] == "WILDE"


def test_one_reel_may_have_a_wider_title(reels_of):
    rows = [["Game", "Test"], ["Reel 1"], ["7"], ["NA"]]
    assert reels_of(rows, "[[rules]]\npays = 1\npattern = [7]") == [["7", "NA"]]
