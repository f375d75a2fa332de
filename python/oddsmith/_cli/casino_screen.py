"""`oddsmith casino --play`: the casino on the keys of a terminal.

A visit is the player's whole session, and an attempt is one play of a machine. An attempt is shown
as one or more moments, each a window of symbols: a video slot has one for each free spin or fall.
"""

from __future__ import annotations

import shutil
import textwrap
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from itertools import zip_longest

from wcwidth import wcswidth

from .._core import Casino, Machine, Visit, cost_of, name_of, printable
from .._video import VideoSlot
from .._widgets.by_hand import KEYS, Attempt, ManualVisit, farewell, with_stake
from .._widgets.memory import in_lines
from .._widgets.story import Moment, Window, strips
from .._words import elided
from .keys import full_screen, show

#: The most letters across one reel. With that, the three classroom machines fit in 80 columns.
_LETTERS = 10
#: prompt_toolkit's names for the Enter key.
_ENTER = ("c-m", "c-j")


def _padded(text: str, width: int) -> str:
    return text + " " * (width - wcswidth(text))


class _Reels:
    """One machine's window, which keeps its size whatever it shows."""

    def __init__(self, machine: Machine) -> None:
        reels = strips(machine)
        self._symbols = {printable(symbol) for reel in reels for symbol in reel[:1000]}
        self._rows = machine.rows if isinstance(machine, VideoSlot) else 0
        self._blank: Window = [["?"] * max(1, self._rows)] * (len(reels) or 3)

    def lines(self, moment: Moment | None, columns: int) -> list[str]:
        window = self._blank if moment is None else moment.window
        symbols = self._symbols | {printable(symbol) for reel in window for symbol in reel}
        if not self._rows:
            return _classic_window([reel[0] for reel in window], symbols, columns)
        won = {cell for prize in (moment.prizes if moment else ()) for cell in prize.cells}
        won.update(moment.triggers if moment else ())
        letters = max(2, min(_LETTERS, columns // len(window) - 2))
        width = max(wcswidth(elided(symbol, letters)) for symbol in symbols) + 2
        return [
            "".join(
                _padded(
                    ("[{}]" if (reel, row) in won else " {}").format(elided(it, letters)), width
                )
                for reel, it in enumerate(across)
            )
            for row, across in enumerate(zip(*window, strict=True))
        ]


def _classic_window(shown: Sequence[object], symbols: Iterable[str], columns: int) -> list[str]:
    """Reels side by side, on further lines if they are many. A long name wraps within its reel."""

    def wrapped(symbol: object) -> list[str]:
        return textwrap.wrap(elided(symbol, 2 * _LETTERS), _LETTERS) or [""]

    cells = [wrapped(symbol) for symbol in symbols] or [[""]]
    width, height = max(wcswidth(line) for cell in cells for line in cell), max(map(len, cells))
    across = max(1, (columns + 1) // (width + 1))
    reels = [(wrapped(symbol) + [""] * height)[:height] for symbol in shown]
    return [
        "|".join(_padded(part, width) for part in parts)
        for start in range(0, len(reels), across)
        for parts in zip(*reels[start : start + across], strict=True)
    ][:8]


def _side_by_side(boxes: Sequence[list[str]]) -> list[str]:
    widths = [wcswidth(box[0]) for box in boxes]
    return [
        " ".join(map(_padded, parts, widths)).rstrip()
        for parts in zip_longest(*boxes, fillvalue="")
    ]


class _Screen:
    """A visit that is played by hand, and the text that shows it."""

    def __init__(self, casino: Casino, seed: int | None) -> None:
        self.hand = ManualVisit(casino, seed)
        self.reels = [_Reels(machine) for machine in self.hand.machines]
        #: The index of the machine that Enter plays.
        self.chosen = 0
        #: The moment that each machine shows, by its index.
        self.shown: dict[int, Moment] = {}
        self.attempt: Attempt | None = None
        #: The moments of the last attempt that are still to be shown.
        self.moments_to_come: list[Moment] = []
        self.status = "Pick a machine."

    def press(self, key: str) -> None:
        count = len(self.hand.machines)
        if self.moments_to_come:
            self._advance(len(self.moments_to_come) if key in _ENTER else 1)
        elif key in ("left", "right"):
            self.chosen = (self.chosen + (1 if key == "right" else -1)) % count
        elif self.hand.is_over:
            return
        elif key == " ":
            self._play(None)
        elif key in _ENTER:
            self._play(self.chosen)
        elif key in list(KEYS[:count]):
            self._play(KEYS.index(key))
        elif key.lower() in self.hand.letters:
            self._play(self.hand.letters[key.lower()])

    def _play(self, place: int | None) -> None:
        if place is not None and not self.hand.can_play(place):
            machine = self.hand.machines[place]
            self.status = f"{elided(name_of(machine), 32)} costs {cost_of(machine):,}: too dear."
        elif attempt := self.hand.play(place):
            self.attempt, self.chosen = attempt, attempt.machine
            self.moments_to_come = list(attempt.moments)
            self._advance(1)
        else:
            self.status = "The strategy leaves."

    def _advance(self, moments: int) -> None:
        assert self.attempt is not None
        moment = self.shown[self.chosen] = self.moments_to_come[moments - 1]
        del self.moments_to_come[:moments]
        played = with_stake(name_of(self.hand.machines[self.chosen]), self.attempt.stake)
        self.status = f"{played}: {moment.words}"

    def _box(self, place: int, columns: int) -> list[str]:
        machine, moment = self.hand.machines[place], self.shown.get(place)
        name, memory = elided(name_of(machine), 20), self.hand.memories[place].entries()
        meters = [f"cost {cost_of(machine):,}", f"won {moment.won:,}" if moment else ""]
        lines = [*self.reels[place].lines(moment, columns - 4), "", *meters]
        title = f" {place + 1} {name} "
        width = max(13, wcswidth(title), min(24, len(", ".join(memory))), *map(wcswidth, lines))
        lines += [part for line in in_lines(memory, width) for part in textwrap.wrap(line, width)]
        edge = "=" if place == self.chosen else "-"
        top = f"+{edge}{title}{edge * (width + 1 - wcswidth(title))}+"
        return [top, *(f"| {_padded(line, width)} |" for line in lines), f"+{edge * (width + 2)}+"]

    def _machines(self, columns: int) -> list[str]:
        """As many as fit side by side, among them the chosen one."""
        boxes: list[list[str]] = []
        for place in range(len(self.hand.machines)):
            box = self._box(place, columns)
            if sum(wcswidth(each[0]) + 1 for each in boxes) + wcswidth(box[0]) > columns:
                if place > self.chosen:
                    break
                boxes = []
            boxes.append(box)
        lines = _side_by_side(boxes)
        if hidden := len(self.hand.machines) - len(boxes):
            lines.append(f"and {hidden:,} more, on the arrow keys")
        return lines

    def _key_help(self) -> str:
        if self.moments_to_come:
            return "Space: go on   Enter: skip to the round's end   q: leave"
        if self.hand.is_over:
            return "r: start again   q: quit"
        count = min(len(self.hand.machines), len(KEYS))
        pick = "random" if self.hand.casino.strategy is None else "strategy"
        numbers = f"1-{count}" if count > 1 else "1"
        return f"{numbers}, or arrows and Enter: play   Space: {pick}   r: start again   q: leave"

    def text(self) -> str:
        columns, rows = shutil.get_terminal_size()
        hand, casino, outlook = self.hand, self.hand.casino, self.hand.outlook()
        reserve, status = hand.visit.reserve, self.status
        chance = f"{outlook.name}: {outlook.figure} ({outlook.note})" if outlook.figure else ""
        chance = chance or outlook.note
        if self.moments_to_come and self.attempt:
            reserve, chance = self.attempt.staked + self.shown[self.chosen].won, "the round goes on"
        elif hand.is_over:
            status = (
                f"{status} {farewell(hand.visit)}" if hand.visit.attempts else farewell(hand.visit)
            )
        purse = f"Reserve: {reserve:,}" + (f"   Goal: {casino.goal:,}" if casino.goal else "")
        purse += f"   Attempts: {hand.visit.attempts:,}"
        purse += "" if casino.max_attempts is None else f" of {casino.max_attempts:,}"
        lines = [
            purse,
            *[*textwrap.wrap(chance[0].upper() + chance[1:], columns, max_lines=2), ""][:2],
            *self._machines(columns),
            "",
            *textwrap.wrap(status, columns, max_lines=3),
            self._key_help(),
            "",
        ]
        wins = hand.lines(rows)
        if self.moments_to_come and self.moments_to_come[-1].won:
            # The line of a round that is still being shown would give its end away.
            wins = wins[:-1]
        wrapped = [textwrap.wrap(win, columns, subsequent_indent="  ", max_lines=3) for win in wins]
        while wrapped and len(lines) + sum(map(len, wrapped)) > rows:
            del wrapped[0]
        return "\n".join([*lines, *(line for win in wrapped for line in win)]).rstrip("\n")


def play(
    casino: Casino, seed: int | None, users_code: Callable[[], AbstractContextManager[None]]
) -> Visit:
    """Plays until the player leaves, and gives her last visit."""
    with users_code():
        screen = _Screen(casino, seed)
        text = screen.text()
    with full_screen() as keys:
        show(text)
        for key in keys:
            with users_code():
                if key in ("r", "R"):
                    screen = _Screen(casino, seed)
                else:
                    screen.press(key)
                text = screen.text()
            show(text)
    return screen.hand.visit
