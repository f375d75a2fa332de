"""What several commands share."""

from __future__ import annotations

import sys
from decimal import Decimal, InvalidOperation
from typing import Annotated, Any

import typer


def count(text: str) -> int:
    """A whole number, which may be written as 1e9 or 1_000_000."""
    try:
        value = Decimal(text)
    except InvalidOperation:
        value = Decimal("nan")
    if not value.is_finite() or value != value.to_integral_value():
        raise typer.BadParameter(f"{text!r} is not a whole number such as 500, 1e9 or 1_000_000")
    if value.adjusted() > 4000:
        raise typer.BadParameter(f"{text!r} is too large")
    return int(value)


def count_option(help_text: str) -> Any:
    return typer.Option(parser=count, metavar="N", help=help_text)


def has_terminal() -> bool:
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout))


Seed = Annotated[int | None, count_option("The same seed gives the same result.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
