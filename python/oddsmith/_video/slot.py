"""`VideoSlot`: its settings, and its methods over the core's game."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from .._core import VideoGame, choose_seed, is_followed, shown, suggestion
from .._settings import Anywhere, Cascade, Clusters, FreeSpins, Lines, Scatter, Ways, Wild, checks
from .._settings.checks import Part
from .._settings.record import Record, setting
from .._settings.video import NO_ENTRIES, SCATTERS, WILDS, each
from .._words import counted
from .rounds import Prize, Round, Window

SCORING = Part(
    (Lines, Ways, Anywhere, Clusters), "Lines(paylines) or Ways(), or else Anywhere() or Clusters()"
)


@dataclass(frozen=True, repr=False, eq=False)
class VideoSlot(Record, VideoGame):
    """A slot machine with a window of several rows, paylines or ways, and perhaps free spins.

    Args:
        reels: 3 to 7 strips, each a list of symbols in their order. Their lengths may differ.
            Counts such as `{"A": 5, "K": 7}` are laid out as a strip, each symbol spread evenly.
        rows: How many symbols of each reel the window shows, 1 to 6.
        cost: The tokens that a round costs, for all its lines together.
        scoring: `Lines(paylines)` or `Ways()`; or `Anywhere()` or `Clusters()`, which allow 8 by 8.
        pays: Tokens by symbol and length of run, such as `{"Bell": {3: 10, 4: 50}}`. A run gets
            the entry for its length, or else the nearest below.
        wild: A `Wild`, or a list of them.
        scatter: A `Scatter`, which may award free spins, or a list of them.
        free_spins: Their rules, as `FreeSpins`. The attribute is None if no scatter awards any.
        cascade: A `Cascade`, if wins go and the rest fall.
        multiplier: It applies to every spin. From a mapping such as `{1: 9, 5: 1}`, it is drawn by
            those weights for each spin.
        max_win: A round ends as soon as it has won this many tokens, and pays exactly that.
        name: What reports call the game.
        seed: Makes `play` give the same rounds every time.

    Each argument is a read-only attribute, in which lists are tuples. `replace` gives a changed
    game.
    """

    reels: Sequence[Sequence[Any]] = setting(checks.strips, what="reel")
    _: KW_ONLY
    rows: int = setting(checks.positive)
    cost: int = setting(checks.positive_tokens)
    scoring: Lines | Ways | Anywhere | Clusters = setting(SCORING)
    pays: Mapping[Any, Mapping[int, int]] = setting(checks.pay_table, NO_ENTRIES)
    wild: Wild | Sequence[Wild] | None = setting(WILDS, None)
    scatter: Scatter | Sequence[Scatter] | None = setting(SCATTERS, None)
    free_spins: FreeSpins | None = setting(Part((FreeSpins,), "a FreeSpins(...)"), None)
    cascade: Cascade | None = setting(Part((Cascade,), "a Cascade(...)"), None)
    multiplier: int | Mapping[int, Any] = setting(checks.drawn, 1)
    max_win: int | None = setting(checks.positive_tokens, None)
    name: str = setting(checks.text, "VideoSlot")
    seed: int | None = setting(lambda seed, what: choose_seed(seed), None)

    def __post_init__(self) -> None:
        has_pays = self.pays is not None
        super().__post_init__()
        free_spins = self.free_spins or FreeSpins()
        if isinstance(self.scoring, Lines) and self.scoring.payout is not None:
            from .._code.lines import with_table  # Few games need the solver of users' code.

            vars(self)["scoring"] = with_table(self.scoring, self.reels, free_spins.reels or ())
        elif not has_pays:
            raise TypeError("a VideoSlot needs pays, such as {'Bell': {3: 10, 4: 50}}")
        vars(self)["free_spins"] = free_spins if self._compile() else None
        for warning in self._warnings():
            from .._code.session import warn

            warn(warning)

    def window(self, stops: Iterable[int]) -> Window:
        """What the paid reels show at these stops, which count from 0.

        It is a tuple of reels, not of rows. Each reel is read from the top row down:
        `strip[stop]`, `strip[stop + 1]` and so on, wrapping round the end of the strip.
        """
        return self._window(stops)

    def evaluate(self, window: Iterable[Iterable[Hashable]]) -> tuple[Prize, ...]:
        """The `Prize`s that a window wins as a paid spin. It is laid out as `window` gives it.

        Wilds expand, but nothing falls and `max_win` does not apply. A window whose prize is drawn
        is refused.
        """
        columns = checks.window(window, "the window's reel")
        return tuple(Prize(**prize) for prize in self._evaluate(columns))

    def play(self, stops: Iterable[int] | None = None) -> Round:
        """Play a `Round`: a paid spin, and all the free spins that come of it.

        `stops` fixes where the paid spin's reels stop; free spins are drawn all the same. A round
        of more than 1,000,000 free spins raises `OverflowError`.
        """
        return self._round(stops, whole=True)

    def spin(self, stops: Iterable[int] | None = None) -> Round:
        """Play one paid spin with its cascades, and not the free spins that it `awards`.

        With it, a feature of your own is a plain function, which `solve` and `simulate` take.
        """
        return self._round(stops, whole=False)

    def _round(self, stops: Iterable[int] | None, whole: bool) -> Round:
        if is_followed() and stops is None:
            from .._code.video import followed_round

            if played := followed_round(self, Round, whole and self.free_spins is not None):
                return played  # type: ignore[no-any-return]
        return Round._of(self._play(stops, whole), self)

    def replace(self, **changes: Any) -> "VideoSlot":
        """A new game with some arguments changed, such as `game.replace(cost=25)`.

        If it has a seed, its plays start afresh.
        """
        arguments = self._arguments()
        for name in changes:
            if name not in arguments:
                hint = suggestion(name, arguments)
                raise TypeError(f"replace() has no argument {shown(name)}{hint}")
        return VideoSlot(**arguments | changes)

    def _symbols(self) -> list[Any]:
        """Those that it names outside its reels: the paid ones, and then wilds and scatters."""
        spins = self, self.free_spins or FreeSpins()
        symbols = [symbol for it in spins for symbol in it.pays or ()]
        for it in spins:
            symbols += [wild.symbol for wild in each(it.wild)]
            symbols += [scatter.symbol for scatter in each(it.scatter)]
        return symbols

    def _portable(self) -> "VideoSlot":
        """The same game, with a table in place of its lines' `payout`, so that it pickles."""
        lines = self.scoring
        if not isinstance(lines, Lines) or lines._table is None:
            return self
        return self.replace(scoring=Lines(lines.paylines, payout=lines._table))

    @classmethod
    def _from_version_1(cls, **arguments: Any) -> "VideoSlot":
        """Opens a pickle from when a line's `payout` could use any library, or keep a cache."""
        try:
            return cls(**arguments)
        except ValueError:
            from .._code.lines import with_trusted_payout

            if getattr(arguments["scoring"], "payout", None) is None:
                raise
        arguments["scoring"] = with_trusted_payout(arguments["scoring"])
        return cls(**arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return *super().__reduce__(), self._position()

    def _scoring_words(self) -> str:
        if isinstance(self.scoring, Lines):
            return counted(len(self.scoring.paylines), "line")
        if isinstance(self.scoring, Ways):
            return counted(self.rows ** len(self.reels), "way")
        return "pays anywhere" if isinstance(self.scoring, Anywhere) else "clusters"

    def __repr__(self) -> str:
        facts = [f"{len(self.reels)}x{self.rows}", self._scoring_words()]
        if self.cascade:
            facts.append("cascades")
        if self.free_spins:
            facts.append("free spins")
        return f"<VideoSlot {shown(self.name)}: {', '.join(facts)}, cost {self.cost:,}>"
