"""The casino's rubric, 20 points. Run `pytest` in this folder to grade your work.

Each test looks past the faults that another test charges for, so one fault costs one line.
"""

import contextlib
import functools
import re
from collections.abc import Hashable, Sequence
from itertools import combinations, islice, product
from typing import Any

import pytest
from pytest_oddsmith import Submission, SubmissionError, assert_distribution
from rubric_rules import GOAL, NAMES, REELS, SYMBOLS, plain, right_payout, show
from rubric_visits import EXAMPLE, Visit, shown_loss, visits, wrong_count

pytestmark = pytest.mark.oddsmith(allow=["SlotMachine"])

# ---- The machines

each_machine = pytest.mark.parametrize("machine", REELS)


@pytest.mark.points(1)
def test_superclass(submission: Submission) -> None:
    """SlotMachine is a superclass with variables and methods."""
    point_to_the_other_rubric(submission)
    superclass = submission.outline("SlotMachine")
    family = [superclass, *superclass.ancestors]
    assert not any(kind.borrowed for kind in family), "SlotMachine is oddsmith's, not your own"
    assert any(kind.variables for kind in family), "SlotMachine has no variables"
    assert any(kind.methods for kind in family), "SlotMachine has no methods"


@pytest.mark.points(2)
@each_machine
def test_inheritance(submission: Submission, machine: str) -> None:
    """Inherits and overrides."""
    subclass = submission.outline(machine)
    family = [subclass, *subclass.ancestors]
    names = [kind.name for kind in family]
    assert "SlotMachine" in names, f"{machine} does not inherit from SlotMachine"
    split = names.index("SlotMachine")
    own = {method for kind in family[:split] for method in kind.methods}
    inherited = {"spin", "payout"}.union(*(kind.methods for kind in family[split:]))
    assert own & inherited, f"{machine} overrides no method of SlotMachine, such as payout"


@pytest.mark.points(1)
@each_machine
def test_reels(submission: Submission, machine: str) -> None:
    """Its reels are right and fair."""
    spins = [names_of(spin) for spin in submission.new(machine).repeat("spin", 6000)]
    for spin in spins:
        assert len(spin) == REELS[machine], (
            f"{machine} spun {show(spin)}; it should have {REELS[machine]} reels"
        )
    reels = dict(enumerate(zip(*spins, strict=True), 1))
    chance = 1 / len(SYMBOLS[machine])
    faces = dict.fromkeys(SYMBOLS[machine], chance)
    pairs = dict.fromkeys(product(faces, faces), chance**2)
    for number, reel in reels.items():
        assert_distribution(reel, faces, what=f"{machine}, reel {number}")
    for one, other in combinations(reels, 2):
        together = zip(reels[one], reels[other], strict=True)
        assert_distribution(together, pairs, what=f"{machine}, reels {one} and {other} together")
    for number, reel in reels.items():
        in_a_row = zip(reel[::2], reel[1::2], strict=True)  # no overlap, so independent
        assert_distribution(in_a_row, pairs, what=f"{machine}, reel {number}, two spins in a row")


@pytest.mark.points(2)
@each_machine
def test_payouts(submission: Submission, machine: str) -> None:
    """Every payout is right."""
    theirs = StudentMachine(submission, machine)
    symbols = SYMBOLS[machine]
    seen = [symbol for symbol in symbols if symbol in theirs.forms]
    if len(seen) >= max(2, len(symbols) - 1):
        symbols = seen  # a symbol that the reels lack is charged on the reels' line
    every = list(product(symbols, repeat=REELS[machine]))
    # If the reels show too little to go by, any usual spelling of the other symbols will do.
    mistakes = []
    for spell in (str, str.upper, str.lower):
        wrong = [
            f"{machine} paid {paid!r} for {show(spin)}; it should pay {right_payout(machine, spin)}"
            for spin, paid in zip(every, theirs.payouts(every, spell), strict=True)
            if paid != right_payout(machine, spin)
        ]
        if not wrong:
            return
        mistakes.append(wrong)
        if symbols == seen:
            break
    wrong = min(mistakes, key=len)
    raise AssertionError(f"{wrong[0]} ({len(wrong):,} of {len(every):,} payouts are wrong)")


def point_to_the_other_rubric(submission: Submission) -> None:
    """Say so, if this looks like a solution to the exercise in its first wording."""
    with contextlib.suppress(SubmissionError):
        kinds = [
            kind for outline in submission.outlines() for kind in (outline, *outline.ancestors)
        ]
        methods = {plain(method) for kind in kinds for method in kind.methods}
        has_both = methods >= {"spin", "payout"} or any(kind.borrowed for kind in kinds)
        if kinds and (not has_both or submission.new("SMA").spin() is None):
            submission.remark(
                "This rubric needs spin() to return the symbols, and payout(symbols) the prize. "
                "If the exercise was set without naming any methods, its rubric is casino-original."
            )


class StudentMachine:
    """A student's machine, to which symbols are passed in the form that its own spin gave."""

    def __init__(self, submission: Submission, machine: str) -> None:
        self.forms: dict[str, Any] = {}
        self.container: Any = tuple
        try:
            self.proxy = submission.new(machine)
            self.spins = self.proxy.repeat("spin", 1000)
            for spin in self.spins:
                self.forms.update(zip(names_of(spin), spin, strict=True))
            self.container = "".join if isinstance(spin, str) else type(spin)
        except (SubmissionError, AssertionError):  # charged on the reels' line
            self.proxy = submission.new(machine)
            self.forms = {}

    def payouts(self, spins: Sequence[Sequence[str]], spell: Any = str) -> list[Any]:
        digits_are_text = any(isinstance(form, str) for form in self.forms.values())

        def form(symbol: str) -> Any:
            if symbol in self.forms:
                return self.forms[symbol]
            return int(symbol) if symbol.isdigit() and not digits_are_text else spell(symbol)

        return list(self.proxy.each("payout", [self.container(map(form, spin)) for spin in spins]))


def names_of(spin: Any) -> tuple[str, ...]:
    """The symbols as the rules spell them."""
    is_sequence = isinstance(spin, list | tuple) or (isinstance(spin, str) and spin.isdigit())
    is_sequence = is_sequence and all(isinstance(symbol, Hashable) for symbol in spin)
    assert is_sequence, f"spin() gave {spin!r}; it should return a symbol for each reel"
    return tuple(NAMES.get(plain(str(symbol))) or name_by_value(symbol) for symbol in spin)


@functools.lru_cache(typed=True)
def name_by_value(symbol: Any) -> str:
    """A member of an enum may be known by its value, as well as by its name."""
    return NAMES.get(plain(str(getattr(symbol, "value", ""))), str(symbol))


# ---- The visit

RIGHT_FORM = re.compile(
    r"at#\d+sm[abc]paid\d+-output:\([\w?]+(,[\w?]+)+\)-currentplayer['\u2019]sreserve:-?\d+\.?"
)
TOTAL_FORMS = [
    r"(?i)total tokens used\D*(\d+)",
    r"(?i)(?:used|spent)\D*(\d+)",
    r"(?i)(\d+) tokens used",
    r"(?i)total\D*(\d+)",
]
HIT_RATES = {"SMA": 5 / 16, "SMB": 37 / 64, "SMC": 0.496}
WINS = 8000  # enough to tell a machine that is picked 40% of the time
PLAYED: dict[int | None, list[Visit]] = {}  # four lines judge the same visits


@pytest.mark.points(1)
def test_loop(submission: Submission) -> None:
    """The loop stops at 0 and at 1000 or more, and not before."""
    # From 50 tokens nobody is ever ruined, and few land on 1000 exactly. From 991 a win of 10
    # lands on it, and from 990 just short of it.
    played: list[Visit] = []
    for start in (None, GOAL - 9, GOAL - 10, 1):
        some = visits_from(submission, start)
        for visit in some:
            if visit.trouble:  # a machine that crashes has its own line
                assert not visit.over_limit, visit.trouble
                assert crashing_machines(submission), visit.trouble
                assert any(each.wins for each in [*played, *some]), visit.trouble
                break
        # With a fixed seed, which has its own line, the only token may be lost every time.
        assert any(visit.wins or total_of(visit) == visit.start == 1 for visit in some), (
            f"From {some[0].start} token(s), {len(some)} visits showed no win. "
            + ("Is the last token played?" if start == 1 else some[0].no_win)
        )
        played += some
    # A reserve that is kept or shown wrongly has its own line, so either reading may be right.
    as_shown = [wrong_ending(visit, [win.reserve for win in visit.wins]) for visit in played]
    as_due = [wrong_ending(visit, visit.reserves_due()) for visit in played]
    if any(as_shown) and any(as_due):
        raise AssertionError(next(filter(None, as_shown)))
    # From 1 token, the first attempt wins or is the last.
    firsts = [visit.wins[0] for visit in played if visit.start == 1 and visit.wins]
    if firsts:
        early, late = (pick(firsts, key=lambda win: win.attempt) for pick in (min, max))
        assert late.attempt == early.attempt or late.before >= early.before, (
            f"From 1 token(s), play went on with no token left: {late.line}"
        )


@pytest.mark.points(1)
def test_random_machine(submission: Submission) -> None:
    """The machine is picked at random each time."""
    played = visits_from(submission)
    assert any(visit.wins for visit in played), played[0].trouble or played[0].no_win
    assert any(visit.wins != played[0].wins for visit in played[1:]) or len(played) == 1, (
        "Every visit is exactly the same. Is the seed fixed?"
    )
    troubles = [visit.trouble for visit in played if visit.trouble]
    crashing = crashing_machines(submission) if troubles else []
    working = [machine for machine in REELS if machine not in crashing]
    # Only wins are shown. Taken end to end they are independent draws, however visits end.
    winners = [win.machine for visit in played for win in visit.wins if win.machine in working]
    assert winners, troubles[0]

    def check(hit_rates: dict[str, float]) -> None:
        share = {machine: rate / sum(hit_rates.values()) for machine, rate in hit_rates.items()}
        paid = [machine for machine in winners if machine in share][:WINS]
        assert_distribution(paid, share, what="Among the machines that paid")
        assert_distribution(
            zip(paid[::2], paid[1::2], strict=False),
            {(one, other): share[one] * share[other] for one, other in product(share, share)},
            what="Among the machines that paid, one after the other",
        )

    try:
        check({machine: HIT_RATES[machine] for machine in working})
    except AssertionError as failure:
        # Wrong reels or payouts change how often a machine pays, and have their own lines.
        try:
            moving = [machine for machine in working if not is_stuck(submission, machine)]
            if len(moving) > 1:
                check({machine: measured_hit_rate(submission, machine) for machine in moving})
        except (AssertionError, SubmissionError, ZeroDivisionError, TypeError):
            raise AssertionError("\n".join([str(failure), *troubles[:1]])) from None


@pytest.mark.points(1)
def test_win_lines(submission: Submission) -> None:
    """The reserve is kept right, and wins alone are shown, in the right form."""
    played = visits_from(submission)
    wins = [win for visit in played for win in visit.wins]
    assert wins, played[0].trouble or played[0].no_win
    for visit in played:
        assert not visit.losses, shown_loss([visit])
        for win in visit.wins:
            assert RIGHT_FORM.fullmatch(plain(win.line).replace("\u2013", "-")), (
                f"You show: {win.line}\nThe form: {EXAMPLE}"
            )
            assert win.label == win.machine, f"{win.line}\nThose are not {win.label}'s symbols"
    if wrong := wrong_count(played) or shown_loss(played):
        raise AssertionError(wrong)

    for machine in REELS:
        odd = [
            win
            for win in wins
            if win.machine == machine and win.amount != right_payout(machine, win.symbols)
        ][:100]
        # A wrong payout has its own line, so ask what the student's machine pays for them.
        with contextlib.suppress(SubmissionError):
            if odd:
                paid = StudentMachine(submission, machine).payouts([win.symbols for win in odd])
                odd = [win for win, amount in zip(odd, paid, strict=True) if win.amount != amount]
        assert not odd, f"{odd[0].line}\nThose symbols do not pay that. Are they the ones spun?"


@pytest.mark.points(1)
def test_total(submission: Submission) -> None:
    """The total of tokens used is shown."""
    played = visits_from(submission)
    finished = [visit for visit in played if not visit.trouble]
    if len(finished) < len(played) and not played[-1].over_limit and crashing_machines(submission):
        finished += [visit for visit in visits_from(submission, GOAL - 9) if not visit.trouble]
    assert finished, played[0].trouble
    assert not played[-1].over_limit, played[-1].trouble  # though a few visits may end, by luck
    # A visit that stops on reaching the goal ends with a win, whose number is the total.
    exact = not any(wrong_ending(visit, [win.reserve for win in visit.wins]) for visit in finished)
    for visit in finished:
        total = total_of(visit)
        assert total is not None, "The last line should be like this: Total tokens used: 58"
        if visit.wins:
            last = visit.wins[-1]
            spent = visit.start + sum(win.amount for win in visit.wins) - last.reserve
            may_follow = 0 if exact and last.reserve >= GOAL else 300
            assert any(0 <= total - used <= may_follow for used in (last.attempt, spent)), (
                f"The total shown is {total}, but the visit ended with attempt "
                f"#{last.attempt}, and every attempt uses 1 token"
            )
        else:
            assert total > 0, f"The total shown is {total}, though there was play"


def visits_from(submission: Submission, start: int | None = None) -> list[Visit]:
    """Visits from these tokens: 60, or from the usual 50 as many as show enough wins."""
    if start in PLAYED:
        return PLAYED[start]
    played, wins = [], 0
    for visit in islice(visits(submission, start), 60 if start else 1000):
        played.append(visit)
        wins += len(visit.wins)
        if wins >= WINS or (not start and len(played) == 30 and not wins):
            break
    if not played[-1].timed_out:  # which may be the computer's doing, and gets another try
        PLAYED[start] = played
    return played


def total_of(visit: Visit) -> int | None:
    totals = (re.search(form, line) for form in TOTAL_FORMS for line in reversed(visit.closing))
    return next((int(total[1]) for total in totals if total), None)


def wrong_ending(visit: Visit, reserves: list[int]) -> str:
    if visit.ignores_its_start():
        return f"Given the argument {visit.start}, the visit starts from 50: {visit.wins[0].line}"
    return visit.wrong_ending(reserves, total_of(visit))


def is_stuck(submission: Submission, machine: str) -> bool:
    """Whether it is spun only once, and so wins always or never, by the luck of each visit."""
    return len(set(map(names_of, submission.new(machine).repeat("spin", 30)))) == 1


def measured_hit_rate(submission: Submission, machine: str) -> float:
    theirs = submission.new(machine)
    payouts = theirs.each("payout", theirs.repeat("spin", 30_000))
    return sum(bool(paid) and paid > 0 for paid in payouts) / len(payouts)


def crashing_machines(submission: Submission) -> list[str]:
    """Those that are there, but crash on some spin, or give a payout that is no number."""
    crashing = []
    for machine in REELS:
        try:
            theirs = StudentMachine(submission, machine)
        except SubmissionError:
            continue
        try:
            paid = theirs.payouts(list(product(SYMBOLS[machine], repeat=REELS[machine])))
            theirs.proxy.repeat("spin", 1000)
        except SubmissionError:
            paid = [None]
        crashing += [machine] * (None in paid)
    return crashing
