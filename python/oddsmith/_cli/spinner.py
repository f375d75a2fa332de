"""`oddsmith spinner`: some spins, each with the length of its run."""

from fractions import Fraction
from typing import Annotated

import typer

from .._core import GameSpinner, printable, whole
from .options import Seed, count, count_option


def _weight(text: str) -> Fraction:
    try:
        return Fraction(text) if "/" in text else Fraction(str(float(text)))
    except (ValueError, ZeroDivisionError):
        raise typer.BadParameter(f"{text!r} is not a weight such as 18, 0.25 or 1/3") from None


def _sectors(words: list[str]) -> int | list[str] | dict[str, int | Fraction]:
    if not any("=" in word for word in words):
        return count(words[0]) if len(words) == 1 else words
    weights: dict[str, int | Fraction] = {}
    for word in words:
        label, has_weight, weight = word.rpartition("=")
        if not has_weight:
            raise typer.BadParameter(f"{word!r} has no weight; give every label one, or none")
        weights[label] = weights.get(label, 0) + _weight(weight)
    return weights


def spinner(
    sectors: Annotated[
        list[str],
        typer.Argument(
            metavar="SECTORS",
            help="How many sectors the wheel has; or their labels, each perhaps with =WEIGHT.",
        ),
    ],
    spins: Annotated[int, count_option("How often to spin.")] = 10,
    seed: Seed = None,
    odds: Annotated[
        bool, typer.Option("--odds", help="Add the exact odds of the longest run.")
    ] = False,
    run: Annotated[int | None, count_option("Add the exact wait for a run this long.")] = None,
    of: Annotated[
        str | None,
        typer.Option(metavar="RESULT", help="Count only this result's runs in the odds."),
    ] = None,
) -> None:
    """Spin a wheel, and show how many spins in a row gave each result.

    Example: oddsmith spinner red=18 black=18 green=2 --run 6 --of red
    """
    from .._odds.spinner import solve_spinner

    wheel = GameSpinner(_sectors(sectors), seed=seed)
    spins = whole(spins, "--spins", 1)
    result = count(of) if of is not None and isinstance(wheel.sectors, int) else of
    answers = []
    if odds or (of is not None and run is None):
        answers.append(solve_spinner(wheel, spins, result))
    if run is not None:
        answers.append(solve_spinner(wheel, None, result, run))
    for number in range(1, spins + 1):
        print(f"Spin {number}: {printable(wheel.spin())}")
        print(f"Current Run Length: {wheel.current_run()}\n")
    if answers:
        print(*answers, sep="\n\n")
