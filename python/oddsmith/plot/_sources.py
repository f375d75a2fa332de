"""Where a plot's figures come from: exact odds if they are quick, else a short simulation."""

from __future__ import annotations

import random
import time
from collections.abc import Iterator
from typing import Any

from .._core import Casino, choose_seed, cost_of, name_of
from .._odds import callables, run_simulation
from .._odds.casino import VisitSample
from .._odds.function import Sample
from .._odds.identity import FINGERPRINT_VERSION, fingerprint
from .._odds.machine import MachineSample
from .._odds.quick import QUICK, quick_odds
from .._odds.result import MOMENT, Result, not_a_game
from .._odds.simulation import Simulation
from ._bars import Chances

#: `quick_sample` tries these sizes in turn. Each is about three times the last.
SAMPLE_SIZES = (3, 10, 30, 100, 300, 1000, 3000, 10**4, 3 * 10**4, 10**5, 3 * 10**5, 10**6)

NO_EXACT_ODDS = "no exact odds at hand"


def check_game(plot: str, given: object, kind: type) -> None:
    if not isinstance(given, kind):
        raise not_a_game(f"plot.{plot}() takes a {kind.__name__}", given)


def games_of(plot: str, given: object, kind: type | None) -> list[Any]:
    """One game or a list of them, as a list. Each must be a `kind` or, with None, a function."""
    games = list(given) if isinstance(given, list | tuple) else [given]
    noun = kind.__name__ if kind else "function"
    if not games:
        raise ValueError(f"plot.{plot}() needs at least one {noun}, and the list is empty")
    for game in games:
        if not (isinstance(game, kind) if kind else callables.is_function(game)):
            raise not_a_game(f"plot.{plot}() takes a {noun} or a list of them", game)
    return games


def with_samples(games: list[Any], given: object, kind: type[Result]) -> list[tuple[Any, Any]]:
    """Each game with its sample, or with None. A sample of another game is refused."""
    samples: list[Any] = list(given) if isinstance(given, list | tuple) else [given]
    for sample in samples:
        if sample is not None and not isinstance(sample, kind):
            raise TypeError(
                f"sample must be a {kind.__name__} from simulate(), "
                f"not of type {type(sample).__name__}"
            )
    if given is None:
        samples *= len(games)
    if len(samples) != len(games):
        raise ValueError(
            f"sample must be a list with one for each game, so {len(games)}, not {len(samples)}"
        )
    pairs = list(zip(games, samples, strict=True))
    for number, (game, sample) in enumerate(pairs, 1):
        if sample is not None and (difference := _difference(game, sample)):
            which = "the sample" if len(pairs) == 1 else f"sample {number}"
            raise ValueError(
                f"{which} is of another game: {difference}; simulate() this game as it is now"
            )
    return pairs


def _difference(game: Any, sample: Result) -> str | None:
    """How the game that a sample came from differs from this one, if it does.

    A sample that another release stored has no fingerprint to compare, so only the settings that
    it shows are checked.
    """
    settings = []
    if isinstance(sample, MachineSample):
        settings = [("name", sample.name, name_of(game)), ("cost", sample.cost, cost_of(game))]
    elif isinstance(sample, VisitSample):
        terms = sample._settings._asdict()
        settings = [(name, value, getattr(game, name)) for name, value in terms.items()]
    elif isinstance(sample, Sample):
        settings = [("name", sample.name, callables.name_of(game))]
    for name, then, now in settings:
        if then != now:
            return f"that had {name}={then!r}, and this has {name}={now!r}"
    recorded = sample._known.get("_fingerprints", {}).get(FINGERPRINT_VERSION)
    if recorded is not None and recorded != fingerprint(game):
        return "the two differ in their settings, their code or what they remember"
    return None


def chances_of(game: Any, sample: Any, figure: str, unit: str) -> tuple[Any, Any, Chances]:
    """The game's odds if they are quick, its sample, and that `figure` of both.

    Without a sample or the exact figure, it makes a quick sample.
    """
    is_function = figure == "chances"
    budget = MOMENT if is_function else QUICK
    odds = quick_odds(game, budget).odds
    exact = odds._try_figure(figure, budget) if odds else None
    if exact is None and sample is None:
        if isinstance(game, Casino):  # One that is not solved may have to be played call by call.
            game = with_attempt_cap(game, 10**6 if odds else 10**5)
        sample = quick_sample(game)
    counts = getattr(sample, "counts" if is_function else figure) if sample else {}
    return odds, sample, Chances(exact or {}, counts, unit)


def with_attempt_cap(casino: Casino, cap: int) -> Casino:
    """The casino with visits of at most `cap` attempts, since a whole one can take hours."""
    if casino.max_attempts is not None and casino.max_attempts <= cap:
        return casino
    # The goal is passed on because a default goal below the start would be warned of again.
    return casino.replace(max_attempts=cap, goal=casino.goal)


def count_unfinished(casino: Casino, sample: VisitSample) -> int:
    """How many visits of a sample were ended by `with_attempt_cap`, and not by the casino."""
    cap = sample._settings.max_attempts
    if cap == casino.max_attempts:
        return 0
    return min(sample.lengths.get(cap or 0, 0), round(sample.stopped * sample.n))


def quick_sample(game: Any, *, seconds: float = 1, seed: int = 0) -> Any:
    """A sample as large as about so many seconds allow, up to a million."""
    for n in SAMPLE_SIZES:
        start = time.perf_counter()
        sample = run_simulation(game, Simulation(n, seed, progress=False, warns_if_slow=False))
        if time.perf_counter() - start > seconds / 3:  # The next size would take too long.
            break
    return sample


def derived_seeds(seed: int | None) -> Iterator[int]:
    """A seed for each part of a plot, all following from the user's one."""
    source = random.Random(choose_seed(seed))
    return iter(lambda: source.getrandbits(64), None)
