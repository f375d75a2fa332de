"""`oddsmith solve` and `oddsmith simulate`."""

from __future__ import annotations

import json
from typing import Annotated

import typer

from .. import _solve
from .._results import Result
from .games import find, users_code
from .options import Json, Seed, count

Game = Annotated[
    str,
    typer.Argument(
        metavar="GAME",
        help="sma, smb, smc, casino, a TOML file, or file.py:NAME for a class or an object.",
    ),
]


def _show(result: Result, as_json: bool) -> None:
    print(json.dumps(result.to_dict(), indent=2) if as_json else result)


def solve(game: Game, as_json: Json = False) -> None:
    """Work out a game's exact odds.

    Example: oddsmith solve smb
    """
    with users_code(game):
        odds = _solve.solve(find(game))._work_out()
    _show(odds, as_json)


def simulate(
    game: Game,
    n: Annotated[
        int,
        typer.Argument(parser=count, metavar="N", help="How many plays, such as 1e9 or 1_000_000."),
    ],
    seed: Seed = None,
    threads: Annotated[
        int | None, typer.Option(metavar="N", help="How many threads; by default all cores.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Play a game N times and count what happens.

    Example: oddsmith simulate casino 1e7 --seed 1
    """
    with users_code(game):
        sample = _solve.simulate(find(game), n, seed=seed, threads=threads)
    _show(sample, as_json)
