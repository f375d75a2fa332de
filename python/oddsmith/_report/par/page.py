"""A PAR sheet as one HTML page, with no script and nothing to fetch."""

from __future__ import annotations

from markupsafe import Markup

from ..._core import __version__
from ..card import part
from ..description import Fact, Listing
from ..markup import joined, tag
from ..mechanics import TIMES
from ..numbers import NOT_WORKED_OUT, number, one_in
from ..video import ALL_BUT_IMPOSSIBLE, LEAST_RATE, NO_LIMIT
from ..video import paylines as pictures
from .figures import ParFigures
from .parts import feature, game_facts, largest_facts, odds_facts, paylines, ranges, strips, symbols
from .wins import sizes, wins

PAGE = Markup("""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%(name)s: PAR sheet</title>
<style>
* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact }
@media screen { :root { color-scheme: light dark } }
body { margin: 0 auto; padding: 2rem 1.25rem; max-width: 60rem;
  font: 14px/1.4 system-ui, sans-serif; font-variant-numeric: tabular-nums }
h1 { margin: 0; font-size: 2em; line-height: 1.2; overflow-wrap: anywhere }
h2 { margin: 0; font-size: 1.1em; break-after: avoid }
header p, footer, dt { margin: 0; opacity: .7 }
footer, section { margin-top: 1.7em }
section { min-width: 0; overflow-x: auto }
dl { display: flex; flex-wrap: wrap; gap: .7em; margin: 1.2em 0 0 }
dl div { flex: 1 1 8em; padding: .6em .9em; border-radius: 6px; background: #2f6fad1f }
dd { margin: 0; font-size: 1.55em; font-weight: 600 }
dd small { display: block; font-size: .6em; font-weight: 400 }
.warning { padding: .6em .9em; border-left: 4px solid #d0382e; background: #d0382e1f;
  font-weight: 600; overflow-wrap: anywhere }
.beside section { flex: 1 1 22em; break-inside: avoid }
table { width: 100%% }
tr, .wins section, .lines { break-inside: avoid }
td { overflow-wrap: break-word }
.facts td:first-child { white-space: pre }
.facts td { vertical-align: top !important; overflow-wrap: anywhere }
.wins td:last-child { width: 15%% }
.strips td { padding-block: 1px !important }
.bar { height: .7em; margin-right: auto; background: #3f83c6 }
@media (min-width: 40rem) { .beside section { min-width: min-content } }
/* On a phone, a win's name has a line to itself, so that all its figures fit below it. */
@media screen and (max-width: 36rem) {
  body { padding: 1.25rem .75rem }
  th, td { padding-left: .6em !important }
  th { white-space: normal !important }
  th:first-child, td:first-child { padding-left: 0 !important }
  .strips td { overflow-wrap: anywhere; font-size: .85em }
  .wins table { display: grid; grid-template-columns: repeat(var(--figures), auto);
    font-size: min(.85em, 16vw / var(--figures)) !important }
  .wins :is(thead, tbody, tr) { display: contents }
  .wins td:first-child { grid-column: 1 / -1; padding-bottom: 0 !important; font-weight: 600 }
  .wins td + td { border: 0 !important; padding-top: 0 !important }
  .wins :is(th:first-child, th:last-child, td:last-child) { display: none }
}
@page { margin: 14mm;
  @bottom-right { content: counter(page) " / " counter(pages); font: 8pt sans-serif } }
@media print {
  body { max-width: none; padding: 0; font-size: 9pt }
  section { overflow: visible }
  th, td { padding-block: 2px !important }
  :is(th, td):not(:first-child) { padding-left: 1em !important }
}
</style>
</head>
<body>
<header><h1>%(name)s</h1><p>PAR sheet</p></header>
%(body)s
<footer>Worked out exactly by oddsmith %(version)s, not simulated.</footer>
</body>
</html>
""")


def as_html(par: ParFigures) -> str:
    facts = {"Odds": odds_facts(par), "Game": game_facts(par)}
    listings = [
        Listing((), list(map(_breakable, rows)), labels=2, title=title)
        for title, rows in facts.items()
    ]
    lines, won = paylines(par), wins(par, _bar)
    drawn = pictures(par.video, most=1000) if par.video else ""
    body = [
        _headlines(par),
        *(tag("p", warning, class_="warning") for warning in par.warnings()),
        tag("div", part(tuple(listings)), class_="facts"),
        part((feature(par), ranges(par), *symbols(par))),
        tag("section", tag("h2", lines.title), part(drawn), part(lines.note), class_="lines")
        if drawn
        else "",
        tag("div", *map(part, won), class_="wins", style=f"--figures:{len(won[0].headings) - 2}"),
        part((sizes(par),)),
        tag("div", *map(part, strips(par)), class_="strips"),
    ]
    name = joined([par.odds.name])
    return str(PAGE % {"name": name, "body": joined(body, "\n"), "version": __version__})


def _breakable(fact: Fact) -> Fact:
    """A long fraction may break at its stroke."""
    name, value = fact
    return name, joined(value.split("/"), Markup("/<wbr>")) if len(value) > 30 else value


def _headlines(par: ParFigures) -> Markup:
    figures = {
        "Return": f"{float(par.odds.rtp):,.2%}",
        "Hit rate": NOT_WORKED_OUT if par.hit_rate is None else f"{float(par.hit_rate):.2%}",
        "Plays per feature": one_in(par.feature_rate) if par.feature_rate else "",
        "Volatility index": f"{index:,.2f}" if (index := par.volatility_index) else number(index),
        "Largest win": _largest(par),
    }
    shown = (tag("div", tag("dt", name), tag("dd", text)) for name, text in figures.items() if text)
    return tag("dl", *shown)


def _largest(par: ParFigures) -> str:
    amount, rate = par.largest()
    if amount is None:
        is_known = NOT_WORKED_OUT not in dict(largest_facts(par)).values()
        return NO_LIMIT if par.video and is_known else ""
    times = amount / par.odds.cost
    if amount <= 0:
        return ""
    text = f"{times:,.{0 if times >= 100 or times % 1 == 0 else 1}f}{TIMES}"
    if rate is None or rate < LEAST_RATE:
        return joined([text, tag("small", ALL_BUT_IMPOSSIBLE)])
    return text


def _bar(length: float) -> Markup:
    return tag("div", class_="bar", style=f"width:{100 * length:.1f}%")
