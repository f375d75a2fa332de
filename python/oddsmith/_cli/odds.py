"""`oddsmith solve` and `oddsmith simulate`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .._core import SlotMachine
from .._video import VideoSlot
from .games import find, users_code
from .options import Json, Seed, count

if TYPE_CHECKING:
    from .._odds.result import Result
    from .._report.par import ParFigures

_GAME = "sma, smb, smc, casino, a TOML file, or file.py:NAME for a function, class or object."


def _json(data: object) -> str:
    return json.dumps(data, indent=2, default=str)  # A symbol may be any object.


def _report(result: Result, as_json: bool) -> str:
    return _json(result.to_dict()) if as_json else str(result)


def _compare(games: list[str], as_json: bool) -> str:
    from .. import _odds
    from .._report.comparison import side_by_side
    from .._report.description import Description
    from .._report.text import text

    with users_code(*games):
        found = [find(game) for game in games]
        if as_json:
            return _json([_figures(game).to_dict() for game in found])
        columns = [
            (name, _odds.solve(it)._work_out()) for name, it in zip(games, found, strict=True)
        ]
    return text(Description("Exact odds", [], [side_by_side(columns)]))


def _figures(game: Any) -> ParFigures | Result:
    from .. import _odds
    from .._report.par import ParFigures

    if isinstance(game, SlotMachine | VideoSlot):
        return ParFigures(game)
    result: Result = _odds.solve(game)._work_out()
    return result


def solve(
    games: Annotated[list[str], typer.Argument(metavar="GAME", help=_GAME)],
    as_json: Json = False,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write a machine's PAR sheet as one HTML page."),
    ] = None,
    xlsx: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write a machine's PAR sheet as a workbook."),
    ] = None,
) -> None:
    """Work out a game's exact odds. For a machine, that is its PAR sheet.

    The figures of several games are set side by side.

    Examples: oddsmith solve smb --html smb.html; oddsmith solve games.py:craps
    """
    from .._files.disk import write_whole
    from .._report.par import ParFigures, as_html, as_text

    game, *others = games
    option = "--html" if html else "--xlsx" if xlsx else None
    if others:
        if option:
            raise ValueError(f"{option} writes the PAR sheet of one game, and there are several")
        return print(_compare(games, as_json))
    if html and html.suffix.lower() not in (".html", ".htm"):
        raise ValueError(
            f"--html writes a web page, so give a name that ends in .html, not {html}; "
            "for a PDF, print that page from a browser"
        )
    if xlsx:
        from .._report.par.workbook import as_workbook, is_par_workbook

        if xlsx.suffix.lower() != ".xlsx":
            raise ValueError(
                f"--xlsx writes a workbook, so give a name that ends in .xlsx, not {xlsx}"
            )
        if xlsx.is_file() and not is_par_workbook(xlsx):  # It may well hold the game's reels.
            raise ValueError(
                f"--xlsx would replace {xlsx}, which is no PAR sheet; give another name"
            )
    files: dict[Path, str | bytes] = {}
    with users_code(game):
        found = find(game)
        if option and not isinstance(found, SlotMachine | VideoSlot):
            raise ValueError(f"{option} writes a PAR sheet, and {game} is not a machine")
        figures = _figures(found)
        if isinstance(figures, ParFigures):
            report = _json(figures.to_dict()) if as_json else as_text(figures)
            if html:
                files[html] = as_html(figures)
            if xlsx:
                files[xlsx] = as_workbook(figures)
        else:
            report = _report(figures, as_json)
    for path, content in files.items():
        write_whole(path, content)
    return print(report)


def simulate(
    game: Annotated[str, typer.Argument(metavar="GAME", help=_GAME)],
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
    from .. import _odds

    with users_code(game):
        sample = _odds.simulate(find(game), n, seed=seed, threads=threads)
    print(_report(sample, as_json))
