"""Figures as people read them."""

from __future__ import annotations

from decimal import MAX_EMAX, Context, Decimal
from fractions import Fraction

NOT_WORKED_OUT = "not worked out"


class Figure(str):
    """A number's text that keeps the number, and the format that shows it in a spreadsheet."""

    value: float | Fraction
    number_format: str

    def __new__(cls, text: str, value: float | Fraction, number_format: str = "General") -> Figure:
        figure = super().__new__(cls, text)
        figure.value, figure.number_format = value, number_format
        return figure


def worded(figure: str, wording: str) -> str:
    """`wording` with `figure` in place of its "{}". A `Figure` keeps its number."""
    text = wording.replace("{}", figure)
    return Figure(text, figure.value, figure.number_format) if isinstance(figure, Figure) else text


def whole(count: int) -> str:
    return Figure(f"{count:,}", count, "#,##0") if abs(count) < 1e300 else f"{count:,}"


def number(value: float | Fraction | None) -> str:
    """About six significant digits, with commas between the thousands."""
    if value is None:
        return NOT_WORKED_OUT
    near = float(value)
    return Figure(f"{near:,.0f}" if 1e5 <= abs(near) < 1e15 else f"{near:,.6g}", value)


def percent(value: float | Fraction | None) -> str:
    """A share of 1 as a percentage, with an exponent only where its zeros are too many to count."""
    if value is None:
        return NOT_WORKED_OUT
    if 0 < abs(float(value)) < 1e-5:
        short = f"{float(100 * value):.4g}"
        text = f"{Decimal(short):f}%" if abs(float(value)) >= 1e-10 else f"{short}%"
        return Figure(text, value, "0.000E+00")
    return Figure(f"{number(100 * value)}%", value, "0.0000%")


def fixed_percent(value: float | Fraction, places: int) -> str:
    """A percentage with so many decimal places. What rounds to 0 has no sign."""
    rounded = round(float(100 * value), places) + 0.0
    return Figure(f"{rounded:,.{places}f}%", value, f"0.{'0' * places}%")


def chance(value: float | Fraction | None) -> str:
    """A percentage that never passes for a certainty that it is not. A column has no other unit."""
    if value is not None and 1 - 1e-6 < value < 1:
        return Figure("over 99.9999%", value, "0.0000%")
    return percent(value)


def lone_chance(value: float | Fraction | None) -> str:
    """For a figure on a line of its own: the chance itself, if it is too tiny for a percentage."""
    return f"{float(value):.4g}" if value is not None and 0 < value < 1e-10 else chance(value)


def one_in(frequency: float | Fraction) -> str:
    """How many plays there are for each such event, which may be more than a float holds."""
    if frequency == 0:
        return "never"
    top, bottom = frequency.as_integer_ratio()
    plays = Context(Emax=MAX_EMAX).divide(Decimal(bottom), Decimal(top))
    if plays < 10**5:
        return Figure(f"{plays:,.2f}", float(plays), "#,##0.00")
    if plays < (10**7 if isinstance(frequency, float) else 10**12):  # Rounding spoils the rest.
        return Figure(f"{plays:,.0f}", float(plays), "#,##0")
    return Figure(f"{plays:.3e}", float(plays), "0.000E+00") if plays < 1e300 else f"{plays:.3e}"


def with_fraction(text: str, value: float | Fraction | None) -> str:
    """`text`, and the exact value behind it if that is short enough to read."""
    if isinstance(value, Fraction) and 1 < value.denominator < 10**15:
        return worded(text, f"{{}} ({value})")
    return text
