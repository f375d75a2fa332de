"""A host's standard streams, used so that no state of the host can block the grader."""

from __future__ import annotations

import contextlib
import os
import queue
import selectors
import subprocess
import sys
import threading
from typing import IO, NamedTuple

_CHUNK = 65536


class Chunk(NamedTuple):
    data: bytes  # empty at the stream's end
    is_stdout: bool


class SelectedPipes:
    """Waits on all three at once, which takes half the time that threads do."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert sys.platform != "win32"
        assert process.stdin
        assert process.stdout
        assert process.stderr
        self._stdin, self._stdout, self._stderr = process.stdin, process.stdout, process.stderr
        self._unsent = memoryview(b"")
        self._selector = selectors.DefaultSelector()
        os.set_blocking(self._stdin.fileno(), False)
        for pipe in (self._stdout, self._stderr):
            self._selector.register(pipe, selectors.EVENT_READ)

    def send(self, data: bytes) -> None:
        if self._unsent:
            self._unsent = memoryview(bytes(self._unsent) + data)
            return
        self._unsent = memoryview(data)
        self._write()
        if self._unsent:
            self._selector.register(self._stdin, selectors.EVENT_WRITE)

    def _write(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._stdin.fileno(), self._unsent) :]
        except BlockingIOError:
            pass
        except OSError:  # the host has gone, which its output will tell
            self._unsent = self._unsent[:0]

    def receive(self, seconds: float) -> Chunk | None:
        """Some output, or nothing if the host neither read nor wrote for that long."""
        while ready := {key.fileobj for key, _ in self._selector.select(seconds)}:
            # Its last words go before the end of its output.
            for pipe in (self._stderr, self._stdout):
                if pipe in ready:
                    if not (data := os.read(pipe.fileno(), _CHUNK)):
                        self._selector.unregister(pipe)
                    return Chunk(data, pipe is self._stdout)
            self._write()
            if not self._unsent:
                self._selector.unregister(self._stdin)
        return None

    def close(self) -> None:
        self._selector.close()
        for pipe in (self._stdin, self._stdout, self._stderr):
            pipe.close()


class ThreadedPipes:
    """The same for Windows, which cannot wait on a pipe."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self._requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._chunks: queue.Queue[Chunk] = queue.Queue(maxsize=64)
        self._is_open = True
        threading.Thread(target=self._write, args=[process.stdin], daemon=True).start()
        for pipe in (process.stdout, process.stderr):
            arguments = [pipe, pipe is process.stdout]
            threading.Thread(target=self._read, args=arguments, daemon=True).start()

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            while request := self._requests.get():
                while request:
                    request = request[pipe.write(request) :]

    def _read(self, pipe: IO[bytes], is_stdout: bool) -> None:
        with pipe:
            data = b"?"
            while data and self._is_open:
                data = pipe.read(_CHUNK)
                while self._is_open:
                    with contextlib.suppress(queue.Full):
                        self._chunks.put(Chunk(data, is_stdout), timeout=0.2)
                        break

    def send(self, data: bytes) -> None:
        self._requests.put(data)

    def receive(self, seconds: float) -> Chunk | None:
        try:
            return self._chunks.get(timeout=seconds)
        except queue.Empty:
            return None

    def close(self) -> None:
        self._is_open = False
        self._requests.put(b"")


Pipes = ThreadedPipes if sys.platform == "win32" else SelectedPipes
