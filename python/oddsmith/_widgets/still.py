"""What a saved notebook shows in place of a widget: a picture that says to run the cell."""

from __future__ import annotations

from xml.etree import ElementTree

from markupsafe import Markup

from .._report.markup import DARK, GOLD, PALE, fitted, label, svg, tag

RUN_THE_CELL = "To play, run this cell in Jupyter."
_ONLY_A_PICTURE = "This is only a picture."
_BANNER = 64

#: An exported page shows the SVG that is saved with a widget. JupyterLab does not: in a reopened
#: notebook it shows "model not found". So a second output holds the picture too, hidden. These
#: rules show it after a widget that is not running, and hide that message, which is bare text.
_STYLE = """<style>
.jp-OutputArea-child:has(> .jupyter-widgets):not(:has(.oddsmith-widget))
+ .jp-OutputArea-child .oddsmith-still { display: block !important; }
.jp-OutputArea-child:has(+ .jp-OutputArea-child .oddsmith-still)
> .jupyter-widgets:not(:has(*)) { display: none; }
</style>"""

#: A game's keys, such as R and 1, would reach JupyterLab from the picture, and change the cell.
_KEEP_KEYS = """if (event.key.length == 1 && !event.ctrlKey && !event.metaKey && !event.altKey)
event.stopPropagation()"""


def still_svg(picture: str) -> Markup:
    """A frame's SVG, dimmed, under a banner."""
    size = ElementTree.fromstring(picture).attrib
    width, height = float(size["width"]), float(size["height"])
    return svg(
        width,
        height + _BANNER + 8,
        f"{_ONLY_A_PICTURE} {RUN_THE_CELL}",
        tag("rect", width=width, height=_BANNER, rx=14, fill=DARK, stroke=GOLD),
        label(width / 2, 19, 14, _ONLY_A_PICTURE, PALE, font_weight=400),
        label(width / 2, 42, fitted(RUN_THE_CELL, width, 20), RUN_THE_CELL, GOLD),
        tag("g", Markup(picture), transform=f"translate(0 {_BANNER + 8})", opacity=0.6),
    )


def still_html(picture: str) -> str:
    """The second output, for JupyterLab."""
    hidden = tag(
        "div",
        still_svg(picture),
        class_="oddsmith-still mathjax_ignore",
        style="display:none",
        tabindex=0,
        onkeydown=_KEEP_KEYS,
    )
    return _STYLE + str(hidden)
