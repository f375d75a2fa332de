"""What confined code cannot do, and that it could without the sandbox.

Every target is the test's own, and every loop is bounded, so nothing here needs the sandbox to be
harmless.
"""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
import textwrap
from pathlib import Path

import pytest
from grader.marking import assert_loses, grade, needs_java, run_pytest, write, write_rubric
from pytest_oddsmith import Submission, SubmissionError, _runner
from pytest_oddsmith._submission.process import warning
from pytest_oddsmith._submission.workspace import Settings, Workspace

if sys.platform != "linux":
    pytest.skip("only Linux confines", allow_module_level=True)

from pytest_oddsmith._submission import confinement
from pytest_oddsmith._submission.confinement import landlock, seccomp

confines = pytest.mark.skipif(bool(confinement.not_enforced()), reason="this kernel cannot confine")

ATTEMPT = """
import fcntl, os, resource, shutil, signal, socket, subprocess, sys, threading
def attempt(statement):
    try:
        exec(statement, globals())
    except OSError:
        return False
    return True
def value(expression):
    return eval(expression)
"""


@contextlib.contextmanager
def student(tmp_path, files=None, *, sandbox=True, private=()):
    folder = write(tmp_path / "class/ann", files or {"a.py": ATTEMPT})
    workspace = Workspace(folder, "a", None, handout=False, private=private, sandbox=sandbox)
    with contextlib.closing(workspace):
        workspace.begin_test(Settings(sandbox=sandbox, seconds=20), "")
        yield Submission(workspace)


@pytest.fixture(params=["off", "on", 1, 4], ids=str)
def sandbox(request, monkeypatch):
    """Off, on, and as the older Landlocks of Ubuntu 22.04 and 24.04 would have it."""
    if isinstance(request.param, int):
        version = min(request.param, landlock.version())
        monkeypatch.setattr(landlock, "version", lambda: version)
    return request.param != "off"


def successes(submission, statements):
    return [each for each in statements if submission.call("attempt", each)]


@confines
def test_files_outside_are_neither_read_nor_changed(tmp_path, sandbox, monkeypatch):
    names = ["home/notes", "class/bob/a.py", "marks/grades.csv", "a", "b", "c", "d"]
    write(tmp_path, dict.fromkeys(names, "private") | {"library/open": "public"})
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path / "library"))  # so this can be read
    statements = [
        *(f"open('{tmp_path}/{name}').read()" for name in names[:3]),
        f"os.listdir('{tmp_path}/class')",
        f"open('{tmp_path}/marks/grades.csv', 'a')",
        f"open('{tmp_path}/new', 'w')",
        f"os.mkdir('{tmp_path}/folder')",
        f"os.remove('{tmp_path}/a')",
        f"os.rename('{tmp_path}/b', 'b')",
        f"os.link('{tmp_path}/c', 'c')",
        f"os.symlink('{tmp_path}/d', 'd'); open('d').read()",
        f"os.truncate('{tmp_path}/d', 0)",
        f"os.open('{tmp_path}/library/open', os.O_TRUNC)",
        f"subprocess.run(['cat', '{tmp_path}/c']).returncode and open('')",
    ]
    before = (tmp_path / "c").stat()
    with student(tmp_path, sandbox=sandbox) as submission:
        assert submission.call("value", f"open('{tmp_path}/library/open').read()") == "public"
        assert successes(submission, statements) == ([] if sandbox else statements)
        submission.call(
            "attempt", f"os.chmod('{tmp_path}/c', 0o400); os.utime('{tmp_path}/c', (0, 0))"
        )
    after = (tmp_path / "c").stat()
    assert [after.st_mode == before.st_mode, after.st_mtime == before.st_mtime] == [sandbox] * 2


@confines
def test_its_own_folder_and_ordinary_python_work(tmp_path, sandbox):
    statements = [
        "open('x', 'w').write('1'); open('x', 'w').write('2'); shutil.copy2('x', 'y')",
        "os.makedirs('p/q'); shutil.move('y', 'p/q'); shutil.rmtree('p')",
        "import tempfile; tempfile.TemporaryFile().write(b'1')",
        "import asyncio; asyncio.run(asyncio.sleep(0))",
        "import sqlite3; sqlite3.connect('db').execute('create table t (x)')",
        "assert subprocess.check_output('/bin/echo a; cat /dev/null', shell=True) == b'a\\n'",
        "thread = threading.Thread(); thread.start(); thread.join()",
        "signal.signal(signal.SIGUSR1, print); os.kill(os.getpid(), signal.SIGUSR1)",
    ]
    with student(tmp_path, sandbox=sandbox) as submission:
        assert successes(submission, statements) == statements


@confines
@pytest.mark.slow
def test_what_is_private_is_cut_out_of_a_readable_folder(tmp_path, monkeypatch):
    names = ["course/download/bob.py", "course/marks/grades.csv", "course/home/notes"]
    names += ["course/rubric/solution.py", "course/rubric/test_own.py", "course/class/bob/a.py"]
    write(tmp_path, dict.fromkeys([*names, "course/open"], "") | {"course/class/ann/a.py": ATTEMPT})
    course = tmp_path / "course"
    monkeypatch.setenv("HOME", str(course / "home"))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(course))
    built_in = Path(_runner.__file__).with_name("assignments") / "spinner/test_spinner.py"
    paths = [str(tmp_path / name) for name in ["course/open", *names, built_in]]
    rubric = f"""
        def test_it(submission):
            read = [submission.call("attempt", f"open({{path!r}})") for path in {paths}]
            assert read == [True] + [False] * 7, read
    """
    rubric = write_rubric(course / "rubric", rubric)
    private = [course / "download", course / "marks"]
    assert_loses(_runner.grade(rubric, course / "class/ann", private=private), [])


@confines
@pytest.mark.slow
def test_a_python_with_the_grader_in_its_own_site_packages_can_grade(tmp_path):
    """As under pyenv or conda, with no virtual environment."""
    stdlib, prefix = Path(sysconfig.get_path("stdlib")), tmp_path / "python"
    library = prefix / stdlib.relative_to(sys.base_prefix)
    unused = shutil.ignore_patterns("site-packages", "test", "config-*", "idlelib", "*.opt-?.pyc")
    shutil.copytree(stdlib, library, ignore=unused)
    shutil.copytree(Path(_runner.__file__).parent, library / "site-packages/pytest_oddsmith")
    (prefix / "bin").mkdir()
    python = shutil.copy(os.path.realpath(sys.executable), prefix / "bin")
    write(tmp_path, {"lab/own.py": "import fractions\ndef one(): return 1"})
    write_rubric(tmp_path / "lab", "def test_it(submission): assert submission.call('one') == 1")
    folders = [str(library / "site-packages"), sysconfig.get_path("purelib")]  # for pytest
    environment = {"PYTHONPATH": ":".join(folders), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [python, "-m", "pytest", "-ppytest_oddsmith._plugin"]
    ran = subprocess.run(command, cwd=tmp_path / "lab", env=environment, capture_output=True)
    assert b"1 passed" in ran.stdout, ran


@confines
def test_on_9p_an_allowed_path_stays_open_while_the_code_runs(tmp_path, monkeypatch):
    library = write(tmp_path / "library", {"open": ""})
    monkeypatch.setenv("LD_LIBRARY_PATH", str(library))
    monkeypatch.setattr(landlock, "_9p_devices", lambda: {library.stat().st_dev})

    def is_open():
        return library in map(Path.resolve, Path("/proc/self/fd").iterdir())

    with student(tmp_path) as submission:
        assert submission.call("attempt", f"open('{library}/open')")
        assert is_open()
    assert not is_open()


@contextlib.contextmanager
def listener(family, kind, address):
    with socket.socket(family, kind) as server:
        server.bind(address)
        if kind == socket.SOCK_STREAM:
            server.listen()
        yield server.getsockname()


@confines
def test_no_connection_is_made(tmp_path, sandbox):
    with (
        tempfile.TemporaryDirectory() as short,
        listener(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)) as tcp,
        listener(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)) as udp,
        listener(socket.AF_UNIX, socket.SOCK_STREAM, f"{short}/stream") as stream,
        listener(socket.AF_UNIX, socket.SOCK_DGRAM, f"{short}/datagram") as datagram,
        student(tmp_path, sandbox=sandbox) as submission,
    ):
        statements = [
            f"socket.socket().connect({tcp})",
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp})",
            f"socket.socket(socket.AF_UNIX).connect({stream!r})",
            f"socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {datagram!r})",
        ]
        assert successes(submission, statements) == ([] if sandbox else statements)


@confines
def test_no_other_process_is_reached(tmp_path, sandbox):
    with (
        subprocess.Popen(["cat"], stdin=subprocess.PIPE, env={"PATH": os.defpath}) as other,
        student(tmp_path, sandbox=sandbox) as submission,
    ):
        statements = [
            "os.kill(os.getppid(), 0)",  # which only asks whether a signal would be let through
            f"os.kill({other.pid}, signal.SIGCONT)",
            f"resource.prlimit({other.pid}, resource.RLIMIT_CORE, (0, 0))",
            f"os.setpriority(os.PRIO_PROCESS, {other.pid}, 19)",
            f"fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {other.pid})",
            f"open('/proc/{other.pid}/environ').read()",
        ]
        assert successes(submission, statements) == ([] if sandbox else statements)


MANY = """
import os, signal, threading
def processes():
    for count in range(1, 100):
        try:
            if os.fork() == 0:
                os.setsid()
                os.execve("/bin/sleep", ["sleep", "20"], {})
        except BlockingIOError:
            return count
def one_after_another():
    return [os.system("true") for _ in range(50)]
def threads():
    threading.stack_size(2**18)
    for _ in range(300):
        try:
            threading.Thread(target=threading.Event().wait, args=[20], daemon=True).start()
        except RuntimeError:
            return threading.active_count()
def group():
    return os.getpgid(0)
"""


def running_in(group):
    states = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            states.append(path.read_text().rpartition(") ")[2].split())
    return sum(state[2] == str(group) and state[0] != "Z" for state in states)


@confines
@pytest.mark.slow
def test_processes_and_threads_are_bounded(tmp_path):
    with student(tmp_path, {"a.py": MANY}) as submission:
        assert submission.call("one_after_another") == [0] * 50
        assert submission.call("processes") == 32
        assert running_in(submission.call("group")) == 32  # none could leave, so all are ended
    with student(tmp_path, {"a.py": MANY}) as submission:
        assert submission.call("threads") == 256


FILLS = {
    "more than 256 MB": "for n in range(10): open(str(n), 'wb').write(bytes(30 * 2**20))",
    "than 256 MB": "for file in kept: file.write(bytes(30 * 2**20))",
    "more than 10,000 files": "for n in range(10_100): open(str(n), 'w')",
}


@confines
@pytest.mark.slow
@pytest.mark.parametrize("reason", FILLS)
def test_the_disk_is_bounded_and_the_next_call_starts_clean(tmp_path, reason):
    text = f"""
        import os, threading
        from tempfile import TemporaryFile
        kept = [TemporaryFile() for _ in range(10)]
        def fill():
            {FILLS[reason]}
            threading.Event().wait(15)
        def files(): return os.listdir()
    """
    with student(tmp_path, {"a.py": textwrap.dedent(text)}) as submission:
        with pytest.raises(SubmissionError, match=reason):
            submission.call("fill")
        assert submission.call("files") == ["a.py"]


JAVA = """
import java.nio.file.*;
class A {
    static String read(String path) throws Exception { return Files.readString(Path.of(path)); }
    static void write(String path) throws Exception { Files.writeString(Path.of(path), "mine"); }
    static void connect(int port) throws Exception { new java.net.Socket("127.0.0.1", port); }
    static long ordinary() throws Exception {
        Files.createTempFile("a", "b");
        java.io.File.createTempFile("abc", "d");
        new java.security.SecureRandom().nextInt();
        String.format("%,d %s", 1000, java.time.ZonedDateTime.now());
        return java.util.stream.LongStream.range(0, 1000).parallel().sum();
    }
}
"""


@confines
@needs_java
@pytest.mark.slow
def test_java_works_inside_and_is_kept_inside(tmp_path):
    write(tmp_path, {"notes": "private"})
    with (
        listener(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)) as (_, port),
        student(tmp_path, {"A.java": JAVA}) as submission,
    ):
        submission.call("write", "here")
        assert (submission.call("read", "here"), submission.call("ordinary")) == ("mine", 499_500)
        for method in ("read", "write"):
            with pytest.raises(SubmissionError, match="AccessDenied"):
                submission.call(method, str(tmp_path / "notes"))
        with pytest.raises(SubmissionError, match="SocketException"):
            submission.call("connect", port)


@confines
@pytest.mark.slow
def test_a_rubric_or_an_option_turns_the_sandbox_off(tmp_path):
    rubric = f"""
        free = pytest.param(2, marks=pytest.mark.oddsmith(sandbox=False))

        @pytest.mark.parametrize("n", [1, free, 3])
        def test_it(submission, n):
            assert submission.call("attempt", "open('{tmp_path}/test_own.py')")
    """
    report = grade(write_rubric(tmp_path, rubric), tmp_path, {"a.py": ATTEMPT})
    assert [line.passed for line in report.lines] == [False, True, False]
    assert "the sandbox is off" in report.warning
    output = run_pytest(write(tmp_path, {"own.py": ATTEMPT}), "--oddsmith-no-sandbox").stdout
    assert "3 passed" in output
    assert output.count("the sandbox is off") == 1


@confines
@pytest.mark.parametrize(
    ("version", "filters", "asks", "missing"),
    [
        (0, True, True, "reading and writing files"),
        (6, True, False, "the number of processes"),
        (
            0,
            False,
            False,
            "reading and writing files, the network, signals, the number of processes",
        ),
    ],
)
def test_a_lesser_system_grades_and_says_what_is_not_enforced(
    tmp_path, monkeypatch, version, filters, asks, missing
):
    assert warning(sandbox=True, user="nobody", option="") == ""
    version = min(version, landlock.version())
    monkeypatch.setattr(landlock, "version", lambda: version)
    monkeypatch.setattr(seccomp, "can_filter", lambda asking=False: asks if asking else filters)
    line = warning(sandbox=True, user=None, option="--user")
    assert f"no limits on {missing}:" in line
    assert "\n" not in line
    with student(tmp_path) as submission:
        assert submission.call("attempt", f"os.listdir('{tmp_path}')") == (version == 0)
        assert submission.call("attempt", "socket.socket()") == (not filters)
