"""The axes that a plot draws on: its colours, titles and scales, in the user's style."""

from __future__ import annotations

import base64
import html
import math
import sys
import textwrap
from collections.abc import Sequence
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING, Any

from .. import _words
from .._odds.result import not_a_game

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

#: Okabe and Ito's colours, which people with any common colour blindness can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#777777")

#: The rcParams of a new figure. Each is used only if the user has left it at its default.
_RC_PARAMS: dict[Any, Any] = {
    "figure.figsize": [8, 4.5],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "grid.alpha": 0.3,
}

#: The selectors are those of the dark themes of JupyterLab, VS Code and Colab.
_DARK_THEME = (
    ':is([data-jp-theme-light="false"], .vscode-dark, [theme="dark"]) .oddsmith-plot'
    "{filter:invert(0.933) hue-rotate(180deg)}"
)

MINUS = "\N{MINUS SIGN}"

#: Keyword arguments for matplotlib.
Style = dict[str, Any]

#: Keeps a name such as "$5 or $10" from being read as a formula.
NO_MATH: Style = {"parse_math": False, "usetex": False}


class Canvas:
    """The user's axes, or those of a new figure."""

    def __init__(self, ax: Axes | None) -> None:
        import matplotlib as mpl
        from matplotlib.axes import Axes
        from matplotlib.colors import to_rgba

        style, default = mpl.rcParams, mpl.rcParamsDefault
        if ax is None:
            from matplotlib import pyplot

            look = {key: value for key, value in _RC_PARAMS.items() if style[key] == default[key]}
            if style["axes.grid"]:
                look.pop("axes.grid.axis", None)
            # The first figure sets up Jupyter's backend, and `rc_context` would undo that.
            figure = pyplot.figure(figsize=look.get("figure.figsize"), layout="constrained")
            with mpl.rc_context(look):
                ax = figure.add_subplot()
            if "axes.grid" in look:
                ax.grid(axis="y", alpha=look.get("grid.alpha", style["grid.alpha"]))
        elif not isinstance(ax, Axes):
            raise not_a_game("ax must be one matplotlib Axes", ax)
        self.ax = ax
        if "IPython" in sys.modules:
            vars(ax.figure.figure)["_repr_html_"] = partial(_themed_html, ax.figure.figure)

        cycle = style["axes.prop_cycle"]
        users_colours = (
            [] if cycle == default["axes.prop_cycle"] else cycle.by_key().get("color", [])
        )
        self.colours = [*users_colours, *_COLOURS[len(users_colours) :]]
        self.main, self.bad, self.good, self.gold = self.colours[:4]
        #: The colours of the text and of the background.
        self.ink = style["text.color"]
        self.paper = to_rgba(ax.get_facecolor(), 1)
        self.font_size: float = style["font.size"]
        #: The size of the axes, in points.
        self.width, self.height = (side * 72 / ax.figure.dpi for side in ax.bbox.size)
        #: How many rows of a legend need room above what is drawn.
        self.legend_rows = 0

    def letters_across(self, scale: float = 1) -> float:
        """About how many letters, of this size against the usual, fit across the axes."""
        return float(self.width / (0.56 * self.font_size * scale))

    def label(self, text: str, xy: Any, offset: tuple[float, float] = (0, 0), **look: Any) -> None:
        """Writes plain text, `offset` points away from a place."""
        look = {"ha": "center", "va": "center", "fontsize": "small"} | NO_MATH | look
        self.ax.annotate(text, xy, xytext=offset, textcoords="offset points", **look)

    def room_for_legend(self) -> float:
        """The factor by which the y axis must be longer than what is drawn, to hold the legend."""
        return 1 / max(0.5, 1 - self.legend_rows * 1.3 * self.font_size / self.height)

    def label_box(self) -> Style:
        """A box that keeps a label legible over lines."""
        return {"boxstyle": "round,pad=0.2", "fc": self.paper, "ec": "none", "alpha": 0.85}

    def finish(self, title: str, findings: Sequence[str], x: str, y: str, **legend: Any) -> Axes:
        """Adds the title with a line of findings under it, the axes' labels and the legend."""
        import matplotlib as mpl

        ax, style = self.ax, mpl.rcParams
        lines: list[str] = []
        for finding in findings:
            if lines and len(lines[-1]) + len(finding) < self.letters_across(0.9):
                lines[-1] += f"  \N{MIDDLE DOT}  {finding}"
            else:
                lines += textwrap.wrap(finding, max(20, int(self.letters_across(0.85))))
        side = style["axes.titlelocation"]
        place = ({"left": 0, "center": 0.5, "right": 1}[side], 1)
        look = {"ha": side, "va": "bottom", "fontsize": 0.95 * self.font_size, "alpha": 0.75}
        self.label("\n".join(lines), place, (0, 6), xycoords="axes fraction", **look)
        pad = style["axes.titlepad"] + 6 + 1.2 * self.font_size * len(lines)
        ax.set_title(
            textwrap.fill(title, max(20, int(self.letters_across(1.15)))), pad=pad, **NO_MATH
        )
        ax.set_xlabel(x, **NO_MATH)
        ax.set_ylabel(y, **NO_MATH)
        for line in ax.lines:
            line.set_in_layout(False)  # An unclipped one with no points would squeeze the axes.
        if ax.get_legend_handles_labels()[0]:
            for text in ax.legend(**{"loc": "best", "fontsize": "small"} | legend).get_texts():
                text.set(**NO_MATH)
        return ax

    def chance_axis(self, low: float, high: float, *, log: bool, headroom: float = 0.15) -> bool:
        """Makes y an axis of chances that holds `low` to `high`, with room for labels above.

        Returns whether it is in percent, which the tiniest chances are not.
        """
        from matplotlib import ticker

        ax = self.ax
        headroom = (1 + headroom) * self.room_for_legend() - 1
        ax.set_yscale("log" if log else "linear")
        if not log:
            ax.set_ylim(0, high * (1 + headroom))
            ticks = ticker.MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(*ax.get_ylim())
            ax.set_yticks([tick for tick in ticks if tick <= min(1.000001, ax.get_ylim()[1])])
            ax.yaxis.set_major_formatter(lambda value, _: percent(value))
            return True
        bottom = math.floor(math.log10(max(low, 1e-300)) - 0.2)
        top = math.log10(high) + headroom * (math.log10(high) - bottom)
        limits = max(10.0**bottom, low / 4), 10**top
        stride = next(step for step in (1, 2, 5, 10, 20, 50) if -bottom <= 8 * step)
        ticks = [10.0**power for power in range(0, bottom - 1, -stride) if power <= top]
        if bottom >= -2:
            ticks += [tick for tick in (0.02, 0.05, 0.2, 0.5) if bottom < math.log10(tick) < top]
        ax.set_yticks(sorted(ticks))
        ax.set_ylim(limits)
        ax.yaxis.set_minor_locator(ticker.NullLocator())
        if bottom >= -6:
            ax.yaxis.set_major_formatter(lambda value, _: percent(value))
        return bottom >= -6

    def integer_ticks(self, axis: Axis) -> None:
        """Puts the ticks of an axis on whole numbers, and as many as there is room for."""
        from matplotlib import ticker

        widest = len(amount_text(round(max(axis.get_view_interval()))))
        room = self.letters_across() / (widest + 4) if axis is self.ax.xaxis else 7
        bins = max(2, min(int(room), 20 if widest < 3 else 9))
        steps = [1, 2, 5, 10]
        axis.set_major_locator(ticker.MaxNLocator(bins, steps=steps, integer=True, min_n_ticks=1))
        axis.set_major_formatter(lambda value, _: amount_text(round(value)))


def text_width(text: str) -> float:
    """The width of a line of plain text in the style's font, in ems."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    return text_to_path.get_text_width_height_descent(text, FontProperties(size=1), False)[0]


def _themed_html(figure: Figure) -> str | None:
    """A white figure as a notebook's HTML, which turns dark while the page has a dark theme.

    The kernel cannot know the theme, so a CSS filter swaps light for dark and keeps the hues. With
    None, the notebook shows the figure in its usual way.
    """
    from matplotlib.colors import same_color

    shell = sys.modules["IPython"].get_ipython()
    if shell is None or not same_color(figure.get_facecolor(), "white"):
        return None
    data, metadata = shell.display_formatter.format(figure, include=["image/png"])
    if "image/png" not in data:
        return None
    png = data["image/png"]  # Some versions of IPython encode it already.
    encoded = base64.b64encode(png).decode() if isinstance(png, bytes) else png
    width = metadata.get("image/png", {}).get("width")  # A "retina" figure has one.
    style = f"max-width:100%;width:{width}px" if width else "max-width:100%"
    title = html.escape("; ".join(filter(None, (ax.get_title() for ax in figure.axes))))
    return (
        f'<style>{_DARK_THEME}</style><img class="oddsmith-plot" alt="{title}" style="{style}" '
        f'src="data:image/png;base64,{encoded}">'
    )


def percent(share: float) -> str:
    """A tick's share of 1 as a percentage, with no needless digits."""
    return f"{Decimal(f'{100 * share:.9g}'):,f}%".replace("-", MINUS)


def chance_text(chance: Any) -> str:
    """A chance to three digits, which never passes for a certainty that it is not."""
    if 0 < chance < 1e-7:
        return f"{float(chance):.3g}"
    if 0.9995 <= chance < 1:
        return "over 99.9%"
    return percent(float(f"{float(chance):.3g}"))


def amount_text(amount: int) -> str:
    """A whole number, with a word for the zeros of a large round one."""
    if amount < 0:
        return MINUS + amount_text(-amount)
    for power, word in ((12, "trillion"), (9, "billion"), (6, "million")):
        if 10**power <= amount < 1000 * 10**power and amount % 10 ** (power - 1) == 0:
            return f"{amount / 10**power:g} {word}"
    is_round = amount >= 10**15 and len(str(amount).rstrip("0")) <= 3
    return f"{amount:.3g}" if is_round else f"{amount:,}"


counted = partial(_words.counted, write=amount_text)
