"""The rubric of the casino in its first wording, 20 points. Run `pytest` here to grade your work.

That wording names no methods, so this goes by the classes' outline and by what many visits print.
Each test looks past the faults that another test charges for, so one fault costs one line.
"""

import re
from collections import Counter
from itertools import product

import pytest
from pytest_oddsmith import Submission, assert_distribution
from rubric_classes import Family
from rubric_evidence import WINS, Evidence, evidence_of
from rubric_prizes import Machine
from rubric_rules import GOAL, REELS, START, SYMBOLS
from rubric_visits import EXAMPLE, Visit, shown_loss

pytestmark = pytest.mark.oddsmith(allow=["SlotMachine"], seconds=20)


def doubt(submission: Submission, what: str) -> None:
    submission.remark(f"The output cannot show {what}, so that has the benefit of the doubt.")


# ---- The machines

each_machine = pytest.mark.parametrize("machine", REELS)


@pytest.mark.points(1)
def test_superclass(submission: Submission) -> None:
    """SlotMachine is a superclass with variables and methods."""
    superclass = Family(submission).superclass
    assert superclass, "There is no class SlotMachine"
    family = [superclass, *superclass.ancestors]
    assert not any(kind.borrowed for kind in family), "SlotMachine is oddsmith's, not your own"
    assert any(kind.variables for kind in family), f"{superclass.name} has no variables"
    assert any(kind.methods for kind in family), f"{superclass.name} has no methods"


@pytest.mark.points(2)
@each_machine
def test_inheritance(submission: Submission, machine: str) -> None:
    """Inherits and overrides."""
    classes = Family(submission)
    assert machine in classes.machines, f"There is no class {machine}"
    subclass = classes.machines[machine]
    family = [subclass, *subclass.ancestors]
    names = [kind.name for kind in family]
    above = classes.superclass.name if classes.superclass else "SlotMachine"
    assert above in names, f"{subclass.name} does not inherit from {above}"
    own = {method for kind in family[: names.index(above)] for method in kind.methods}
    inherited = {method for kind in family[names.index(above) :] for method in kind.methods}
    assert own & inherited, f"{subclass.name} overrides no method of {above}"


@pytest.mark.points(1)
@each_machine
def test_reels(submission: Submission, machine: str) -> None:
    """Its reels are right and fair."""
    evidence = evidence_of(submission)
    theirs = evidence.machines[machine]
    assert theirs.wins or machine in Family(submission).machines, f"There is no class {machine}"
    check_reels(evidence, theirs)
    if not theirs.is_legible or len(theirs.wins) < 500:
        doubt(submission, f"whether {machine}'s reels are fair")


def check_reels(evidence: Evidence, theirs: Machine) -> None:
    name = theirs.name
    if wrong := theirs.wrong_reels():
        raise AssertionError(wrong)
    if not theirs.is_legible or len(theirs.wins) < 500:
        return
    for number, faces in enumerate(theirs.faces(), 1):
        for symbol in SYMBOLS[name]:
            assert symbol in faces, (
                f"{name}'s reel {number} never showed {symbol} in {len(theirs.wins):,} wins"
            )
    count = sum(win.machine == name for win in evidence.wins[:WINS])
    spins = [theirs.spins[win.symbols] for win in theirs.wins[:count]]
    if name != "SMC":  # whichever spins win, they all come up as often
        chances = dict.fromkeys(theirs.spins.values(), 1 / len(set(theirs.spins.values())))
        assert_distribution(spins, chances, what=f"Among {name}'s wins")
    elif not theirs.never_paid():  # which may well favour some digits
        for number, reel in enumerate(zip(*spins, strict=True), 1):
            digits = dict.fromkeys(SYMBOLS[name], 0.1)
            assert_distribution(reel, digits, what=f"Among {name}'s wins, on reel {number}")


@pytest.mark.points(2)
@each_machine
def test_prizes(submission: Submission, machine: str) -> None:
    """Every payout is right."""
    evidence = evidence_of(submission)
    theirs = evidence.machines[machine]
    if wrong := theirs.wrong_amount():
        raise AssertionError(wrong)
    if evidence.never_wins(machine):
        wrong = f"None of {len(evidence.wins):,} wins was {machine}'s."
        wrong += "" if evidence.trouble else " Is it ever picked, and can it pay?"
    if wrong := wrong or theirs.never_paid():
        raise AssertionError(f"{wrong}\n{evidence.trouble}".strip())
    if theirs.unseen() or theirs.wrong_reels() or not theirs.is_legible:
        doubt(submission, f"that {machine} pays each prize when it should")


# ---- The visit


@pytest.mark.points(1)
def test_loop(submission: Submission) -> None:
    """The loop stops at 0 and at 1000 or more, and not before."""
    evidence = evidence_of(submission)
    played = evidence.visits
    assert not played[-1].over_limit, played[-1].trouble
    # A machine that crashes instead of paying has its own line.
    fails_to_pay = any(
        evidence.never_wins(name) or theirs.never_paid()
        for name, theirs in evidence.machines.items()
    )
    assert fails_to_pay or not evidence.trouble, evidence.trouble
    # So has a reserve that is kept or shown wrongly, so either reading may be right.
    as_shown = [wrong_ending(visit, [win.reserve for win in visit.wins]) for visit in played]
    as_due = [wrong_ending(visit, visit.reserves_due()) for visit in played]
    if any(as_shown) and any(as_due):
        raise AssertionError(next(filter(None, as_shown)))
    if all(visit.trouble or (visit.wins and visit.wins[-1].reserve >= START) for visit in played):
        at_goal = "" if evidence.lands_on_the_goal() else ", or at exactly 1000"
        doubt(submission, f"the stop at 0 tokens{at_goal}, which no visit came to")


def wrong_ending(visit: Visit, reserves: list[int]) -> str:
    to_ruin = visit.wins[-1].attempt + reserves[-1] if reserves else START
    return visit.wrong_ending(reserves, to_ruin if to_ruin in numbers_in(visit.closing) else None)


@pytest.mark.points(1)
def test_random_machine(submission: Submission) -> None:
    """The machine is picked at random each time."""
    evidence = evidence_of(submission)
    assert not evidence.is_fixed, "Every visit is exactly the same. Is the seed fixed?"
    # Wrong reels or prizes change how often a machine pays, and have their own lines.
    sound = {}
    for name, theirs in evidence.machines.items():
        try:
            check_reels(evidence, theirs)
        except AssertionError:
            continue
        if rates := theirs.hit_rates():
            sound[name] = rates
    failures = []
    for choice in product(*sound.values()):
        try:
            check_picks(evidence, dict(zip(sound, choice, strict=True)))
        except AssertionError as failure:
            failures.append(failure)
        else:
            return
    raise failures[0]


def check_picks(evidence: Evidence, hit_rates: dict[str, float]) -> None:
    # Taken end to end, wins are independent draws, however visits end. So are attempts.
    wins = evidence.wins[:WINS]
    share = {name: rate / sum(hit_rates.values()) for name, rate in hit_rates.items()}
    if winners := [win.machine for win in wins if win.machine in share]:
        assert_distribution(winners, share, what="Among the machines that paid")
    winners = [win.machine for win in wins if not evidence.machines[win.machine].is_spun_once]
    if len(share) < len(REELS):
        share = {name: count / len(winners) for name, count in Counter(winners).items()}
    if pairs := list(zip(winners[::2], winners[1::2], strict=False)):
        chances = {(one, other): share[one] * share[other] for one, other in product(share, share)}
        assert_distribution(
            pairs, chances, what="Among the machines that paid, one after the other"
        )

    # Only the number of attempts tells a machine that is never picked from one that never pays.
    is_one_missing = any(map(evidence.never_wins, REELS))
    counts_losses = any(win.losses_before > 0 and not win.missing for win in wins)
    all_end_in_a_win = all(v.wins and v.wins[-1].reserve >= GOAL for v in evidence.visits)
    if all_end_in_a_win and (not evidence.wrong_reserve or (is_one_missing and counts_losses)):
        attempts = []
        for visit in evidence.visits[:WINS]:
            paid = {win.attempt: f"a win on {win.machine}" for win in visit.wins}
            attempts += [paid.get(n, "") for n in range(1, visit.wins[-1].attempt + 1)]
        chances_of = {f"a win on {name}": rate / len(REELS) for name, rate in hit_rates.items()}
        assert_distribution(
            [each if each in chances_of else "anything else" for each in attempts[:WINS]],
            {**chances_of, "anything else": 1 - sum(chances_of.values())},
            what="Each machine should be picked a third of the time. Among the attempts",
        )


@pytest.mark.points(1)
def test_win_lines(submission: Submission) -> None:
    """The reserve is kept right, and wins alone are shown, each on a line."""
    evidence = evidence_of(submission)
    facts = {"attempt": "the attempt's number", "symbols": "the symbols", "reserve": "the reserve"}
    machines: dict[str, str] = {}
    for win in evidence.wins:
        assert win.line_count == 1, f"A win takes {win.line_count} lines, not one: {win.line}"
        for name in filter(facts.__contains__, win.missing):
            raise AssertionError(f"{win.line}\nThat lacks {facts[name]}, unlike: {EXAMPLE}")
        # Any name will do for a machine, as long as it is that machine's alone.
        assert machines.setdefault(win.words, win.machine) == win.machine, (
            f"{win.line}\nThat does not say which machine paid, unlike: {EXAMPLE}"
        )
        assert win.label in ("", win.machine), f"{win.line}\nThose are {win.machine}'s symbols"
    if wrong := shown_loss(evidence.visits) or evidence.wrong_reserve:
        raise AssertionError(wrong)
    for name, theirs in evidence.machines.items():
        assert not theirs.is_respun, (
            f"{name} shows the same symbols with different prizes. Are they the ones spun?"
        )


@pytest.mark.points(1)
def test_total(submission: Submission) -> None:
    """The total of tokens used is shown."""
    evidence = evidence_of(submission)
    finished = [visit for visit in evidence.visits if visit.wins and not visit.trouble]
    assert finished, evidence.trouble
    assert not evidence.visits[-1].over_limit, evidence.visits[-1].trouble  # though a few may end
    # A visit that stops on reaching the goal ends with a win, whose number is the total.
    exact = not any(wrong_ending(v, [win.reserve for win in v.wins]) for v in finished)
    for visit in finished:
        last = visit.wins[-1]
        spent = START + sum(win.amount for win in visit.wins) - last.reserve
        may_follow = 0 if exact and last.reserve >= GOAL else 300
        shown = numbers_in(visit.wins[0].lines_before + visit.closing)  # wins may be listed last
        assert any(
            0 <= total - used <= may_follow for total, used in product(shown, (last.attempt, spent))
        ), (
            f"A visit ended with attempt #{last.attempt}, and every attempt uses 1 token. "
            + (f"It then shows: {' / '.join(visit.closing[-4:])}" if visit.closing else "")
            + ("" if visit.closing else "No total follows")
        )


def numbers_in(lines: list[str]) -> list[int]:
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", "\n".join(lines))
    return [int(number) for number in re.findall(r"\d+", text)]
