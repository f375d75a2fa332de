"""What the widgets share. The kernel plays and draws; the browser shows it and sends presses."""

from __future__ import annotations

import io
import traceback
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import anywidget
import traitlets

from .._odds.interrupts import users_frames
from .._words import counted, shortened
from .still import RUN_THE_CELL, still_html, still_svg

_HERE = Path(__file__).parent

#: Of what one play prints, so many lines are shown.
MAX_PRINTED = 200


class Frame(NamedTuple):
    """One picture of a game, drawn as it looks at rest, and the words that go with it.

    Attributes in the SVG tell the browser what to animate on the way there, such as `data-travel`
    on a reel, and `data-action` names the control that a click presses. `playable.js` lists them.
    """

    svg: str
    #: The sentence under the picture, shown once the animation ends.
    status: str
    #: The lines that it then adds to the record, a list of wins and printed text that scrolls.
    record: Sequence[str] = ()


def headed(frames: Sequence[Frame], heading: str) -> list[Frame]:
    """The frames of one play, with a heading over whatever they add to the record."""
    result, pending = [], [heading]
    for frame in frames:
        if frame.record:
            frame = frame._replace(record=[*pending, *(f"  {line}" for line in frame.record)])
            pending = []
        result.append(frame)
    return result


@dataclass(frozen=True)
class Control:
    """A button. `keys` are the browser's names of the keys that press it too."""

    action: str
    label: str
    keys: Sequence[str]
    enabled: bool = True


class Playable(anywidget.AnyWidget):
    """A subclass gives its `_controls`, and answers each in `_act` by calling `_show`."""

    _esm = (_HERE / "playable.js").read_text("utf-8")
    _css = (_HERE / "playable.css").read_text("utf-8")
    #: All that the browser is told of one press. `_show` sets it.
    _scene = traitlets.Dict().tag(sync=True)
    #: Which keys play it, in words.
    _hint: str
    #: How the game looks now: the last frame given to `_show`. A subclass's `__init__` shows one.
    _last_frame: Frame

    def __init__(self, game: Any) -> None:
        super().__init__()
        self._game = game
        #: What the user's code has printed since the last `_show`.
        self._printed = io.StringIO()
        self.on_msg(self._receive)

    def _controls(self) -> list[Control]:
        raise NotImplementedError

    def _act(self, action: str) -> None:
        """Does what an enabled control stands for, and shows it."""
        raise NotImplementedError

    def _after_error(self, status: str) -> Frame:
        """The game as a press that raised an error left it."""
        return Frame(self._last_frame.svg, status)

    def _show(
        self,
        *frames: Frame,
        is_animated: bool = False,
        lingers: bool = False,
        clears_record: bool = False,
    ) -> None:
        """Sends the browser frames to show one after another.

        Args:
            is_animated: Whether reels and wheels move into place, or each frame just appears.
            lingers: Whether the last frame stays for a moment even if another press is waiting,
                so that a quick player does not miss a win.
            clears_record: Whether the record is emptied first.
        """
        *earlier, last = frames
        self._last_frame = last._replace(record=[*last.record, *self._take_printed()])
        self._scene = {
            # traitlets sends only a value that has changed, and two plays can look the same.
            "revision": self._scene.get("revision", 0) + 1,
            "is_animated": is_animated,
            "lingers": lingers,
            "clears_record": clears_record,
            "frames": [frame._asdict() for frame in (*earlier, self._last_frame)],
            "controls": list(map(asdict, self._controls())),
            "hint": self._hint,
        }

    def _take_printed(self) -> list[str]:
        lines = self._printed.getvalue().expandtabs().splitlines()
        self._printed.seek(0)
        self._printed.truncate()
        shown = [shortened(line, 1000) for line in lines[:MAX_PRINTED]]
        if rest := lines[MAX_PRINTED:]:
            shown.append(f"and {counted(len(rest), 'more line')}")
        return shown

    def _receive(self, _widget: object, action: object, _buffers: object) -> None:
        """Answers a press. No cell is running, so Jupyter would put any output or traceback in its
        log, where nobody would think to look. The widget shows them instead."""
        try:
            if any(each.enabled and each.action == action for each in self._controls()):
                with redirect_stdout(self._printed), redirect_stderr(self._printed):
                    self._act(str(action))
        except Exception as error:
            for entry in list(users_frames(error.__traceback__))[-1:]:
                [place] = traceback.extract_tb(entry, limit=1)
                print(f"At line {place.lineno}, in {place.name}: {place.line}", file=self._printed)
            self._show(self._after_error(shortened(f"{type(error).__name__}: {error}", 300)))
            raise
        finally:
            self.send("done")  # Without this the browser says that the kernel has gone.

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """Adds the picture and the text that a saved notebook shows in place of the widget."""
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        picture = str(still_svg(self._last_frame.svg))
        return data | {"image/svg+xml": picture, "text/plain": RUN_THE_CELL}, metadata

    def _ipython_display_(self) -> None:
        from IPython import display

        publish: Callable[..., None] = display.publish_display_data
        publish(*self._repr_mimebundle_())
        publish({"text/html": still_html(self._last_frame.svg)})

    def __repr__(self) -> str:
        return f"<oddsmith widget: {self._last_frame.status}>"
