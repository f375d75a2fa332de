"""`oddsmith casino`."""

from __future__ import annotations

import sys
from functools import partial
from typing import Annotated, Any

import typer

from .._core import Casino
from .games import find, users_code
from .options import Seed, count_option, has_terminal


def casino(
    machines: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="MACHINE",
            help="Each is sma, smb, smc, a TOML file or file.py:NAME. By default: sma smb smc.",
        ),
    ] = None,
    tokens: Annotated[int | None, count_option("Tokens at the start, 50 by default.")] = None,
    goal: Annotated[int | None, count_option("Stop at this many tokens, 1000 by default.")] = None,
    no_goal: Annotated[
        bool, typer.Option("--no-goal", help="Play on however much is won.")
    ] = False,
    max_attempts: Annotated[int | None, count_option("Stop after this many plays.")] = None,
    seed: Seed = None,
    odds: Annotated[bool, typer.Option("--odds", help="Add the exact odds of a visit.")] = False,
    play: Annotated[bool, typer.Option("--play", help="Choose each machine with a key.")] = False,
) -> None:
    """Play one visit to the casino, and show each win.

    The player picks a machine at random until she reaches the goal or can afford none.
    With --play, you pick.

    Example: oddsmith casino sma smc --tokens 2 --odds
    """
    from .._odds import solve
    from .._widgets.by_hand import farewell

    if play and not has_terminal():
        raise ValueError("--play needs a terminal; without it, the player picks at random")
    if no_goal and goal is not None:
        raise ValueError("--goal and --no-goal cannot go together")
    given = {"tokens": tokens, "goal": goal, "max_attempts": max_attempts}
    changes: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if no_goal:
        changes["goal"] = None
    with users_code(*machines or []):
        games = [find(machine) for machine in machines or ["casino"]]
        chosen = games[0] if len(games) == 1 and isinstance(games[0], Casino) else Casino(games)
        chosen = chosen.replace(**changes)
        visit = None if play else chosen.visit(seed)
    if visit is None:
        from . import casino_screen  # Slow to import, and for a terminal alone.

        visit = casino_screen.play(chosen, seed, partial(users_code, *machines or []))
    print(visit)
    if sys.stdout.isatty():
        print(farewell(visit))
    if odds:
        with users_code(*machines or []):
            exact = solve(chosen)._work_out()
        print(f"\n{exact}")
