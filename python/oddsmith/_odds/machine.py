"""The exact and the simulated odds of one machine."""

from __future__ import annotations

import math
import struct
import warnings
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import accumulate
from typing import Any, ClassVar, TypeVar

from .. import _core
from .._code import machines, playing
from .._code.session import warn
from .._core import SlotMachine, whole
from .._settings import Rule
from .._video import VideoSlot
from .confidence import normal_quantile, student_quantile
from .interrupts import interruptible
from .result import Result, costly, not_a_game, plain
from .simulation import CallByCall, Counts, Simulation, allowance

#: The usual reason why a machine never pays.
TUPLE_HINT = (
    "If its payout compares `symbols` with a list: `symbols` is a tuple and equals no list, so "
    "write `list(symbols) == [...]`"
)
#: The steps that an interval may spend on a video slot's payouts. Printing a sample waits for them.
PAYOUT_STEPS = 500_000_000


@dataclass(frozen=True)
class PrizeOdds:
    """One way to win: its `frequency` for each play, and its `share` of the return."""

    __module__ = "oddsmith"
    frequency: Fraction
    share: Fraction


class _MachineResult(Result):
    #: Whether the machine allows penalties. Only then is it an attribute of the result.
    _penalties = False
    #: The machine's moves, in the format of src/slots/moves.rs, where they are kept.
    _moves: bytes | None = None

    def _clipped(self, low: float, high: float) -> tuple[float, float]:
        least = -math.inf if self._penalties else 0.0
        return max(least, low), max(least, high)

    def _around(self, rtp: float, margin: float) -> tuple[float, float]:
        return self._clipped(rtp - margin, rtp + margin)

    def __eq__(self, other: object) -> bool:
        """What a result keeps of its game for `interval` is no figure, and is not compared."""
        if type(other) is not type(self):
            return NotImplemented
        left_out = dict.fromkeys(["_moves", "_video_rules"])
        return vars(self) | left_out == vars(other) | left_out


def _packed(cost: int, weights: Mapping[int, Any]) -> bytes:
    """The moves of a machine without memory, from the weight of each payout."""
    total, move = sum(weights.values()), struct.Struct("<5d")
    return b"".join(move.pack(0, cost, 0, paid, it / total) for paid, it in weights.items())


def video_slot(rules: Mapping[str, Any]) -> VideoSlot:
    """The game that a result keeps the arguments of."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They were given when the game was first made.
        return VideoSlot(**rules)


def penalties_of(machine: SlotMachine) -> dict[str, bool]:
    """What a result keeps of `allow_penalties`."""
    return {"_penalties": True} if _core.allows_penalties(machine) else {}


class MachineOdds(_MachineResult):
    """The exact odds of one play of a machine, from `solve`.

    For a machine with memory they are those of a play in the long run. They are fractions, but for
    a machine with many states or endless branches: then they are floats, right to nine digits.

    Attributes:
        name: The machine's name.
        cost: What a play costs.
        rtp: The return to player: the mean payout over the cost. Above 1, the house loses.
            A penalty counts at face value, though a player loses no more than she has.
        hit_rate: The chance that a play pays anything. A penalty is no hit.
        variance: The variance of the payout over the cost.
        payouts: Each amount's chance, in rising order.
        cycle: How many equally likely ways the reels can stop.
        prizes: Each way to win, with its `frequency` and its `share` of `rtp`. A key is a rule's
            name, else "rule 3"; for a machine with methods of its own, it is the amount.
    """

    _figures: ClassVar[tuple[str, ...]] = (
        *("name", "cost", "rtp", "hit_rate", "variance", "std", "cycle", "prizes", "payouts"),
    )
    name: str
    cost: int
    rtp: Fraction
    hit_rate: Fraction
    variance: Fraction
    payouts: Mapping[int, Fraction]
    cycle: int
    prizes: Mapping[Any, PrizeOdds]
    #: Only with memory: what `n` plays pay beyond `rtp` times their cost has a mean of about "lead"
    #: and a variance of about n * "variance" + "ends", in units of the mean cost.
    _sums: Mapping[str, float] | None = None

    @property
    def std(self) -> float:
        """The standard deviation of the payout over the cost."""
        return math.sqrt(self.variance)

    @costly
    def _all_moves(self, budget: int) -> bytes | None:
        if self._sums:
            return self._moves
        return _packed(self.cost, self._figure("payouts", budget))

    def interval(self, n: int, *, confidence: float = 0.95) -> tuple[float, float]:
        """The range in which the return over `n` plays lies, with at least that confidence.

        It allows for rare prizes, and so need not be centred on `rtp`. With memory, the plays
        start from it as it stands, so an opening bonus counts.
        """
        from .intervals import unpack

        n, z = whole(n, "n", 1), normal_quantile(confidence)
        if moves := self._try_figure("_all_moves", PAYOUT_STEPS):
            return self._clipped(*unpack(moves).range(n, float(confidence)))
        if sums := self._sums:
            error = math.sqrt(max(0.0, n * sums["variance"] + sums["ends"])) / n
            return self._around(self.rtp + sums["lead"] / n, z * error)
        # Only the variance is known, so this is Chebyshev's inequality.
        return self._around(float(self.rtp), self.std / math.sqrt(n * (1 - confidence)))

    def _plain(self, name: str, value: Any) -> dict[str, Any]:
        if name == "prizes":
            value = [
                {"prize": list(key) if isinstance(key, tuple) else key}
                | plain("frequency", prize.frequency)
                | plain("share", prize.share)
                for key, prize in value.items()
            ]
        return super()._plain(name, value)


class MachineSample(_MachineResult):
    """What `n` simulated plays of a machine paid, from `simulate`.

    Attributes:
        name: The machine's name.
        cost: What a play cost.
        n: How many plays there were.
        seed: The seed that gives this sample again.
        payouts: How often each amount was paid, in rising order.
        hit_rate: The share of plays that won.
    """

    _figures = ("name", "cost", "n", "seed", "rtp", "hit_rate", "std", "payouts")
    name: str
    cost: int
    n: int
    seed: int
    payouts: Mapping[int, int]
    hit_rate: float
    _staked: int
    #: Only for plays that depend on each other: the "rtp" of so many "stretches" of them that do
    #: not, and its standard "error".
    _estimate: _core._Estimate | None = None
    #: For a video slot, the arguments that make it again.
    _video_rules: Mapping[str, Any] | None = None

    def _total(self, power: int) -> int:
        return sum(int(amount**power) * count for amount, count in self.payouts.items())

    @property
    def rtp(self) -> float:
        """The return to player: all that was paid over all that was staked."""
        return self._total(1) / self._staked

    @property
    def std(self) -> float:
        """The standard deviation of the payout over the cost."""
        return math.sqrt((self.n * self._total(2) - self._total(1) ** 2) / self._staked**2)

    @costly
    def _all_moves(self, budget: int) -> bytes | None:
        """None unless the machine is known, and has one long-run return."""
        from .intervals import unpack

        if self._video_rules:
            payouts = _core.video_payouts(video_slot(self._video_rules), False, budget)
            return _packed(self.cost, payouts)
        return self._moves if self._moves and unpack(self._moves).rtp is not None else None

    @property
    def _knows_machine(self) -> bool:
        return self._try_figure("_all_moves", PAYOUT_STEPS) is not None

    def interval(self, *, confidence: float = 0.95) -> tuple[float, float]:
        """The range in which the machine's true return lies, with at least that confidence.

        It allows for how far `n` plays of this machine can stray: for a rare prize that never came
        up, and for an opening bonus. Where the machine's odds are not known, as when it is played
        call by call, it rests on the sample alone and may be too narrow. The printout then says so.
        """
        from .intervals import unpack

        z = normal_quantile(confidence)
        if self._knows_machine:
            moves = unpack(self._figure("_all_moves", PAYOUT_STEPS))
            assert moves.rtp is not None
            # The sample's error, its return less the true one, lies between these two.
            least, most = (end - moves.rtp for end in moves.range(self.n, float(confidence)))
            rounding = 1e-9 * (most - least)
            return self._clipped(self.rtp - most - rounding, self.rtp - least + rounding)
        if found := self._estimate:
            margin = student_quantile(confidence, max(1, found["stretches"] - 1)) * found["error"]
            # The stretches leave out the first and the last few plays.
            low, high = sorted((self.rtp, found["rtp"]))
            return self._around(low, margin)[0], self._around(high, margin)[1]
        return self._around(self.rtp, z * self.std / math.sqrt(self.n))


def machine_sample(
    name: str, cost: int, simulation: Simulation, counts: Counts, **more: object
) -> MachineSample:
    penalties = {-size: plays for size, plays in reversed(counts["penalties"].items())}
    payouts, costs = penalties | counts["payouts"], counts["costs"]
    hits = sum(plays for amount, plays in payouts.items() if amount > 0)
    hits += sum(counts["unpaid_hits"].values())
    staked = sum(each * plays for each, plays in costs.items()) or simulation.n * cost
    return MachineSample._new(
        name=name,
        cost=cost,
        n=simulation.n,
        seed=simulation.seed,
        payouts=payouts,
        hit_rate=hits / simulation.n,
        _staked=staked,
        **more,
    )


_AnyPlays = TypeVar("_AnyPlays", MachineOdds, MachineSample)


def warn_if_never_pays(result: _AnyPlays) -> _AnyPlays:
    """Warns at the line that called `solve` or `simulate`. A sample may only have been unlucky."""
    if max(result.payouts) > 0:
        return result
    moves = struct.iter_unpack("<5d", result._moves or b"")
    is_known = isinstance(result, MachineOdds) or result._moves
    if is_known and all(payout <= 0 for *_, payout, _ in moves):
        warn(f"{_core.printable(result.name)} never pays. {TUPLE_HINT}")
    return result


def prize_name(rule: Rule, number: int) -> str:
    """A rule's key in `prizes`."""
    return f"rule {number}" if rule.name is None else rule.name


def solve_slots(machine: SlotMachine) -> MachineOdds:
    return slots_odds(machine, machines.for_solving(machine))


def slots_odds(machine: SlotMachine, found: _core.PayoutTable | machines.Payouts) -> MachineOdds:
    machine._check_rules()
    if isinstance(found, machines.Payouts):
        return _followed_odds(machine, found)
    return _table_odds(machine, found)


def _followed_odds(machine: SlotMachine, found: machines.Payouts) -> MachineOdds:
    chances: dict[int, Any] = dict(sorted(found.chances.items()))
    cost = found.mean_cost
    rtp = sum(amount * chance for amount, chance in chances.items()) / cost
    variance = sum(chance * (amount / cost - rtp) ** 2 for amount, chance in chances.items())
    hit_rate = sum((chance for amount, chance in chances.items() if amount > 0), 0 * rtp)
    if isinstance(rtp, float):
        # The faintest, which may be without end, are next to states that were left out.
        faintest = sorted(chances, key=chances.__getitem__)
        for amount, so_far in zip(faintest, accumulate(sorted(chances.values())), strict=True):
            if so_far < 1e-14 and abs(amount) * chances[amount] < 1e-14 * cost:
                del chances[amount]
    cycle = 1
    with suppress(TypeError, ValueError):  # A machine with its own `spin` needs no reels.
        cycle = math.prod(sum(_core.whole_weights(reel).values()) for reel in machine.reels or ())
    more: dict[str, Any] = {}
    if found.sums:
        more["_sums"] = {
            name: float(it / cost ** (1 if name == "lead" else 2))
            for name, it in found.sums.items()
        }
        more["_moves"] = found.moves
    return MachineOdds._new(
        name=_core.name_of(machine),
        cost=_core.cost_of(machine),
        rtp=rtp,
        hit_rate=min(hit_rate, type(rtp)(1)),
        variance=variance,
        payouts=chances,
        cycle=cycle,
        prizes={
            amount: PrizeOdds(chance, amount * chance / cost)
            for amount, chance in chances.items()
            if amount
        },
        **penalties_of(machine),
        **more,
    )


def _table_odds(machine: SlotMachine, table: _core.PayoutTable) -> MachineOdds:
    cost, cycle, labels = table.cost, table.cycle, table.labels
    ways: Counter[int] = Counter()
    prizes: dict[str | int, list[int]] = {label: [0, 0] for label in labels}
    for (rule, amount), weight in sorted(table.outcomes(), key=lambda outcome: outcome[0][1]):
        ways[amount] += weight
        if rule is not None or amount:
            prize = prizes.setdefault(amount if rule is None else labels[rule], [0, 0])
            prize[0] += weight
            prize[1] += weight * amount
    rtp = table.rtp
    square = Fraction(sum(amount**2 * weight for amount, weight in ways.items()), cycle * cost**2)
    return MachineOdds._new(
        name=_core.name_of(machine),
        cost=cost,
        rtp=rtp,
        hit_rate=Fraction(sum(weight for amount, weight in ways.items() if amount > 0), cycle),
        variance=square - rtp**2,
        payouts={amount: Fraction(weight, cycle) for amount, weight in ways.items()},
        cycle=cycle,
        prizes={
            key: PrizeOdds(Fraction(weight, cycle), Fraction(paid, cycle * cost))
            for key, (weight, paid) in prizes.items()
        },
        **penalties_of(machine),
    )


def simulate_slots(machine: SlotMachine, simulation: Simulation) -> MachineSample:
    name, cost = _core.name_of(machine), _core.cost_of(machine)
    n, seed, more = simulation.n, simulation.seed, dict[str, Any](penalties_of(machine))
    found = simulation.prepare(partial(machines.for_simulating, machine), allowance(n), [machine])
    if isinstance(found, _core.PayoutTable):
        weights: Counter[int] = Counter()
        for (_, amount), weight in found.outcomes():
            weights[amount] += weight
        more["_moves"] = _packed(cost, weights)
    if isinstance(found, _core.PayoutTable | _core.UnsolvedMachine):
        counts = simulation.count(partial(_core.spins_job, found), "plays")
        return machine_sample(name, cost, simulation, counts, **more)
    with simulation.bar("plays") as advance:
        if isinstance(found, CallByCall):
            counts, estimate = playing.play_each(machine, n, seed, advance)
        else:
            counts, estimate = found.play(n, seed, advance)
            more["_moves"] = found.moves()
    if estimate["stretches"] < n - 1:
        more["_estimate"] = estimate
    return machine_sample(name, cost, simulation, counts, **more)


@interruptible
def probability(slot_machine: SlotMachine, event: Callable[[tuple[Any, ...]], object]) -> Fraction:
    """The exact chance that `event(symbols)` is true of one spin.

    >>> probability(SMA(), lambda symbols: "Sun" in symbols)
    Fraction(15, 16)
    """
    if not isinstance(slot_machine, SlotMachine):
        raise not_a_game("probability() takes a SlotMachine", slot_machine)
    if not callable(event):
        raise TypeError(f"event must be a function of the symbols, not {event!r}")
    # A machine that pays 1 for the event returns its chance.
    judge = SlotMachine(slot_machine.reels, name="the event")
    judge.payout = partial(_truth, event)  # type: ignore[method-assign]
    if "spin" in slot_machine._overridden():
        judge.spin = slot_machine.spin  # type: ignore[method-assign]
    return solve_slots(judge).rtp


def _truth(event: Callable[[tuple[Any, ...]], object], symbols: tuple[Any, ...]) -> int:
    return 1 if event(tuple(symbols)) else 0
