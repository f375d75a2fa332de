"""Reading what a visit to the casino prints, for its rubric. This file is no part of your work.

Reading is loose, so that the form of a line is charged once, by the test that cares about it.
"""

import contextlib
import functools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, permutations, takewhile
from typing import Any

from pytest_oddsmith import Submission, SubmissionError
from rubric_rules import GOAL, NAMES, START, SYMBOLS, plain

EXAMPLE = "at #17 SMB paid 500 - Output: (Cherry, Cherry, Cherry) - Current player's reserve: 541"
MOST_LINES = 100_000

# ---- One line

DRESSING = re.compile(
    r"\x1b\[[\d;]*[A-Za-z]|\ufe0f"  # colours
    r"|<\w+\.(\w+): [^>]*>|\bnp\.\w+\((.*?)\)|\b[A-Z]\w+\.(?=[A-Z_]{3})"  # enums, and numpy's types
    r"|(?<![\d,])([12]),(?=\d{3}\b)|(?<=\d)\.0+\b|['\"]"  # 1,041 and 10.0
)
WORD = r"sun|moon|orange|cherry|watermelon|question(?:[ _]?mark)?|[?☀☼☽☾🌑-🌞🍊🍒🍉❓❔]"
REEL_WORDS = r"(?i:output|reels?|config\w*|combination|symbols|display\w*|show\w*|result)"
# Ways to show the symbols: where they stand in the line, and what one of them looks like.
SYMBOL_FORMS = [
    (re.compile(where), re.compile(one))
    for where, one in [
        (
            r"[(\[{]((?:\s*(?:\d\d?|[^\d()\[\]{},|:]+?)\s*[,|])+\s*(?:\d\d?|[^\d()\[\]{},|:]*))[)\]}]",
            r"[^,|\s](?:[^,|]*[^,|\s])?",
        ),
        (
            rf"(?i)(?<![a-z])((?:{WORD})(?:(?:[^\w?]{{0,5}}|,? and )(?:{WORD})){{2,}})",
            rf"(?i){WORD}",
        ),
        (
            r"(?<![\w#])(?<!# )(\d( ?[-,|/;] ?| | and |\] ?\[)\d(?:\2\d)+(?:,? and \d)?)(?!\w)",
            r"\d",
        ),
        (r"(?<![\w#])([A-Z?]( ?[-,|/;] ?| |\] ?\[)[A-Z?](?:\2[A-Z?])+)(?!\w)", r"[A-Z?]"),
        (rf"(?:[(\[]|{REEL_WORDS}\W+)(\d{{3,5}}|[A-Z?]{{3,5}})(?![\w?]| tokens)", r"."),
    ]
]
LABELS = [
    re.compile(r"(?i)(?:\bSM|machine|\bslot|\btype)[ _:#=-]*([ABC])\b"),
    re.compile(r"\b(A(?! (?!paid|pays|won|wins)[a-z])|B|C)\b"),
]
NUMBERED = re.compile(r"(?i)\b(machine|slot)[ :#]+(?=\d\b)")
NUMBER_FORMS = {
    "attempt": [
        r"(?:\b(?:attempt|round|spin|game|play|try|turn|pull|at)\b(?: number| no)?\W{0,4}|# ?)(\d+)"
    ],
    "amount": [
        r"\b(?:paid|pay\w*|won|wins?|winnings?|prize|reward|gain\w*|earned)\b"
        r"(?: out| off| you| of| is)?[^\w#]{0,4}?((?<= )-\d+|\d+)",
        r"\+(\d+)",
    ],
    "reserve": [
        r"(?:reserve|balance|wallet|bankroll|purse)\D{0,20}?(-?\d+)",
        r"(-?\d+) (?:tokens? )?(?:left|remaining)(?!\W{0,3}\d)",
        r"\b(?:left|remaining|now|ha(?:ve|s)|current|credits?|total|tokens(?= ?[:=]))"
        r"\D{0,20}?(-?\d+)",
    ],
}
NUMBERS = {
    name: [re.compile(f"(?i){form}") for form in NUMBER_FORMS[name]] for name in NUMBER_FORMS
}
NUMBER = re.compile(r"(?<![\w-])-?\d+|(?<=\w-)\d+")
FIELDS = [*NUMBERS, "machine", "symbols"]
NOTES = re.compile(r"(?i)\(?\b(?:cost|bet|stake)s?\W{0,3}1\b|\(-1\)|\b(?:used|spent)\W{0,3}\d+")
MACHINE_OF = {symbol: machine for machine in ("SMA", "SMB") for symbol in SYMBOLS[machine]}


def first_found(forms: list[re.Pattern[str]], text: str) -> re.Match[str] | None:
    for form in forms:
        if found := form.search(text):
            return found
    return None


def cut(text: str, found: re.Match[str], group: int = 0) -> str:
    return f"{text[: found.start(group)]} ; {text[found.end(group) :]}"


@functools.lru_cache
def symbol_named(text: str) -> str:
    return NAMES.get(plain(text)) or NAMES.get(plain(text) + "mark", text)


def fields_of(line: str) -> dict[str, Any]:
    """Whichever of a win's five facts this line gives, all its `numbers`, and its other `words`."""
    text = DRESSING.sub(lambda found: found[1] or found[2] or found[3] or "", line)
    text = NUMBERED.sub(r"\1", text)
    fields: dict[str, Any] = {}
    for where, one in SYMBOL_FORMS:
        if (found := where.search(text)) and len(symbols := one.findall(found[1])) > 1:
            fields["symbols"] = tuple(map(symbol_named, symbols))
            text = cut(text, found, 1)
            break
    words = re.sub(r"\b\d+|\W", "", text)
    numbers = list(map(int, NUMBER.findall(text)))
    if found := first_found(LABELS, text):
        fields["machine"] = "SM" + found[1].upper()
        text = cut(text, found)
    text = NOTES.sub(";", text)
    for name, forms in NUMBERS.items():
        if found := first_found(forms, text):
            fields[name] = int(found[1])
            text = cut(text, found)
    # Numbers that no word explains are taken in the order that the exercise lists them.
    spare = NUMBER.findall(text)
    unexplained = [name for name in NUMBERS if name not in fields]
    bare = [number for number in spare if len(number) == 4]
    if fields.get("machine") == "SMC" and "symbols" not in fields and len(spare) > len(unexplained):
        for digits in bare[-2:][:1] if "reserve" in unexplained else bare[-1:]:
            fields["symbols"] = tuple(digits)
            spare.remove(digits)
    if "symbols" in fields and len(spare) == len(unexplained) > 0:
        fields["is_guess"] = True
        fields.update(zip(unexplained, map(int, spare), strict=True))
    return fields | {"words": words, "numbers": numbers} if fields else {}


# ---- One visit


@dataclass
class Win:
    """`machine` goes by the symbols where they tell, and `label` is the one that the line names.

    `missing` is what the line lacks; a missing attempt or reserve is worked out from the other.
    It `is_guess` if a number is known only by its place.
    """

    line: str
    attempt: int
    machine: str
    amount: int
    symbols: tuple[str, ...]
    reserve: int
    label: str
    words: str
    missing: list[str]
    is_guess: bool
    line_count: int
    losses_before: int
    lines_before: list[str]

    @property
    def before(self) -> int:
        """The reserve once the token was in, going by this line."""
        return self.reserve - self.amount


@dataclass
class Entry:
    """Lines in a row that tell of one thing: mostly one line, but a win may take several."""

    lines: list[str]
    fields: dict[str, Any] = field(default_factory=dict)

    def takes(self, more: dict[str, Any]) -> bool:
        """Whether a line with these fields goes on with this entry."""
        mine, theirs = self.fields.keys() & FIELDS, more.keys() & FIELDS
        repeats = {name for name in mine & theirs if self.fields[name] != more[name]}
        is_whole = len(theirs) > 3 or mine >= {"amount", "reserve", "symbols"}
        opens = "attempt" in theirs - mine and "amount" in mine
        return bool(theirs and mine - {"reserve"}) and not (repeats or is_whole or opens)

    @property
    def is_attempt(self) -> bool:
        """Whether it tells of an attempt, unlike a banner of the rules or a closing summary."""
        facts = self.fields.keys()
        if "symbols" in facts:
            return "attempt" in facts or "reserve" in facts
        return facts >= {"attempt", "machine"}


def entries_of(lines: list[str]) -> Iterator[Entry]:
    entry = Entry([])
    for line in lines:
        fields = fields_of(line)
        if entry.takes(fields):
            entry.lines.append(line)
            entry.fields |= fields | {x: entry.fields[x] + fields[x] for x in ("words", "numbers")}
        elif not fields and 0 < len(entry.fields) < 6 and "reserve" not in entry.fields:
            entry.lines.append(line)  # such as a cheer in the middle of a win
        else:
            yield entry
            entry = Entry([line], fields)
    yield entry


def add_up(rows: Iterable[list[int]], start: int) -> bool:
    """Whether these attempts, amounts and reserves agree, too well for it to be chance."""
    won, attempts, uncounted = 0, [-1], set()
    for attempt, amount, reserve in rows:
        won += amount
        uncounted.add(start - attempt + won - reserve)  # 1, if the first attempt is number 0
        if amount <= 0 or not attempts[-1] < attempt < GOAL or uncounted not in ({0}, {1}):
            return False
        if reserve >= GOAL:
            return True
        attempts.append(attempt)
    return len(attempts) > 5


def read_by_arithmetic(wins: list[dict[str, Any]], start: int) -> None:
    """Words can mislead, as in "Win #3 at attempt 6". Numbers in places that add up cannot."""
    if not wins or add_up(([win.get(name, 0) for name in NUMBERS] for win in wins), start):
        return
    most = min(len(wins[0]["numbers"]), 6)
    for places in permutations(range(-most, most), 3):
        rows = ([win["numbers"][place] for place in places] for win in wins)
        with contextlib.suppress(IndexError):
            if add_up(rows, start):
                for win in wins:
                    if len(win["numbers"]) >= most:
                        win.update(zip(NUMBERS, (win["numbers"][x] for x in places), strict=True))
                        win.pop("is_guess", None)
                return


def pass_over_summary(attempts: list[dict[str, Any]]) -> None:
    """Once the goal is reached, lines may look back at the visit, as in "Biggest win: ..."."""
    end = next((n for n, each in enumerate(attempts, 1) if each.get("reserve", 0) >= GOAL), 0)

    def looks_back(later: dict[str, Any]) -> bool:
        facts = later.keys() & FIELDS
        return ("symbols" in attempts[0] and "symbols" not in facts) or any(
            all(earlier.get(name) == later[name] for name in facts) for earlier in attempts[:end]
        )

    if end and all(map(looks_back, attempts[end:])):
        for fields in attempts[end:]:
            fields.clear()


def machine_by(symbols: tuple[str, ...], label: str) -> str:
    named = next(filter(None, map(MACHINE_OF.get, symbols)), "")
    guess = "SMC" if "".join(symbols).isdigit() else "SMB" if len(symbols) == 3 else "SMA"
    return named or label or guess


class Visit:
    """What one run printed. `trouble` says why it did not finish, if it did not."""

    def __init__(self, start: int, lines: list[str], error: SubmissionError | None = None) -> None:
        self.start = start
        self.lines = lines
        self.over_limit = bool(error and error.over_limit)
        self.timed_out = bool(error and error.timed_out)
        self.wins: list[Win] = []
        self.losses: list[str] = []
        self.closing: list[str] = []  # what follows the last win
        entries = list(entries_of(lines[:-1] if self.over_limit else lines))
        attempts = [entry.fields for entry in entries if entry.is_attempt]
        read_by_arithmetic([fields for fields in attempts if fields.get("amount", 0) > 0], start)
        pass_over_summary(attempts)
        for entry in entries:
            if not entry.is_attempt:
                self.closing += [x for x in entry.lines if not re.search("(?i)press|enter", x)]
            elif entry.fields.get("amount", 0) <= 0:
                self.losses.append(" / ".join(entry.lines))
                self.closing.append(self.losses[-1])
            else:
                self.add_win(entry)
        # From one token, the visit that follows a demo's may show nothing but its total.
        totals = [line for line in self.closing if plain(line).startswith("totaltokensused")]
        if len(totals) > 1 and self.ignores_its_start():
            self.wins, self.closing = [], totals[-1:]
        # A crash once the total is out, as of a demo, is no part of the visit.
        self.trouble = str(error) if error and (self.over_limit or not self.has_total()) else ""

    def ignores_its_start(self) -> bool:
        opening = [win.before + win.attempt for win in self.wins[:1]]
        return self.start != START and any(abs(tokens - START) <= 2 for tokens in opening)

    def has_total(self) -> bool:
        lines = [line for line in self.closing if line not in self.losses[-len(self.closing) :]]
        return any(re.search(r"(?i)(total|used|spent)\D*\d", line) for line in lines)

    def add_win(self, entry: Entry) -> None:
        fields = entry.fields
        if self.wins and self.wins[-1].reserve >= GOAL and self.has_total():
            self.wins, self.closing = [], []  # a demo has played a visit before the real one
        last = self.wins[-1] if self.wins else None
        attempt, reserve = (last.attempt, last.reserve) if last else (0, self.start)
        budget = attempt + reserve + fields["amount"]  # the new attempt plus the new reserve
        number = fields["attempt"] if "attempt" in fields else budget - fields["reserve"]
        symbols, label = fields.get("symbols", ()), fields.get("machine", "")
        win = Win(
            line=" / ".join(entry.lines),
            attempt=number,
            machine=machine_by(symbols, label),
            amount=fields["amount"],
            symbols=symbols,
            reserve=fields.get("reserve", budget - number),
            label=label,
            words=fields["words"],
            missing=[name for name in FIELDS if name not in fields],
            is_guess="is_guess" in fields,
            line_count=len(entry.lines),
            losses_before=number - 1 - attempt,
            lines_before=self.closing,
        )
        self.wins.append(win)
        self.closing = []

    @property
    def no_win(self) -> str:
        shown = next((f"\nYou show: {line}" for line in self.lines if "#" in line), "")
        return f"No win is shown like this: {EXAMPLE}{shown}"

    def reserves_due(self) -> list[int]:
        """The reserve after each win, going by the attempts and the amounts."""
        reserves, won = [], 0
        for win in self.wins:
            won += win.amount
            reserves.append(self.start - win.attempt + won)
        return reserves

    def wrong_reserve(self) -> str:
        """A counterexample, if the attempts or the reserves shown do not add up."""
        before, attempt = self.start, 0
        for win, due in zip(self.wins, self.reserves_due(), strict=True):
            if win.attempt <= attempt:
                return f"Attempts should count up from 1: {win.line}"
            if win.reserve != due:
                return (
                    f"{win.line}\nThe reserve should be {due}: it was {before}, "
                    f"{win.attempt - attempt} attempt(s) since cost 1 each, "
                    f"and {win.amount} is paid"
                )
            before, attempt = win.reserve, win.attempt
        return ""

    def wrong_ending(self, reserves: list[int], total: int | None) -> str:
        """A counterexample, if a visit with these reserves should have ended elsewhere."""
        opening = f"From {self.start} token(s)"
        before, attempt = self.start, 0
        for win, reserve in zip(self.wins, reserves, strict=True):
            if before >= GOAL:
                return f"{opening}, play went on with a reserve of {before}: {win.line}"
            if reserve < win.amount and win.attempt - attempt > before:
                return f"{opening}, play went on with no token left: {win.line}"
            before, attempt = reserve, win.attempt
        # With right machines, losing 50 tokens without one win has a chance of 5e-14.
        if START <= before < GOAL and total != attempt + before and not self.trouble:
            return f"{opening}, the visit ended early: the last reserve shown was {before}"
        return ""


def wrong_count(played: list[Visit]) -> str:
    """A counterexample, if the attempts or the reserves shown do not add up."""
    wrong = next(filter(None, map(Visit.wrong_reserve, played)), "")
    wins = [win for visit in played for win in visit.wins[1:] if not win.missing]
    if wrong and len(wins) > 100 and not any(win.losses_before for win in wins):
        return f"Only wins are numbered, but a loss is an attempt too: {wins[0].line}"
    return wrong


def shown_loss(played: list[Visit]) -> str:
    """A counterexample, if anything is printed for a loss."""
    if losses := [line for visit in played for line in visit.losses]:
        return f"A loss is shown: {losses[0]}"
    # A banner may stand anywhere. What shows a loss is more lines whenever there were losses.
    wins = [win for visit in played for win in visit.wins[1:]]
    after_losses = [win.lines_before for win in wins if win.losses_before]
    after_wins = [len(win.lines_before) for win in wins if not win.losses_before]
    if after_losses and after_wins and min(map(len, after_losses)) > min(after_wins):
        return f"Something is shown for a loss: {after_losses[-1][-1]}"
    return ""


def visits(submission: Submission, start: int | None = None) -> Iterator[Visit]:
    """One visit after another, until one passes a limit, as the next would likely do too."""
    arguments = [] if start is None else [start]

    def runs() -> Iterator[tuple[list[str], SubmissionError | None]]:
        error = None
        while not (error and error.over_limit):
            try:
                printed, error = submission.run(*arguments).stdout, None
            except SubmissionError as raised:
                printed, error = raised.stdout, raised
            lines = [line[:300].strip() for line in printed.splitlines()[:MOST_LINES]]
            yield list(filter(None, lines)), error

    # What every visit opens with is a banner, which may well quote the prizes.
    later = runs()
    first = list(islice(later, 8))
    outputs = [lines for lines, _ in first]
    differ = len(first) == 8 and any(lines != outputs[0] for lines in outputs)
    shared = takewhile(lambda row: len(set(row)) == 1, zip(*outputs, strict=False))
    banner = [row[0] for row in shared] if differ else []
    if banner and fields_of(banner[-1]).keys() & FIELDS == {"attempt"}:
        banner.pop()  # the first attempt's number
    for lines, error in chain(first, later):
        skipped = len(banner) if lines[: len(banner)] == banner else 0
        yield Visit(start or START, lines[skipped:], error)
