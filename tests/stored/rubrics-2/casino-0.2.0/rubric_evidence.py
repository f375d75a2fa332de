"""The visits that the casino's rubric judges. This file is no part of your work."""

import re
from itertools import islice, pairwise

import pytest
from pytest_oddsmith import Submission, SubmissionError
from rubric_classes import Family
from rubric_prizes import NEVER, Machine
from rubric_rules import GOAL, REELS, START
from rubric_visits import EXAMPLE, Visit, Win, shown_loss, visits, wrong_count

WINS = 8000  # chances are judged on this many, however many more it takes to see the rare ones
MOST_WINS = 45_000
MOST_VISITS = 4000


class Evidence:
    """Visits, until they have shown every prize and reserves of 999 and 1000, or surely would."""

    def __init__(self, submission: Submission) -> None:
        self.visits: list[Visit] = []
        self.is_fixed = True
        self.wins: list[Win] = []
        seen = set()
        repeats = 0
        for number, visit in enumerate(islice(visits(submission), MOST_VISITS), 1):
            self.is_fixed &= visit.lines == (self.visits or [visit])[0].lines
            # A long visit that comes again has the same seed, and tells nothing new.
            if (text := "\n".join(visit.lines)) in seen and (self.is_fixed or len(visit.wins) > 8):
                repeats += 1
            else:
                seen.add(text)
                self.visits.append(visit)
                self.wins += visit.wins
            if number == 50 and len(self.wins) < 100:
                self.refuse_if_it_needs_a_person(submission)
            if repeats > 100 or len(self.wins) > MOST_WINS or (number == 50 and not self.wins):
                break
            if number % 100 == 0 and len(self.wins) >= WINS and self.is_complete():
                break
        self.is_fixed &= repeats > 0
        self.trouble = next((visit.trouble for visit in self.visits if visit.trouble), "")
        if all(visit.trouble for visit in self.visits):
            self.refuse_if_it_needs_a_person(submission)
        self.count_from_one()
        self.machines = {name: Machine(name, self.wins) for name in REELS}
        self.wrong_reserve = wrong_count(self.visits)
        self.refuse_if_it_may_be_misread()
        if not self.wins and not self.trouble and Family(submission).machines:
            leave_for_the_teacher(
                "The program prints no win, so its machines cannot be judged. "
                f"A win should be on standard output, such as: {EXAMPLE}"
            )

    def is_complete(self) -> bool:
        machines = (Machine(name, self.wins) for name in REELS)
        return self.lands_on_the_goal() and all(
            not machine.wins or machine.never_paid() or not machine.unseen() for machine in machines
        )

    def lands_on_the_goal(self) -> bool:
        return {GOAL - 1, GOAL} <= {win.reserve for win in self.wins}

    def count_from_one(self) -> None:
        """The exercise does not say whether the first attempt is number 0 or number 1."""
        numbered = [win for win in self.wins if "attempt" not in win.missing]
        if min((win.attempt for win in numbered), default=1) == 0:
            for win in numbered:
                win.attempt += 1
                win.reserve -= "reserve" in win.missing

    def refuse_if_it_needs_a_person(self, submission: Submission) -> None:
        if self.visits[-1].over_limit and len(self.wins) > WINS:
            return
        if re.search("HeadlessException|TclError|tkinter|pygame", self.visits[0].trouble):
            leave_for_the_teacher("The program opens a window")
        try:
            submission.run(stdin=[])
        except SubmissionError as error:
            if error.wanted_input and not any(win.reserve >= GOAL for win in self.wins):
                leave_for_the_teacher("The program asks for input, and Enter alone will not do")

    def refuse_if_it_may_be_misread(self) -> None:
        if self.visits[-1].over_limit and len(self.visits) > 50:
            leave_for_the_teacher(f"After {len(self.visits)} visits: {self.visits[-1].trouble}")
        machines = self.machines.values()
        if not self.wins:
            lines = [
                line for visit in self.visits for line in visit.lines if re.search(r"\d", line)
            ]
            odd = lines[len(lines) // 2 :] if len(set(lines)) > 3 * len(self.visits) else []
        elif self.wrong_reserve and (
            any(win.is_guess for win in self.wins) or all(m.wrong_amount() for m in machines)
        ):
            odd = [self.wins[0].line]
        elif not all(m.wins for m in machines) and not any(win.label for win in self.wins):
            odd = [self.wins[0].line] if len({win.words for win in self.wins}) > 2 else []
        else:
            odd = self.unread_wins()
        if odd:
            leave_for_the_teacher(f"The grader cannot be sure of lines such as {odd[0]!r}")

    def unread_wins(self) -> list[str]:
        """Lines that look like wins, since tokens come from nowhere only where they stand."""
        steps = [step for visit in self.visits for step in pairwise(visit.wins)]
        jumps = [b for a, b in steps if b.before != a.reserve - (b.attempt - a.attempt)]
        if jumps and all(win.lines_before for win in jumps) and not shown_loss(self.visits):
            return jumps[0].lines_before
        ended = [visit for visit in self.visits if visit.wins and not visit.trouble]
        usual = {len(visit.closing) for visit in ended if visit.wins[-1].reserve >= GOAL}
        early = [visit.closing for visit in ended if START <= visit.wins[-1].reserve < GOAL]
        is_longer = usual and early and min(map(len, early)) > max(usual)
        return early[0] if is_longer and any(m.never_paid() for m in self.machines.values()) else []

    def require_wins(self) -> None:
        assert self.wins, self.trouble or f"The program shows no win, such as: {EXAMPLE}"

    def never_wins(self, name: str) -> bool:
        # SMA has 22% of the wins, and the others more.
        return not self.machines[name].wins and 0.8 ** len(self.wins) < NEVER


EVIDENCE: list[Evidence] = []  # every line judges the same visits


def evidence_of(submission: Submission) -> Evidence:
    # A time limit may be the computer's doing, so it gets one more try.
    is_cut_short = EVIDENCE and EVIDENCE[0].visits[-1].timed_out and len(EVIDENCE[0].wins) < WINS
    if len(EVIDENCE) < (2 if is_cut_short else 1):
        EVIDENCE.append(Evidence(submission))
    EVIDENCE[-1].require_wins()
    return EVIDENCE[-1]


def leave_for_the_teacher(reason: str) -> None:
    pytest.exit(f"{reason.rstrip('.')}. It is left for the teacher to mark.")
