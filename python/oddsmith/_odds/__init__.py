"""`solve` and `simulate`, which pass each kind of game to its own module."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, overload

from .._code.session import NeverReturns
from .._core import (
    Casino,
    GameSpinner,
    ImpureError,
    Machine,
    SlotMachine,
    TooCostlyError,
    World,
    choose_seed,
    whole,
)
from .._video import VideoSlot
from .callables import is_function
from .casino import VisitOdds, VisitSample, simulate_casino, solve_casino
from .function import Odds, Sample, simulate_function, solve_function
from .identity import FINGERPRINT_VERSION, fingerprint
from .interrupts import interruptible
from .machine import MachineOdds, MachineSample, simulate_slots, solve_slots, warn_if_never_pays
from .maze import MazeOdds, MazeSample, simulate_world, solve_world
from .result import Result, not_a_game
from .simulation import Simulation
from .spinner import SpinnerOdds, SpinnerSample, WaitOdds, simulate_spinner, solve_spinner
from .video import VideoOdds, simulate_video, solve_video

if TYPE_CHECKING:
    from collections.abc import Callable
    from concurrent.futures import Executor
    from typing import Protocol, TypedDict

    from typing_extensions import Unpack

    class _DaskClient(Protocol):
        def get_executor(self, **options: Any) -> Executor: ...

    class _Options(TypedDict, total=False):
        seed: int | None
        threads: int | None
        executor: Executor | _DaskClient | None
        progress: bool | None


MAX_THREADS = 1024
_GAMES = "a machine, a Casino, a GameSpinner, a World or a function"


@overload
def solve(game: VideoSlot) -> VideoOdds: ...
@overload
def solve(game: Machine) -> MachineOdds: ...
@overload
def solve(game: Casino) -> VisitOdds: ...
@overload
def solve(game: GameSpinner, *, spins: int = 100, of: object = None) -> SpinnerOdds: ...
@overload
def solve(game: GameSpinner, *, run: int, of: object = None) -> WaitOdds: ...
@overload
def solve(game: World) -> MazeOdds: ...
@overload
def solve(game: Callable[[], object]) -> Odds: ...
@interruptible
def solve(
    game: object, *, spins: int | None = None, of: object = None, run: int | None = None
) -> Result:
    """Work out a game's odds exactly. Print the result for a table.

    A machine gives `MachineOdds`, a `Casino` gives `VisitOdds`, a `World` gives `MazeOdds`, and a
    `GameSpinner` gives the `SpinnerOdds` of so many `spins`, 100 by default. With `run`, a
    spinner gives the `WaitOdds` of the first run that long. With `of`, only that result's runs
    count. The game is not changed.

    A function without arguments, which plays once with the `random` module and returns how it
    went, gives the `Odds` of its results. It may have loops, helpers and classes.

    Your own code may keep state, draw with `random` and print: every state and every draw is
    followed, and nothing is shown.

    >>> solve(SMB()).rtp
    Fraction(1435, 32)

    Raises:
        ValueError: Your code is impure: it uses the clock, a file, numpy's generators or another
            library. `trusted` allows a library that only computes.
        TooCostlyError: The game is too large. `simulate` takes both kinds.
    """
    if isinstance(game, GameSpinner):
        return solve_spinner(game, spins, of, run)
    for name, value in {"spins": spins, "of": of, "run": run}.items():
        if value is not None:
            raise TypeError(f"{name}= is for a GameSpinner only")
    if isinstance(game, World):
        return solve_world(game)
    try:
        if isinstance(game, SlotMachine):
            game._check_rules()
            return warn_if_never_pays(solve_slots(game))
        if isinstance(game, VideoSlot):
            return solve_video(game)
        if isinstance(game, Casino):
            return solve_casino(game)
        if is_function(game):
            return solve_function(game)
    except ImpureError as error:
        raise ValueError(f"{error}. As it is, it has no exact odds; use simulate()") from None
    except NeverReturns:  # simulate() is no remedy for that.
        raise
    except TooCostlyError as error:
        raise TooCostlyError(f"{error}. simulate() can estimate its odds") from None
    raise not_a_game(f"solve() takes {_GAMES}", game)


@overload
def simulate(game: Machine, n: int, **options: Unpack[_Options]) -> MachineSample: ...
@overload
def simulate(game: Casino, n: int, **options: Unpack[_Options]) -> VisitSample: ...
@overload
def simulate(game: GameSpinner, n: int, **options: Unpack[_Options]) -> SpinnerSample: ...
@overload
def simulate(game: World, n: int, **options: Unpack[_Options]) -> MazeSample: ...
@overload
def simulate(game: Callable[[], object], n: int, **options: Unpack[_Options]) -> Sample: ...
@interruptible
def simulate(
    game: object,
    n: int,
    *,
    seed: int | None = None,
    threads: int | None = None,
    executor: Executor | _DaskClient | None = None,
    progress: bool | None = None,
) -> Result:
    """Play a game `n` times and count what happens. Print the result for a table.

    A machine gives a `MachineSample`, a `Casino` a `VisitSample`, a `GameSpinner` a
    `SpinnerSample` and a `World` a `MazeSample`. A function without arguments is called `n` times
    in a plain loop, and gives a `Sample`. The game is not changed.

    >>> round(simulate(SMC(), 10**8, seed=1).rtp, 1)
    9.2

    Args:
        game: What to play. An impure machine or strategy is played call by call, far more slowly.
        n: How many plays, visits, spins, walks or calls.
        seed: Gives the same result on any thread count, computer and cluster. Without one, the
            result's `seed` replays it. The game's own seed is not used.
        threads: By default all cores. With an executor, the threads of each task, by default 1.
            A function is called on one.
        executor: A `concurrent.futures.Executor` or a Dask `Client` to do the work.
        progress: Whether to show a bar. By default it shows after a second, in a terminal or
            notebook.
    """
    if threads is not None and (threads := whole(threads, "threads", 1)) > MAX_THREADS:
        raise ValueError(f"threads must be at most {MAX_THREADS}, not {threads}")
    if progress is not None and not isinstance(progress, bool):
        raise TypeError(f"progress must be True, False or None, not {progress!r}")
    if executor is not None:
        from concurrent.futures import Executor

        if not isinstance(executor, Executor) and not hasattr(type(executor), "get_executor"):
            raise not_a_game("executor must be an Executor or a Dask Client", executor)
    simulation = Simulation(whole(n, "n", 1), choose_seed(seed), threads, executor, progress)
    sample = run_simulation(game, simulation)
    sample._known["_fingerprints"] = {FINGERPRINT_VERSION: fingerprint(game)}
    return sample


def run_simulation(game: object, simulation: Simulation) -> Result:
    """`simulate`, once its other arguments have been checked."""
    if isinstance(game, SlotMachine):
        game._check_rules()
        return warn_if_never_pays(simulate_slots(game, simulation))
    if isinstance(game, VideoSlot):
        return simulate_video(game, simulation)
    if isinstance(game, Casino):
        return simulate_casino(game, simulation)
    if isinstance(game, GameSpinner):
        return simulate_spinner(game, simulation)
    if isinstance(game, World):
        return simulate_world(game, simulation)
    if is_function(game):
        return simulate_function(game, simulation)
    raise not_a_game(f"simulate() takes {_GAMES}", game)
