"""A PAR sheet as one HTML page, with no script and nothing to fetch."""

from __future__ import annotations

import html
from collections.abc import Iterable, Sequence

from .._core import Lines, __version__, printable
from .._sheet import NOT_WORKED_OUT, number
from .figures import ParFigures
from .parts import Part, game_facts, odds_facts, one_in, range_part, symbol_parts, wins_part

STYLE = """
* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact }
body { margin: 0 auto; padding: 2rem 1.25rem; max-width: 60rem; color: #1c2530; background: #fff;
  font: 14px/1.4 system-ui, sans-serif; font-variant-numeric: tabular-nums }
h1 { margin: 0; font-size: 2em; line-height: 1.2; overflow-wrap: anywhere }
h2 { margin: 0 0 .4em; font-size: 1.1em; break-after: avoid }
header p, .note, footer { margin: .4em 0 0; color: #56616e }
.note, footer { font-size: .88em }
footer, section { margin-top: 1.7em }
section { min-width: 0; overflow-x: auto }
.tiles { display: flex; flex-wrap: wrap; gap: .7em; margin: 1.2em 0 0 }
.tiles div { flex: 1 1 9em; padding: .6em .9em; border-radius: 6px; background: #eef3f8 }
.tiles dt { color: #56616e }
.tiles dd { margin: 0; font-size: 1.55em; font-weight: 600 }
.warning { padding: .6em .9em; border-left: 4px solid #b3261e; background: #fdf0ee;
  font-weight: 600; overflow-wrap: anywhere }
.pair { display: flex; flex-wrap: wrap; gap: 0 2.5em }
.pair section { flex: 1 1 22em; break-inside: avoid }
table { width: 100%; border-collapse: collapse }
th, td { padding: .2em 0 .2em 1em; border-bottom: 1px solid #dfe4ea; text-align: right;
  font-weight: normal; white-space: nowrap }
tr { break-inside: avoid }
th:first-child { padding-left: 0; text-align: left; white-space: normal }
thead th { border-bottom-color: #1c2530; color: #56616e }
.facts th { white-space: pre }
.facts td { white-space: normal; overflow-wrap: anywhere }
.total > * { border-top: 1.5px solid #1c2530; border-bottom: 0; font-weight: 600 }
.bar { width: 18% }
.bar div { height: .7em; background: #2f6fad }
.lines { display: flex; flex-wrap: wrap; gap: .7em 1.2em }
figure { margin: 0; color: #56616e; font-size: .88em; break-inside: avoid }
svg { display: block }
rect { fill: #dfe4ea }
rect.on { fill: #2f6fad }
@page { margin: 14mm }
@media print {
  body { max-width: none; padding: 0; font-size: 9pt }
  section { overflow: visible }
}
"""


def _text(value: str) -> str:
    return html.escape(printable(value))


def as_html(par: ParFigures) -> str:
    name = _text(par.odds.name)
    body = [
        f"<header><h1>{name}</h1><p>PAR sheet</p></header>",
        _tiles(par),
        *(f'<p class="warning">{_text(warning)}</p>' for warning in par.warnings()),
        _pair([_facts("Odds", odds_facts(par)), _facts("Game", game_facts(par))]),
        _pair(map(_part, [*symbol_parts(par), range_part(par)])),
        _paylines(par),
        _part(wins_part(par)),
        f"<footer>Worked out exactly by oddsmith {__version__}, not simulated.</footer>",
    ]
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{name}: PAR sheet</title>\n<style>{STYLE}</style>\n</head>\n<body>",
            *filter(None, body),
            "</body>\n</html>\n",
        ]
    )


def _tiles(par: ParFigures) -> str:
    tiles = {
        "Return": f"{float(par.odds.rtp):,.2%}",
        "Hit rate": NOT_WORKED_OUT if par.hit_rate is None else f"{float(par.hit_rate):.2%}",
        "Plays per feature": one_in(par.feature_rate) if par.feature_rate else "",
        "Volatility index": f"{index:,.2f}" if (index := par.volatility_index) else number(index),
    }
    items = (f"<div><dt>{label}</dt><dd>{text}</dd></div>" for label, text in tiles.items() if text)
    return f'<dl class="tiles">{"".join(items)}</dl>'


def _pair(sections: Iterable[str]) -> str:
    return '<div class="pair">\n' + "\n".join(sections) + "\n</div>"


def _cells(row: Sequence[str]) -> str:
    figures = "".join(f"<td>{_text(cell)}</td>" for cell in row[1:])
    return f'<th scope="row">{_text(row[0])}</th>{figures}'


def _facts(title: str, facts: Sequence[tuple[str, str]]) -> str:
    rows = "\n".join(f"<tr>{_cells(fact)}</tr>" for fact in facts)
    return f'<section><h2>{title}</h2><table class="facts">\n{rows}\n</table></section>'


def _part(part: Part) -> str:
    spare = "<td></td>" if part.bars else ""
    headings = "".join(f'<th scope="col">{_text(each)}</th>' for each in part.table.headings)
    lines = [f"<section><h2>{part.title}</h2><table>"]
    lines.append(f"<thead><tr>{headings}{spare and '<th></th>'}</tr></thead><tbody>")
    for index, row in enumerate(part.table.rows):
        bar = spare
        if index < len(part.bars):
            bar = f'<td class="bar"><div style="width: {part.bars[index]:.1%}"></div></td>'
        is_total = part.has_total and index == len(part.table.rows) - 1
        start = '<tr class="total">' if is_total else "<tr>"
        lines.append(f"{start}{_cells(row)}{bar}</tr>")
    note = f'<p class="note">{_text(part.note)}</p>' if part.note else ""
    return "\n".join([*lines, f"</tbody></table>{note}</section>"])


def _paylines(par: ParFigures) -> str:
    if not par.video or not isinstance(par.video.scoring, Lines):
        return ""
    rows, figures = par.video.rows, []
    for index, line in enumerate(par.video.scoring.paylines):
        cells = "".join(
            f'<rect x="{12 * reel}" y="{9 * row}" width="11" height="8"'
            + (' class="on"/>' if row == lit else "/>")
            for reel, lit in enumerate(line)
            for row in range(rows)
        )
        figures.append(
            f'<figure><svg width="{12 * len(line)}" height="{9 * rows}" role="img" '
            f'aria-label="rows {list(line)}">{cells}</svg><figcaption>{index}</figcaption></figure>'
        )
    drawings = "\n".join(figures)
    return f'<section><h2>Paylines</h2><div class="lines">\n{drawings}\n</div></section>'
