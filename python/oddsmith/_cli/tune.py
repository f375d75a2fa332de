"""`oddsmith tune`."""

from __future__ import annotations

import re
import tempfile
import warnings
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from .._core import SMA, SMB, SMC, SlotMachine
from .._settings import Rule
from .._video import VideoSlot
from .games import find, users_code
from .options import Seed

#: A file cannot hold the classroom machines' code, so it gets rules that pay the same.
AS_RULES = {
    SMA: [Rule(100, count={"Sun": 4}, name="four Suns"), Rule(2, count={"Sun": 1}, name="one Sun")],
    SMB: [
        Rule(500, alike=3, name="three alike"),
        Rule(100, count={"Orange": 1, "Cherry": 1, "Watermelon": 1}, name="three fruits"),
        Rule(10, count={"Question Mark": 1}, name="one Question Mark"),
    ],
    SMC: [
        Rule(1000, alike=4, name="four alike"),
        Rule(100, alike=3, name="three alike"),
        Rule(10, alike=2, name="a pair"),
    ],
}


class Change(str, Enum):
    reels = "reels"
    pays = "pays"


def share(given: str) -> float:
    """0.008, which may be written as 0.8%, 1/125 or "1 in 125"."""
    if match := re.fullmatch(r"1 *(?:/|in) *([1-9]\d*(?:\.\d+)?)", given.strip()):
        return 1 / float(match[1])
    number = given.strip().removesuffix("%")
    try:
        return float(number) / (1 if number == given.strip() else 100)
    except ValueError:
        raise typer.BadParameter(f"{given!r} is not a share such as 96%, 0.96 or 1/135") from None


def _check_out(machine: SlotMachine | VideoSlot, game: str, change: Change, out: Path) -> None:
    """Finds out before a long search whether its result can be written."""
    from .._files import SPREADSHEETS, reel_files, save

    if out.suffix.lower() in SPREADSHEETS:
        if change is Change.pays or isinstance(machine, SlotMachine):
            raise ValueError(f"a sheet holds strips, but no weights or pays; write {out.stem}.toml")
    elif out.suffix.lower() != ".toml":
        raise ValueError(f"{out.name} should end in .toml, or for strips alone in .csv or .xlsx")
    if out.exists() and Path(game).is_file():
        for source in [Path(game), *reel_files(Path(game))]:
            if out.samefile(source):
                raise ValueError(f"--out would replace {source}; give another name")
    if not out.parent.is_dir():
        raise ValueError(f"there is no folder {out.parent}")
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        save(machine, Path(folder, out.name))


def tune(
    game: Annotated[
        str, typer.Argument(metavar="GAME", help="sma, smb, smc, a TOML file, or file.py:NAME.")
    ],
    rtp: Annotated[
        float, typer.Option(parser=share, metavar="P", help="The return to player, such as 96%.")
    ],
    out: Annotated[
        Path,
        typer.Option(metavar="FILE", help="The game as .toml, or its strips as .csv or .xlsx."),
    ],
    hit_rate: Annotated[
        float | None, typer.Option(parser=share, metavar="P", help="How often a play wins.")
    ] = None,
    std: Annotated[
        float | None, typer.Option(metavar="X", help="The standard deviation, in stakes.")
    ] = None,
    feature_rate: Annotated[
        float | None,
        typer.Option(parser=share, metavar="P", help="How often free spins start, such as 1/135."),
    ] = None,
    hold: Annotated[
        list[str] | None,
        typer.Option(metavar="SYMBOL", help="It keeps its stops and its pays. May be repeated."),
    ] = None,
    change: Annotated[Change, typer.Option(help="What may be changed.")] = Change.reels,
    seed: Seed = None,
) -> None:
    """Change a machine a little, so that it has the odds you want.

    Example: oddsmith tune smb --rtp 95% --out smb.toml
    """
    from .. import _tune
    from .._files import save
    from .._odds import solve
    from .._report.comparison import tuning
    from .._report.text import text
    from .._tune.symbols import symbols_of

    with users_code(game):
        old = find(game)
        if not isinstance(old, SlotMachine | VideoSlot):
            raise ValueError(f"only a machine can be tuned, and {game} is not one")
        if isinstance(old, SlotMachine) and (rules := AS_RULES.get(type(old))):
            old = SlotMachine(old.reels, rules=rules, cost=old.cost, name=old.name, seed=old.seed)
        _check_out(old, game, change, out)
        symbols = {str(symbol): symbol for symbol in symbols_of(old)}
        new = _tune.tune(
            old,
            rtp=rtp,
            hit_rate=hit_rate,
            std=std,
            feature_rate=feature_rate,
            hold=[symbols.get(it, it) for it in hold or ()],
            change=change.value,
            seed=seed,
        )
        report = text(tuning(old, new, [solve(each)._work_out() for each in (old, new)]))
    save(new, out)
    print(f"{report}\n\nWrote {out}")
