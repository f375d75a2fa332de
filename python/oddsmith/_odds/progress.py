"""Shows how far long work has come, in a terminal or a notebook."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

#: Draws the share that is done, with words beside it.
_Draw = Callable[[float, str], None]

_SECONDS_BEFORE_FIRST, _SECONDS_BETWEEN = 1, 0.2
_SCALES = ("million", "billion", "trillion", "quadrillion", "quintillion")
_TIMES = {"year": 365 * 86400, "day": 86400, "hour": 3600, "minute": 60}


@contextmanager
def progress_bar(total: int, unit: str, show: bool | None) -> Iterator[Callable[..., None]]:
    """Gives a function to call with how many of `total` are done. `unit` names them, as "plays".
    Work that learns its total as it goes passes that too.

    If `show` is True, the bar appears at once and stays. If False, there is none. If None, it
    appears after a second, in a terminal or a notebook only, and goes at the end.
    """
    is_interactive = _in_notebook() or (sys.stderr is not None and sys.stderr.isatty())
    if show is False or (show is None and not is_interactive):
        yield lambda *_: None
        return
    open_bar = _notebook if _in_notebook() else _plain_lines if _in_idle() else _terminal
    start = time.monotonic()
    next_draw = start if show else start + _SECONDS_BEFORE_FIRST
    draw: _Draw | None = None  # Until the bar is opened.

    with ExitStack() as stack:

        def advance(done: int, new_total: int = 0) -> None:
            nonlocal draw, next_draw, total
            now, total = time.monotonic(), new_total or total
            completes_open_bar = draw is not None and done == total
            if (now >= next_draw and (total or show)) or completes_open_bar:
                if draw is None:
                    draw = stack.enter_context(open_bar(stays=show is True))
                draw(done / total if total else 1, _words(done, total, unit, now - start))
                next_draw = now + _SECONDS_BETWEEN

        advance(0)
        yield advance
        advance(total)


def _words(done: int, total: int, unit: str, seconds_so_far: float) -> str:
    words = f"{_count(done)} of {_count(total)} {unit}"
    if 0 < done < total:
        words += f", about {_duration(seconds_so_far * (total - done) / done)} left"
    return words


def _count(number: int) -> str:
    """Such as "250,000" or "4.21 billion"."""
    for power, word in enumerate(_SCALES, 2):
        if 10**6 <= number < 999.5 * 1000**power:
            return f"{number / 1000**power:.3g} {word}"
    return f"{number:,}"


def _duration(seconds: float) -> str:
    for word, length in _TIMES.items():
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {word}s"
    return f"{seconds:.0f} seconds" if seconds >= 1.5 else "a second"


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def _in_idle() -> bool:
    return type(sys.stderr).__module__ == "idlelib.run"


@contextmanager
def _plain_lines(stays: bool) -> Iterator[_Draw]:
    """A line for each further tenth. IDLE's shell says that it is a terminal, but it can neither
    draw over a line nor erase one, so the lines always stay."""
    last_tenth = -1

    def draw(share: float, words: str) -> None:
        nonlocal last_tenth
        if (tenth := int(10 * share)) > last_tenth:
            last_tenth = tenth
            print(f"{share:4.0%}  {words}", file=sys.stderr)

    yield draw


@contextmanager
def _terminal(stays: bool) -> Iterator[_Draw]:
    from tqdm import tqdm

    # tqdm would start a monitor thread, which Python in a browser cannot do.
    bar_without_monitor = type("Bar", (tqdm,), {"monitor_interval": 0})
    layout = "{percentage:3.0f}% |{bar:10}| {desc}"  # With its words, it fits 80 columns.
    with bar_without_monitor(total=1, leave=stays, bar_format=layout) as bar:

        def draw(share: float, words: str) -> None:
            bar.n = share
            bar.set_description_str(words)

        yield draw


@contextmanager
def _notebook(stays: bool) -> Iterator[_Draw]:
    """A display of its own, since a notebook paints standard error red."""
    from IPython import display

    show: Callable[..., display.DisplayHandle] = display.display
    update: Callable[..., None] = show({"text/plain": ""}, raw=True, display_id=True).update

    def draw(share: float, words: str) -> None:
        html = f'<progress value="{share:.4f}" style="vertical-align:middle"></progress> {words}'
        update({"text/html": html, "text/plain": words}, raw=True)

    try:
        yield draw
    finally:
        if not stays:
            update({"text/plain": ""}, raw=True)
