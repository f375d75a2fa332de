"""`oddsmith casino`."""

from __future__ import annotations

import sys
from functools import partial
from typing import Annotated

import typer

from .._core import Casino
from .games import find, users_code
from .options import Seed, count, has_terminal


def casino(
    machines: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="MACHINE",
            help="Each is sma, smb, smc, a TOML file or file.py:NAME. By default: sma smb smc.",
        ),
    ] = None,
    tokens: Annotated[
        int | None,
        typer.Option(parser=count, metavar="N", help="Tokens at the start, 50 by default."),
    ] = None,
    goal: Annotated[
        int | None,
        typer.Option(parser=count, metavar="N", help="Stop at this many tokens, 1000 by default."),
    ] = None,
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
    given = {"tokens": tokens, "goal": goal}
    with users_code(*machines or []):
        games = [find(machine) for machine in machines or ["casino"]]
        chosen = games[0] if len(games) == 1 and isinstance(games[0], Casino) else Casino(games)
        chosen = chosen.replace(
            **{name: value for name, value in given.items() if value is not None}
        )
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
