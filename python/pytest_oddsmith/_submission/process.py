"""Child processes: their folder, their account, their limits, and ending them."""

from __future__ import annotations

import contextlib
import functools
import os
import signal
import site
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, Any

from .._errors import SetupError, SubmissionError

if sys.platform == "linux":
    from . import confinement
elif sys.platform == "win32":
    from . import windows

FONT_CACHE = ".matplotlib"
_INHERITED = ("PATH", "JAVA_HOME", "LD_LIBRARY_PATH", "SYSTEMROOT", "COMSPEC", "PATHEXT")
_FOLDERS = ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP")
_LONG_AGO = 10**9  # the date of every file laid out, by which the hosts tell those written since
_TAG = "ODDSMITH_SCRATCH"
# A shell sets the limits because `preexec_fn` is unsafe beside threads. The limits on file size
# and processor time are backstops. macOS accepts the one on memory, but does not enforce it.
_WITH_LIMITS = (
    '{ ulimit -c 0; ulimit -f 131072; ulimit -t 1200; ulimit -d "$1"; } 2>/dev/null; '
    'shift; exec "$@"'
)


def is_root() -> bool:
    return sys.platform != "win32" and os.geteuid() == 0


def has_sandbox() -> bool:
    """Whether this system can keep students' code from the teacher's files and the network."""
    return sys.platform == "linux" and confinement.shuts_off_files_and_network()


def warning(*, sandbox: bool, user: str | None, option: str) -> str:
    """One line on what students' code is not kept from doing, or nothing."""
    facts = []
    if not sandbox or sys.platform != "linux":
        cause = "this system cannot confine it" if sandbox else "the sandbox is off"
        facts.append(f"has no limits on files, the network, signals, processes or disk: {cause}")
    elif missing := confinement.not_enforced():
        facts.append(f"has no limits on {', '.join(missing)}: this system cannot enforce them")
    if user is None and is_root():
        how = "as root" if facts else "confined, but as root"
        facts.append(f"is running {how}; name another account with {option}")
    return "warning: students' code " + ". It ".join(facts) if facts else ""


class Scratch:
    """A temporary folder, and the account that works in it, one process at a time.

    With `sandbox`, that process can read the system's files, `programs` and `imports`, less what
    is `private`.
    """

    def __init__(self, user: str | None, private: Sequence[Path], *, sandbox: bool) -> None:
        self.user = user
        self.sandbox = sandbox
        self.programs: list[Path] = []
        self.imports: list[Path] = []
        self._private = private
        self._account = _account(user)
        self._jobs: dict[subprocess.Popen[bytes], int] = {}
        self._open()

    def _open(self) -> None:
        self._monitor: Any = None
        self._temporary = tempfile.TemporaryDirectory(
            prefix="oddsmith-", ignore_cleanup_errors=True
        )
        self.folder = Path(self._temporary.name).resolve()

    def renew(self) -> None:
        """Change the folder for an empty one."""
        self.close()
        self._open()

    @property
    def breach(self) -> str:
        """How the latest process passed the limit on the disk, if it did."""
        return str(self._monitor.breach) if self._monitor else ""

    def close(self) -> None:
        with contextlib.suppress(RecursionError):  # folders nested a thousand deep
            self._temporary.cleanup()

    def hand_over(self) -> None:
        """Give the folder to the account. Nothing is written there after student code has run."""
        for path in [self.folder, *self.folder.rglob("*")]:
            os.utime(path, (_LONG_AGO, _LONG_AGO))
            if self._account and sys.platform != "win32":
                os.chown(path, self._account["user"], self._account["group"])

    def start(
        self, command: Sequence[str], megabytes: int, output: IO[bytes] | int = subprocess.PIPE
    ) -> subprocess.Popen[bytes]:
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        environment |= dict.fromkeys([*_FOLDERS, _TAG], str(self.folder))
        environment |= dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"], "1")
        environment |= {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "MPLBACKEND": "Agg"}
        environment["MPLCONFIGDIR"] = str(self.folder / FONT_CACHE)
        environment["LC_ALL"] = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
        if site.ENABLE_USER_SITE:
            environment["PYTHONUSERBASE"] = site.getuserbase()
        if sys.platform != "win32":
            command = ["/bin/sh", "-c", _WITH_LIMITS, "sh", str(megabytes * 1024), *command]
        popen: Callable[..., subprocess.Popen[Any]] = functools.partial(
            subprocess.Popen,
            command,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            cwd=self.folder,
            env=environment,
            start_new_session=True,
            **self._account,
        )
        self._monitor = None
        try:
            if sys.platform == "linux" and self.sandbox:
                process, self._monitor = confinement.start(
                    popen, self.folder, self.programs, self.imports, self._private
                )
                return process
            if sys.platform == "win32":
                process, job = windows.start(popen)
                self._jobs[process] = job
                return process
            return popen()
        except subprocess.SubprocessError:
            raise SetupError("this system refused the sandbox; try --no-sandbox") from None
        except OSError as error:
            raise SubmissionError(f"could not be started ({error})") from error

    def stop(self, process: subprocess.Popen[bytes]) -> None:
        """End the process and all that it started."""
        if self._monitor:
            self._monitor.end()
        if sys.platform == "win32":
            windows.end(self._jobs.pop(process))
        else:
            with contextlib.suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()
        if sys.platform == "linux" and not (self._monitor and confinement.keeps_its_group()):
            # A daemon leaves the process group, but keeps the environment that it was given.
            tag = os.fsencode(f"{_TAG}={self.folder}\0")
            for _ in range(20):
                if not [pid for pid in os.listdir("/proc") if pid.isdigit() and _kill_if(pid, tag)]:
                    break

    def cannot_run(self, program: str, detail: str) -> SetupError:
        if self._monitor:
            detail += " (if it needs files that the sandbox hides, try --no-sandbox)"
        if not self._account:
            return SetupError(f"{program} does not start: {detail}")
        return SetupError(
            f"the account {self.user!r} cannot run {program} in {self.folder.parent}: {detail}. "
            "Both must be open to that account, which nothing under root's home is"
        )


def _kill_if(pid: str, tag: bytes) -> bool:
    with contextlib.suppress(OSError):
        if tag in Path("/proc", pid, "environ").read_bytes():
            os.kill(int(pid), 9)
            return True
    return False


def _account(user: str | None) -> dict[str, Any]:
    """The arguments that make `Popen` switch to this account."""
    if user is None:
        return {}
    if sys.platform == "win32":
        raise SetupError("Windows cannot run students' code as another user")
    import pwd

    try:
        entry = pwd.getpwnam(user)
    except KeyError:
        raise SetupError(f"there is no account named {user!r}") from None
    if entry.pw_uid == os.geteuid():
        return {}
    if not is_root():
        raise SetupError(f"only root can run students' code as {user!r}")
    return {"user": entry.pw_uid, "group": entry.pw_gid, "extra_groups": []}
