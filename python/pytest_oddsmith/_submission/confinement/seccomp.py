"""A filter of system calls, for what Landlock does not cover."""

from __future__ import annotations

import contextlib
import ctypes
import errno
import fcntl
import functools
import os
import re
import socket
import struct
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from . import kernel

assert sys.platform == "linux"

_ALLOW, _ASK, _ERROR = 0x7FFF0000, 0x7FC00000, 0x50000
_PRETEND, _DENY, _UNKNOWN = _ERROR, _ERROR | errno.EPERM, _ERROR | errno.ENOSYS
_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_instruction = struct.Struct("HBBI").pack
_FIRST_UNKNOWN = 452  # later calls, and x32's, look absent, so a new kernel opens no new door
_RECEIVE, _SEND, _CLONE_THREAD = 0xC0502100, 0xC0182101, 0x10000

_ALWAYS = {
    # The network and local servers; other processes and their files; and what outlives a process.
    _DENY: """socket io_uring_setup ptrace process_vm_readv process_vm_writev pidfd_getfd bpf
        perf_event_open unshare setns keyctl add_key request_key shmget shmat shmctl semget semop
        semtimedop semctl msgget msgsnd msgrcv msgctl mq_open mq_unlink setpriority ioprio_set
        inotify_add_watch fanotify_mark""",
    # Landlock guards no file's mode, owner or dates, and `shutil.copy` must not fail for that.
    # A process that cannot leave its group is sure to be counted, and to be ended.
    _PRETEND: """chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat
        setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr setsid setpgid""",
    # A filter cannot read these calls' arguments, and libraries fall back on older ones.
    _UNKNOWN: "clone3 openat2",
    _ERROR | errno.EOPNOTSUPP: "fallocate",  # it fills a disk faster than that can be watched
}
_ON_ITSELF = "prlimit64 sched_setaffinity sched_setscheduler sched_setparam sched_setattr"
# Of a terminal or a pipe: its settings and size, what is waiting, blocking, and closing on exec.
_IOCTLS = [0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451]
_SET_OWNER, _SET_OWNER_EX, _SET_LEASE, _SET_DUMPABLE = 8, 15, 1024, 4


@functools.cache
def can_filter(*, asking: bool = False) -> bool:
    """Whether a filter can be set, or one that asks. Some containers hold the only listener."""
    release = [int(number) for number in re.findall(r"\d+", os.uname().release)[:2]]
    if not kernel.ARCHITECTURE or (asking and release < [5, 5]):
        return False

    def try_it() -> None:
        kernel.gain_no_privileges()
        listener = _install(_return(_ALLOW), asking)
        if asking:
            os.close(listener)

    with ThreadPoolExecutor(1) as pool:  # the filter ends with the thread
        return pool.submit(try_it).exception() is None


def enforce(landlock_version: int, *, signals: bool, asking: bool) -> int:
    """Filter this process. If `asking`, each new process or thread waits on the listener returned.

    `signals` keeps them to the process itself, and its whole group.
    """
    rules = {name: _return(action) for action, names in _ALWAYS.items() for name in names.split()}
    rules |= dict.fromkeys(_ON_ITSELF.split(), _choose(0, [0], _ALLOW, _DENY))
    # A pair of datagram sockets could still send to any local address.
    rules["socketpair"] = _choose(1, [socket.SOCK_STREAM], _ALLOW, _DENY, mask=0xF)
    rules["ioctl"] = _choose(1, _IOCTLS, _ALLOW, _ERROR | errno.ENOTTY)
    rules["fcntl"] = _choose(1, [_SET_OWNER, _SET_OWNER_EX, _SET_LEASE], _DENY, _ALLOW)
    rules["prctl"] = _choose(
        0, [_SET_DUMPABLE], _DENY, _ALLOW
    )  # it hides open files from the monitor
    if landlock_version < 3:  # which lets a file be emptied without being opened for writing
        rules["truncate"] = _return(_DENY)
        for name, place in (("open", 1), ("openat", 2)):
            emptying = [os.O_TRUNC, os.O_TRUNC | os.O_ACCMODE]
            rules[name] = _choose(place, emptying, _DENY, _ALLOW, mask=emptying[1])
    if signals:
        own = _choose(0, [0, os.getpid(), -os.getpid() % 2**32], _ALLOW, _DENY)
        names = ["kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo"]
        rules |= dict.fromkeys(names, own) | {"pidfd_send_signal": _return(_DENY)}
    if asking:
        rules |= dict.fromkeys(["fork", "vfork", "clone"], _return(_ASK))

    program = _instruction(_LOAD, 0, 0, 4) + _instruction(_IF_EQUAL, 1, 0, kernel.ARCHITECTURE)
    program += _return(_UNKNOWN) + _instruction(_LOAD, 0, 0, 0)
    program += _instruction(_IF_AT_LEAST, 0, 1, _FIRST_UNKNOWN) + _return(_UNKNOWN)
    for name, rule in rules.items():
        if name in kernel.NUMBERS:
            program += _instruction(_IF_EQUAL, 0, len(rule) // 8, kernel.NUMBERS[name]) + rule
    return _install(program + _return(_ALLOW), asking)


def answer(listener: int, has_room: Callable[[bool], bool]) -> None:
    """Let a waiting `fork` go on, or fail it. `has_room` is told whether it is for a thread."""
    with contextlib.suppress(FileNotFoundError):  # whoever asked has been interrupted
        request = fcntl.ioctl(listener, _RECEIVE, bytes(80))
        key, number, flags = struct.unpack_from("=Q8xi12xQ", request)
        is_thread = number == kernel.NUMBERS["clone"] and bool(flags & _CLONE_THREAD)
        error, go_on = (0, 1) if has_room(is_thread) else (-errno.EAGAIN, 0)
        fcntl.ioctl(listener, _SEND, struct.pack("=QqiI", key, 0, error, go_on))


def _return(action: int) -> bytes:
    return _instruction(_RETURN, 0, 0, action)


def _choose(
    place: int, values: Sequence[int], then: int, otherwise: int, mask: int = 2**32 - 1
) -> bytes:
    """One action if the argument in this place is among the values, and else the other."""
    rule = _instruction(_LOAD, 0, 0, 16 + 8 * place) + _instruction(_AND, 0, 0, mask)
    for index, value in enumerate(values):
        rule += _instruction(_IF_EQUAL, len(values) - index, 0, value)
    return rule + _return(otherwise) + _return(then)


def _install(program: bytes, asking: bool) -> int:
    buffer = ctypes.create_string_buffer(program)
    header = struct.pack("HP", len(program) // 8, ctypes.addressof(buffer))
    return kernel.call("seccomp", 1, 8 if asking else 0, header)
