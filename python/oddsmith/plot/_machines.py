"""Plots of machines."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from .. import _core
from .._code.machines import table_or_reels, tabulate
from .._code.playing import Playing, play
from .._code.solver import LIMIT
from .._core import Casino, ImpureError, Machine, SlotMachine, TooCostlyError, whole
from .._odds.interrupts import interruptible
from .._odds.machine import MachineOdds, MachineSample, machine_sample
from .._odds.progress import progress_bar
from .._odds.quick import QUICK, quick_odds
from .._odds.simulation import Simulation
from .._video import VideoSlot
from .._words import shortened
from ._bars import Chances, bars
from ._canvas import Style, amount_text, chance_text, counted, percent
from ._comparing import Comparison, Entry, Series
from ._sources import NO_EXACT_ODDS, chances_of, derived_seeds, games_of, with_samples

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: A `convergence` line has about so many points, over the last so many powers of ten of plays.
_POINTS, _DECADES = 400, 4


def _name(machine: Machine) -> str:
    return shortened(_core.name_of(machine), 40)


def _rtp_text(rtp: float) -> str:
    """The return to player, which is the mean payout over the cost, as a percentage."""
    return percent(round(rtp, 4)) if abs(rtp) >= 0.01 else chance_text(rtp)


def _penalty_note(machine: Machine) -> list[str]:
    has_any = isinstance(machine, SlotMachine) and _core.allows_penalties(machine)
    return ["penalties count at face value"] if has_any else []


def _payouts(machine: Machine, sample: MachineSample | None) -> Entry[Chances]:
    odds, sample, chances = chances_of(machine, sample, "payouts", "play")
    figures = [f"a play costs {amount_text(_core.cost_of(machine))}"]
    if odds:
        figures.append(f"exact return {_rtp_text(float(odds.rtp))}")
    if sample:
        figures.append(f"simulated return {_rtp_text(sample.rtp)}")
    if not odds:
        figures.append(NO_EXACT_ODDS)
    figures += _penalty_note(machine)
    return Entry(machine, chances, [_name(machine)], figures)


@interruptible
def payouts(
    machine: Machine | Sequence[Machine],
    sample: MachineSample | Sequence[MachineSample | None] | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """The chance of each payout, for a machine or a list of them to compare.

    With a `sample` from `simulate` for each, its shares are the bars and the exact chances are
    marked over them. Many different payouts are grouped in ranges.
    """
    pairs = with_samples(games_of("payouts", machine, Machine), sample, MachineSample)
    canvas = Comparison(ax, "payouts", [_payouts(*pair) for pair in pairs])
    y = bars(canvas)
    title = f"What {canvas.subject('each machine')} pays"
    return canvas.finish(title, [], "Payout (tokens)", y)


def _player(machine: Machine) -> Callable[[int, int], tuple[int, int]]:
    """A function that plays `n` more times from a seed, and gives the tokens paid and staked."""
    try:
        if isinstance(machine, VideoSlot):
            job = _core.video_job(machine)
        else:
            assert isinstance(machine, SlotMachine)
            is_plain = _core.is_plain(machine)
            job = _core.spins_job(table_or_reels(machine, LIMIT) if is_plain else tabulate(machine))
    except (ImpureError, TooCostlyError):

        def call_by_call(n: int, seed: int) -> tuple[int, int]:
            # `simulate` would put the machine's state back after each call. A visit, which is one
            # player's session in a casino, leaves the state for the next call to go on from.
            paid = staked = 0
            for done in range(0, n, 100_000):
                casino = Casino(
                    [machine], tokens=2**62, goal=None, max_attempts=min(100_000, n - done)
                )
                visit = casino.visit(seed + done)
                if visit.ending == "ruin":
                    raise OverflowError(f"the penalties of {_name(machine)} are too large to plot")
                paid += visit.reserve - casino.tokens + visit.tokens_used
                staked += visit.tokens_used
            return paid, staked

        return call_by_call

    def from_table(n: int, seed: int) -> tuple[int, int]:
        stretch, cost = Simulation(n, seed, progress=False), _core.cost_of(machine)
        counts = machine_sample("", cost, stretch, stretch.count(lambda: job, "plays")).payouts
        return sum(amount * plays for amount, plays in counts.items()), n * cost

    return from_table


def _running_return(machine: Machine, n: int, seed: int | None) -> dict[int, float]:
    """The return so far at points of one run of `n` plays, evenly spread on a log scale."""
    seeds, play_on = derived_seeds(seed), _player(machine)
    first = max(1, n // 10**_DECADES)
    points = {min(n, round(first * (n / first) ** (step / _POINTS))) for step in range(_POINTS)}

    def run(session: Playing) -> dict[int, float]:
        session.seed(next(seeds))
        returns, done, paid, staked = {}, 0, 0, 0
        for point in sorted({*points, n}):
            more_paid, more_staked = play_on(point - done, next(seeds))
            done, paid, staked = point, paid + more_paid, staked + more_staked
            returns[point] = paid / staked
            advance(done)
        return returns

    with progress_bar(n, "plays", None) as advance:
        return play([machine], run)


class _Run(NamedTuple):
    """The return so far by the number of plays, and the exact odds if there are any."""

    returns: dict[int, float]
    odds: MachineOdds | None


def _run(machine: Machine, n: int, seed: int | None) -> Entry[_Run]:
    odds, running = quick_odds(machine).odds, _running_return(machine, n, seed)
    figures = [f"{_rtp_text(running[n])} after {counted(n, 'play')}"]
    figures.append(f"exact return {_rtp_text(float(odds.rtp))}" if odds else NO_EXACT_ODDS)
    return Entry(machine, _Run(running, odds), [_name(machine)], figures + _penalty_note(machine))


def _draw_run(canvas: Comparison[_Run], game: Series[_Run]) -> list[float]:
    """Returns the heights that must be in view."""
    ax, (running, odds), is_one = canvas.ax, game.data, canvas.is_one
    plays, returns = list(running), list(running.values())
    dots = "o" if plays[-1] <= 30 else ""
    label = game.label or "simulated"
    ax.plot(plays, returns, marker=dots, ms=4, label=label, zorder=3, **game.line)
    # The first plays swing so widely that they would flatten all the rest.
    settled = next(place for place, point in enumerate(plays) if point >= min(10, plays[-1] / 10))
    shown = returns[settled:]
    if odds:
        rtp, colour = float(odds.rtp), game.line["color"]
        look: Style = {"color": canvas.ink, "label": "exact"} if is_one else {"color": colour}
        ax.axhline(rtp, lw=1.2, zorder=2.5, **look)
        shown.append(rtp)
        if odds._try_figure("std", QUICK) is not None:
            lows, highs = zip(*map(odds.interval, plays), strict=True)
            look = {"alpha": 0.18, "label": "95% confidence band"} if is_one else {"alpha": 0.12}
            ax.fill_between(plays, lows, highs, color=colour, lw=0, **look)
            shown += [lows[settled], highs[settled]]
    return shown


@interruptible
def convergence(
    machine: Machine | Sequence[Machine], n: int, *, seed: int | None = None, ax: Axes | None = None
) -> Axes:
    """The return so far during `n` simulated plays, closing in on the exact return.

    It takes a machine, or a list of them to compare. The band is `solve(machine).interval(plays)`:
    at any one point, at least 95% of runs lie inside it. Past 10,000 plays the plot starts at
    `n / 10_000`, though all the plays count.
    """
    machines, n = games_of("convergence", machine, Machine), whole(n, "n", 1)
    seeds = derived_seeds(seed)  # With one seed, two machines would win at the same plays.
    runs = [_run(each, n, next(seeds) if place else seed) for place, each in enumerate(machines)]
    canvas = Comparison(ax, "convergence", runs)
    ax = canvas.ax
    shown = [height for game in canvas.series for height in _draw_run(canvas, game)]
    margin = 0.08 * (max(shown) - min(shown)) or 0.1 * abs(max(shown)) or 0.1
    low = min(shown) - margin if min(shown) < 0 else max(min(shown) - margin, -margin / 4)
    high = max(shown) + margin
    if low < 1 < high:
        colour = canvas.bad if canvas.is_one else canvas.ink
        ax.axhline(1, color=colour, lw=1.2, ls="--", label="break-even")
    ax.set_ylim(low, low + (high - low) * canvas.room_for_legend())
    ax.yaxis.set_major_formatter(lambda value, _: percent(round(value, 12)))

    plays = [point for game in canvas.series for point in game.data.returns]
    first, last = min(plays), max(plays)
    ax.set_xscale("log")
    ax.set_xlim((first, last) if last > 30 else (0.9, 1.1 * max(last, 10)))
    powers = range(math.ceil(math.log10(first)), len(str(max(last, 10))))
    is_roomy = canvas.letters_across() > 60
    names = [amount_text(10**power) if is_roomy or power < 4 else f"1e{power}" for power in powers]
    ax.set_xticks([10.0**power for power in powers], names)
    ax.tick_params(axis="x", which="minor", labelbottom=False)
    key = [] if canvas.is_one else ["a level line is an exact return, in its 95% confidence band"]
    title = f"The return of {canvas.subject('each machine')}, play by play"
    return canvas.finish(title, key, "Plays (log scale)", "Return so far")
