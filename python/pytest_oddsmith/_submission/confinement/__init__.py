"""Confining a process on Linux, without root. Only Linux may import this package.

`landlock` decides which files it opens, `seccomp` which system calls it makes, and a `monitor` in
the grader bounds its processes and its disk. docs/guides/confinement.md says what that stops.
"""

from __future__ import annotations

import contextlib
import glob
import os
import socket
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from . import kernel, landlock, seccomp
from .monitor import ResourceMonitor

assert sys.platform == "linux"

_SYSTEM = """
    /bin /lib* /usr/bin /usr/lib* /usr/share /usr/local/bin /usr/local/lib* /usr/local/share
    /nix/store /gnu/store /home/linuxbrew/.linuxbrew /var/cache/fontconfig
    /etc/ld.so.* /etc/localtime /etc/timezone /etc/locale.alias /etc/passwd /etc/group
    /etc/nsswitch.conf /etc/mime.types /etc/fonts /etc/matplotlibrc /etc/python* /etc/java*
    /etc/crypto-policies /dev/zero /dev/random /dev/urandom
    /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu
"""
_GRADER = Path(__file__).parents[2]  # which holds the built-in rubrics
_CAPABILITIES_VERSION, _OVERRIDE_MODES = 0x20080522, 1 << 1


def not_enforced() -> list[str]:
    """The limits that this system cannot enforce."""
    filters = seccomp.can_filter()
    enforced = {
        "reading and writing files": landlock.version() > 0,
        "files' modes, dates and lengths": filters or not landlock.version(),
        "the network": filters,
        "signals": filters or landlock.version() >= landlock.SCOPES_SIGNALS,
        "the number of processes": seccomp.can_filter(asking=True),
    }
    return [limit for limit, is_enforced in enforced.items() if not is_enforced]


def shuts_off_files_and_network() -> bool:
    return landlock.version() > 0 and seccomp.can_filter()


def keeps_its_group() -> bool:
    """Whether all that a confined process starts is sure to stay in its process group."""
    return seccomp.can_filter()


def start(
    popen: Callable[..., subprocess.Popen[bytes]],
    folder: Path,
    programs: Iterable[Path],
    imports: Iterable[Path],
    private: Iterable[Path],
) -> tuple[subprocess.Popen[bytes], ResourceMonitor]:
    """Start a process that can write in `folder`, and read the system, `programs` and `imports`.

    It cannot read what is `private`, even in those; but one of those may lie in a private folder.
    """
    version = landlock.version()
    filters, asking = seccomp.can_filter(), seccomp.can_filter(asking=True)
    with contextlib.ExitStack() as stack:
        held = stack.enter_context(contextlib.ExitStack())
        ours, theirs = map(stack.enter_context, socket.socketpair())
        if version:
            system = [Path(path) for pattern in _SYSTEM.split() for path in glob.glob(pattern)]
            libraries = map(Path, os.environ.get("LD_LIBRARY_PATH", "").split(":"))
            always = [Path(os.path.expanduser("~")), Path(tempfile.gettempdir()), _GRADER]
            ruleset = landlock.make_ruleset(
                writable=[folder, Path(os.devnull)],
                readable=_real(
                    [*system, *filter(Path.is_absolute, libraries), *programs, *imports]
                ),
                listable=_real(imports),
                private=_real([*always, *private]),
                held=held,
            )

        def confine() -> None:
            # Between fork and exec, in a process with threads: take no lock, and import nothing.
            kernel.gain_no_privileges()
            if kernel.ARCHITECTURE:
                _drop_capabilities()
            if version:
                landlock.enforce(ruleset)
            if filters:
                signals = version < landlock.SCOPES_SIGNALS
                listener = seccomp.enforce(version, signals=signals, asking=asking)
                if asking:
                    rights = (socket.SOL_SOCKET, socket.SCM_RIGHTS, struct.pack("i", listener))
                    theirs.sendmsg([b"."], [rights])

        process = popen(preexec_fn=confine)
        theirs.close()
        listeners = socket.recv_fds(ours, 1, 1)[1] if asking else []
        listener = next(iter(listeners), None)
        return process, ResourceMonitor(process.pid, folder, listener, held.pop_all())


def _real(paths: Iterable[Path]) -> set[Path]:
    return {Path(os.path.realpath(path)) for path in paths}


def _drop_capabilities() -> None:
    """Root keeps only its way past files' modes, to run a Python that another account owns."""
    header = struct.pack("Ii", _CAPABILITIES_VERSION, 0)
    kept = _OVERRIDE_MODES if os.geteuid() == 0 else 0
    try:
        kernel.call("capset", header, struct.pack("6I", kept, kept, 0, 0, 0, 0))
    except PermissionError:  # in a container, root may lack even that
        kernel.call("capset", header, bytes(24))
