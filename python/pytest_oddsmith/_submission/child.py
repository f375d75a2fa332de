"""Talking to a running host, within the limits on time and output."""

from __future__ import annotations

import contextlib
import json
import signal
import subprocess
from collections.abc import Callable, Sequence
from typing import Any

from .._errors import SubmissionError
from .clock import TICK, Clock
from .pipes import Pipes
from .process import Scratch
from .scripted_input import ScriptedInput

MOST_OUTPUT_MEGABYTES = 4
# Replies share the pipe with what the student prints, which keeps the two in order. A student who
# prints this mark only gets to answer the rubric's question, as their code does anyway.
_MARK = b"\x00\x1ereply"


class Child:
    """A running host (see `hosts/`), which answers requests of one JSON line each."""

    def __init__(
        self, scratch: Scratch, command: Sequence[str], megabytes: int, clock: Clock
    ) -> None:
        self._scratch = scratch
        self._clock = clock
        self._process = process = scratch.start(command, megabytes)
        clock.follow(process.pid)
        self._pipes = Pipes(process)
        self._unread = bytearray()
        self._stderr = b""
        self.alive = True

    def ask(
        self,
        request: dict[str, Any],
        seconds: float,
        on_step: Callable[[Any], None],
        script: ScriptedInput | None = None,
    ) -> tuple[dict[str, Any], str]:
        """The reply, and what was printed before it.

        A `step` on the way goes to `on_step`, and starts the clock again. A request for input goes
        to the `script`. Passing a limit ends the child, and raises an error whose text completes
        the sentence "Your code ...".
        """
        self._send(request)
        deadline = self._clock.read() + seconds
        room = MOST_OUTPUT_MEGABYTES * 2**20
        printed = bytearray()
        heard = 0
        try:
            while True:
                while (reply := self._next_reply(printed)) is not None:
                    if script:
                        script.hear(_as_text(printed[heard:]))
                        heard = len(printed)
                    if script and "input" in reply:
                        left = deadline - self._clock.tick(is_silent=False)
                        self._send({"line": (line := script.next_line())})
                        deadline = max(deadline, left + self._clock.tick(is_silent=False))
                        printed += b"" if line is None else b"\n"  # as Enter does on a screen
                        heard = len(printed)
                    elif "step" in reply:
                        on_step(reply["step"])
                        # A large library can take a while to import on a cold machine.
                        deadline = self._clock.read() + seconds * (3 if reply.get("imports") else 1)
                    else:
                        return reply, _as_text(printed)
                room -= self._receive(deadline, seconds)
                if room < 0:
                    raise SubmissionError(
                        f"printed or returned more than {MOST_OUTPUT_MEGABYTES} MB of output; "
                        "is there an endless loop?",
                        over_limit=True,
                    )
        except BaseException as error:
            self.stop()
            if isinstance(error, SubmissionError):
                error.stdout = _as_text(printed + self._unread.partition(_MARK)[0])
            raise

    def _send(self, message: dict[str, Any]) -> None:
        self._pipes.send(json.dumps(message).encode() + b"\n")

    def _next_reply(self, printed: bytearray) -> dict[str, Any] | None:
        start = self._unread.find(_MARK)
        if start < 0:
            printed += self._unread[: -len(_MARK)]
            del self._unread[: -len(_MARK)]
            return None
        if (end := self._unread.find(b"\n", start)) < 0:
            return None
        printed += self._unread[:start]
        line = self._unread[start + len(_MARK) : end]
        del self._unread[: end + 1]
        with contextlib.suppress(ValueError, RecursionError):
            if isinstance(reply := json.loads(line.decode()), dict):
                return reply
        raise SubmissionError("sent the grader something that it cannot read")

    def _receive(self, deadline: float, seconds: float) -> int:
        """Wait for some output, and count it."""
        is_silent = False
        while self._clock.tick(is_silent=is_silent) < deadline:
            if (received := self._pipes.receive(TICK)) is not None:
                chunk, is_stdout = received
                break
            is_silent = True
        else:
            raise SubmissionError(
                f"did not finish within the time limit of {seconds:g} s; "
                "it is too slow, or has an endless loop",
                timed_out=True,
            )
        if not is_stdout:
            self._stderr = (self._stderr + chunk)[-300:]
        elif chunk:
            self._unread += chunk
        elif breach := self._scratch.breach:
            raise SubmissionError(breach, over_limit=True)
        else:
            raise SubmissionError(self._cause_of_death())
        return len(chunk)

    def _cause_of_death(self) -> str:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        if last := self._pipes.receive(0.05):
            self._stderr += last.data[-300:]
        status = self._process.returncode or 0
        cause = (
            f"crashed ({signal.strsignal(-status)})"
            if status < 0
            else f"made the program exit (status {status})"
        )
        last_words = _as_text(self._stderr).strip().rpartition("\n")[2]
        return f"{cause}: {last_words}" if last_words else cause

    def stop(self) -> None:
        if self.alive:
            self.alive = False
            self._clock.follow(None)
            self._scratch.stop(self._process)
            self._pipes.close()


def _as_text(output: bytes | bytearray) -> str:
    return output.decode(errors="replace").replace("\r\n", "\n")
