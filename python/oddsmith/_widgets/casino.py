"""The casino's widget."""

from __future__ import annotations

from collections.abc import Sequence

from markupsafe import Markup

from .._code.copies import twin
from .._core import Casino, Visit, cost_of, name_of
from .._report.markup import FAINT, GOLD, PALE, fitted, label, svg, tag
from .._words import elided, shortened
from .by_hand import KEYS, Attempt, ManualVisit, farewell, letter_keys, with_stake
from .cabinet import Drawing, Panel, cabinet, changing, meter
from .playable import Control, Frame, Playable, headed
from .reels import Reels

_FLOOR = "#46355a"
_WIDTH, _EDGE, _TOP = 900, 14, 116
#: So many machines are in view at once, in rows of three.
_PAGE, _ACROSS = 9, 3


class CasinoWidget(Playable):
    """One purse, and the machines side by side."""

    _game: Casino

    def __init__(self, casino: Casino, seed: int | None = None) -> None:
        super().__init__(casino)
        self._start, self._seed = twin(casino), seed
        count = min(len(casino.machines), len(KEYS))
        keys = f"1 to {count} play a machine" if count > 1 else "1 plays the machine"
        if letters := list(letter_keys(casino.machines)):
            keys += f" (or {', '.join(letters).upper()})"
        pick = "picks at random" if casino.strategy is None else "asks the strategy"
        self._hint = f"{keys}, Space {pick}, and R starts again."
        self._restart()

    @property
    def game(self) -> Casino:
        """The widget's own copy of the casino, whose machines have made the plays so far."""
        return self._hand.casino

    @property
    def reserve(self) -> int:
        """The player's tokens."""
        return self._hand.visit.reserve

    @property
    def visit(self) -> Visit:
        """The visit so far. Until it ends, its `ending` is "stopped"."""
        return self._hand.visit

    def _controls(self) -> list[Control]:
        hand, controls = self._hand, []
        for place, machine in enumerate(hand.machines):
            name = f"{place + 1}: {elided(name_of(machine), 24)}"
            keys = list(KEYS[place : place + 1])
            for letter, owner in hand.letters.items():
                keys += [letter, letter.upper()] if owner == place else []
            controls.append(Control(f"play {place}", name, keys, hand.can_play(place)))
        pick = "Pick at random" if hand.casino.strategy is None else "Ask the strategy"
        return [
            *controls,
            Control("pick", pick, [" ", "Enter"], not hand.is_over),
            Control("restart", "Start again", ["r", "R"], hand.is_over or hand.visit.attempts > 0),
        ]

    def _restart(self) -> None:
        self._hand = ManualVisit(self._start, self._seed)
        self._latest = 0
        self._clear_results()
        self._show(self._at_rest(), clears_record=True)

    def _clear_results(self) -> None:
        self._reels: dict[int, Reels] = {}
        self._won: dict[int, int] = {}

    def _at_rest(self) -> Frame:
        status = farewell(self.visit) if self._hand.is_over else "Pick a machine."
        return self._picture(self._still(), self._purse(self.reserve), status)

    def _after_error(self, status: str) -> Frame:
        self._clear_results()
        return self._picture(self._still(), self._purse(self.reserve), status)

    def _act(self, action: str) -> None:
        if action == "restart":
            return self._restart()
        memories = [memory.entries() for memory in self._hand.memories]
        attempt = self._hand.play(None if action == "pick" else int(action.split()[1]))
        if attempt is None:
            return self._show(self._at_rest())
        won = self._won[attempt.machine] = attempt.moments[-1].won
        self._latest = attempt.machine
        *earlier, last = self._frames(attempt, memories[attempt.machine])
        if won > 0:
            last = last._replace(record=[*last.record, *self._hand.lines(1)])
        self._show(*earlier, last, is_animated=True, lingers=won != 0)

    def _frames(self, attempt: Attempt, memory: Sequence[str]) -> list[Frame]:
        hand, place, frames = self._hand, attempt.machine, []
        others, reels = self._still(), self._reels_of(place)
        name = name_of(hand.machines[place])
        played = with_stake(name, attempt.stake)
        for moment in attempt.moments:
            is_last = moment is attempt.moments[-1]
            status = f"{played}: {moment.words}"
            if is_last and hand.is_over:
                status += f" {farewell(hand.visit)}"
            before = self._panel(place, moment.won_before or None, memory)
            after = self._panel(place, moment.won, None if is_last else memory)
            drawn = cabinet(reels.animated(moment), reels.grid, f"play {place}", after, before)
            purse = changing(
                self._purse(attempt.staked + moment.won_before, is_settled=False),
                self._purse(self.reserve)
                if is_last
                else self._purse(attempt.staked + moment.won, is_settled=False),
            )
            frame = self._picture(others | {place: drawn}, purse, status)
            frames.append(frame._replace(record=moment.listed))
        return headed(frames, f"Attempt {self.visit.attempts:,}, {played}")

    def _reels_of(self, place: int) -> Reels:
        if place not in self._reels:
            self._reels[place] = Reels(self._hand.machines[place])
        return self._reels[place]

    def _panel(self, place: int, won: int | None, memory: Sequence[str] | None = None) -> Panel:
        machine = self._hand.machines[place]
        meters = {"cost": cost_of(machine), "won": won}
        return Panel(
            name_of(machine),
            meters,
            self._hand.memories[place].entries() if memory is None else memory,
        )

    def _still(self) -> dict[int, Drawing]:
        """The machines in view, which are the page of the one last played."""
        first, drawn = self._latest // _PAGE * _PAGE, {}
        for place in range(len(self._hand.machines))[first : first + _PAGE]:
            reels, panel = self._reels_of(place), self._panel(place, self._won.get(place))
            drawn[place] = cabinet(reels.still(), reels.grid, f"play {place}", panel)
        return drawn

    def _purse(self, reserve: int, *, is_settled: bool = True) -> Markup:
        """The meters along the top. In the middle of a play there is no chance to show."""
        casino, outlook = self._hand.casino, self._hand.outlook()
        most = "" if casino.max_attempts is None else f" of {casino.max_attempts:,}"
        meters = [
            ("reserve", f"{reserve:,}", GOLD),
            ("goal", "none" if casino.goal is None else f"{casino.goal:,}", PALE),
            ("attempts", f"{self.visit.attempts:,}{most}", PALE),
            (outlook.name, (outlook.figure or "not known") if is_settled else "\u2026", PALE),
        ]
        inside = _WIDTH - 2 * _EDGE
        width = (inside + 10) / len(meters) - 10
        parts = [
            meter(_EDGE + place * (width + 10), _EDGE, width, *reading)
            for place, reading in enumerate(meters)
        ]
        if casino.goal is not None:
            bar = {"x": _EDGE, "y": 74, "height": 8, "rx": 4}
            parts.append(tag("rect", width=inside, fill="#fff", opacity=0.12, **bar))
            parts.append(
                tag("rect", width=inside * min(1, reserve / casino.goal), fill=GOLD, **bar)
            )
        if is_settled:
            note = shortened(outlook.note, 170)
            size, look = fitted(note, 1.2 * inside, 13), {"text_anchor": "end", "font_weight": 400}
            parts.append(label(_WIDTH - _EDGE, 97, size, note, FAINT, **look))
        return tag("g", *parts)

    def _picture(self, machines: dict[int, Drawing], purse: Markup, status: str) -> Frame:
        places, top, parts = sorted(machines), float(_TOP), []
        rows = [places[start : start + _ACROSS] for start in range(0, len(places), _ACROSS)]
        widths = [sum(machines[place].width + _EDGE for place in row) - _EDGE for row in rows]
        scale = min(0.9, (_WIDTH - 2 * _EDGE) / max(widths))
        for row, wide in zip(rows, widths, strict=True):
            x = (_WIDTH - scale * wide) / 2
            for place in row:
                look = {"transform": f"translate({x:.1f} {top:.1f}) scale({scale:.4f})"}
                is_dear = place != self._latest and not self._hand.can_play(place)
                look |= {"opacity": "0.45"} if is_dear and not self._hand.is_over else {}
                key = tag("circle", cx=8, cy=8, r=19, fill=PALE)
                key += label(8, 8, fitted(str(place + 1), 32, 22), str(place + 1), _FLOOR)
                shapes = machines[place].shapes
                parts.append(tag("g", shapes, key, data_action=f"play {place}", **look))
                x += scale * (machines[place].width + _EDGE)
            top += scale * max(machines[place].height for place in row) + _EDGE + 4
        floor = tag("rect", width=_WIDTH, height=round(top), rx=18, fill=_FLOOR)
        return Frame(svg(_WIDTH, round(top), f"A casino. {status}", floor, purse, *parts), status)
