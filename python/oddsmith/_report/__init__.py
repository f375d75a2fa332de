"""How games and results are shown.

Each game's file says what there is to show, as a `Description`. `text` lays one out for a terminal
and `card` for a notebook. The PAR sheet and the widgets are made of the same facts and parts.
"""

from . import casino, function, machine, maze, rounds, spinner, video  # noqa: F401 (They register.)
from .card import card
from .description import describe
from .text import text


def as_text(subject: object) -> str:
    return text(describe(subject))


def as_html(subject: object) -> str:
    """The `_repr_html_` of results, and of the games in the core."""
    return str(card(describe(subject)))
