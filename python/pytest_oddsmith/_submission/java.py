"""Compiling a Java submission together with `hosts/Host.java`."""

from __future__ import annotations

import contextlib
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from .._errors import LeftForTeacherError, SetupError, SubmissionError
from .clock import TICK, Clock
from .java_text import JavaText
from .notes import Notes
from .process import Scratch
from .project import Candidate, Project, same_name
from .sources import Source
from .unpacking import write_files

COMPILE_SECONDS = 60
_HOSTS = Path(__file__).with_name("hosts")
_CLASSES = ".classes"  # no student's file has a hidden name, so none can clash with ours
_JVM = [
    *("-Xshare:auto", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"),
    *("-Xms16m", "-Duser.language=en", "-Duser.country=US", "-Dfile.encoding=UTF-8"),
]
_COMPLAINT = re.compile(
    r"^\.src[/\\](\d+)[/\\].*?\.java:(\d+): error: (.*)((?:\n(?!\.src).*)*)", re.M
)
# javac's complaints on a JDK that lacks what a later release added to the library.
_NEW_LIBRARY = {
    25: r"symbol: +variable IO\b",
    21: r"method ((get|add|remove)(First|Last)|reversed|(first|last)Entry)\(.*\n.*(List|Set|Map)\b"
    r"|method clamp\(.*\n.*class Math|method repeat\(.*\n.*StringBu",
    17: r"Random\.next(Int|Long|Double)\(|next(Long|Double|Float) in class Random|RandomGenerator",
    16: r"method toList\(\)\n.*Stream",
    15: r"method formatted\(",
}


class JavaProject(Project):
    """A scratch folder with what compiles of the student's files, each known by a number."""

    placement = "static"

    def __init__(
        self,
        sources: list[Source],
        files: dict[str, bytes],
        assignment: str,
        scratch: Scratch,
        cache: Path | None,
    ) -> None:
        super().__init__(sources, assignment)
        javac = shutil.which("javac")
        java = javac and (shutil.which("java", path=Path(javac).parent) or shutil.which("java"))
        if not javac or not java:
            raise SetupError("a submission is in Java, but there is no JDK (javac) on the PATH")
        home, self.version = _find_jdk(java)
        # Through the home, since a version manager's stand-in for `java` cannot run confined.
        self._java = shutil.which("java", path=home / "bin") or java
        javac = shutil.which("javac", path=home / "bin") or javac
        scratch.programs = [home, Path(javac).resolve().parent.parent]
        scratch.programs += [home.parent] if home.parent.name == "lib" else []  # conda's libraries
        self._folder = scratch.folder
        self._texts = texts = [JavaText(source.text) for source in sources]
        self._errors: dict[int, list[str]] = {}  # in the order in which files were left out
        self._complaints: dict[int, list[str]] = {}  # the same, in javac's own words

        # Each file gets a folder, and the name that javac wants for it.
        names = [
            f"Program_{number}" if text.is_compact else next(iter(text.types), "Main")
            for number, text in enumerate(texts)
        ]
        paths = {number: f".src/{number}/{name}.java" for number, name in enumerate(names)}
        own_random = any("Random" in text.types for text in texts)
        code = {paths[n]: texts[n].redirected(own_random).encode() for n in paths}
        # The host takes longer to compile than a student's code, so a class compiles it only once.
        compiled = _host_classes(cache) if cache else {}
        hosts = {
            f".host/{path.name}": path.read_bytes()
            for path in _HOSTS.glob("*.java")
            if not compiled
        }
        write_files(files | code | hosts | compiled, scratch.folder)
        (scratch.folder / _CLASSES).mkdir(exist_ok=True)
        scratch.hand_over()

        # A tester that needs JUnit, or a second copy of a class, must not sink the other files.
        while paths and (complaints := _compile(javac, [*hosts, *paths.values()], scratch)):
            for found in complaints:
                number = int(found[1])
                self._errors.setdefault(number, []).append(_describe(sources[number], found))
                self._complaints.setdefault(number, []).append(found[3] + found[4])
                paths.pop(number, None)
        if cache and paths and not compiled:
            write_files(_host_classes(scratch.folder), cache)

        # Each top-level class, with its file's number. A compact source file stands for one class.
        self._classes: list[tuple[int, Candidate]] = []
        for number, (source, text) in enumerate(zip(sources, texts, strict=True)):
            if text.is_compact:
                self._classes.append((number, Candidate(source.stem, names[number], source)))
            else:
                owners = {name: f"{text.package}.{name}".lstrip(".") for name in text.types}
                self._classes += [(number, Candidate(*pair, source)) for pair in owners.items()]
        self.paths = {each.owner: each.source.path for n, each in self._classes if n in paths}
        self.greeting = {
            "files": self.paths,
            "compact": [names[number] for number in paths if texts[number].is_compact],
        }

    def command(self, megabytes: int) -> list[str]:
        """What starts the host. The heap takes half the memory, and the JVM needs the rest."""
        options = ["--add-opens=java.base/java.lang=ALL-UNNAMED", "-Djava.awt.headless=true"]
        options += [f"-D{name}={self._folder}" for name in ("java.io.tmpdir", "user.home")]
        options += [f"-Xmx{megabytes // 2}m", "-cp", _CLASSES]
        return [self._java, *_JVM, *options, "oddsmith.Host"]

    def take_notes(self, notes: Notes) -> None:
        if not self._errors:
            return
        paths = ", ".join(self._sources[number].path for number in sorted(self._errors))
        notes.flag("not_compiled", f"{paths} did not compile.")
        if len(self._errors) < len(self._sources):
            for errors in list(self._errors.values())[:3]:
                notes.remark(f"Left out, as it does not compile: {errors[0]}")

    def check_compiled(self, name: str, *, is_missing: bool) -> None:
        nothing_compiled = len(self._errors) == len(self._sources)
        if not (self._errors and (is_missing or nothing_compiled)):
            return
        head = name.partition(".")[0]
        needed = [n for n in self._errors if not name or self._texts[n].declares(head)]
        for number in needed:  # a file also fails for want of one that was left out before it
            needed += [
                other
                for other in list(self._errors)[: list(self._errors).index(number)]
                if other not in needed
                and any(map(self._texts[number].mentions, self._texts[other].types))
            ]
        files = [number for number in self._errors if number in needed] or list(self._errors)
        if newer := self.needs_newer_jdk():
            raise LeftForTeacherError(newer)
        errors = [error for n in files for error in self._errors[n][: 3 if len(files) == 1 else 2]]
        opening = "Your Java does not compile:"
        if not needed and not nothing_compiled:
            opening = f"{name} is not defined in the files that compile. The others have errors:"
        raise SubmissionError("\n".join([opening, *errors[:4]]))

    def _check_chosen(self, candidate: Candidate) -> None:
        if self._sources.index(candidate.source) in self._errors:
            self.check_compiled(candidate.name, is_missing=True)

    def needs_newer_jdk(self) -> str:
        major = re.match(r"\d+", self.version)
        for number, complaints in self._complaints.items():
            releases = [
                max((n for n, form in _NEW_LIBRARY.items() if re.search(form, each)), default=0)
                for each in complaints
            ]
            # Unknown syntax hides any other error. Of the library's, each must be explained.
            needed = max(self._texts[number].oldest_jdk(), max(releases) if all(releases) else 0)
            if major and needed > int(major[0]) and not (needed == 25 and "IO" in self.classes()):
                return (
                    f"{self._sources[number].path} is written for Java {needed}, and the JDK on "
                    f"the PATH is {self.version}; grade it with JDK {needed} or later"
                )
        return ""

    def classes(self) -> list[str]:
        return [name for text in self._own_texts() for name in text.all_types]

    def functions(self) -> list[str]:
        return [name for text in self._own_texts() for name in text.methods()]

    def _own_texts(self) -> list[JavaText]:
        return [text for n, text in enumerate(self._texts) if not self._sources[n].is_teachers]

    def _candidates(self) -> list[tuple[JavaText, Candidate]]:
        """A class that does not compile could be meant only if it is the rubric's or a copy."""
        compiled = {each.owner for number, each in self._classes if number not in self._errors}
        return [
            (self._texts[number], each)
            for number, each in self._classes
            if each.owner in compiled or same_name(each.name, self._assignment)
        ]

    def _definers(self, name: str, arguments: int | None) -> list[Candidate]:
        candidates = self._candidates()
        classes = [each for text, each in candidates if each.name == name and not text.is_compact]
        return classes or [
            each
            for text, each in candidates
            if any(
                member[0] == name[0] and same_name(member, name) and arity in (None, arguments)
                for member, arity in text.members(each.name)
            )
        ]

    def _programs(self) -> list[Candidate]:
        return [each for text, each in self._candidates() if text.has_main(each.name)]


def _find_jdk(java: str) -> tuple[Path, str]:
    """Its home and its version. Most say so in a file, which saves starting a JVM."""
    home = Path(java).resolve().parent.parent
    with contextlib.suppress(OSError):
        if found := re.search(r'JAVA_VERSION="(.+)"', (home / "release").read_text("latin-1")):
            return home, found[1]
    command = [java, "-XshowSettings:properties", "-version"]
    output = subprocess.run(command, capture_output=True, text=True, errors="replace").stderr
    settings = dict(re.findall(r"java\.(home|version) = (.+)", output))
    return Path(settings.get("home", home)), settings.get("version", "of unknown version")


def _host_classes(folder: Path) -> dict[str, bytes]:
    ours = {path.stem for path in _HOSTS.glob("*.java")}
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.glob(f"{_CLASSES}/oddsmith/*.class")
        if path.stem.partition("$")[0] in ours
    }


def _compile(javac: str, paths: list[str], scratch: Scratch) -> list[re.Match[str]]:
    """The compiler's complaints about the student's files."""
    command = [javac, *(f"-J{option}" for option in [*_JVM, "-Xmx256m"]), "-encoding", "UTF-8"]
    command += ["-proc:none", "-nowarn", "-cp", _CLASSES, "-d", _CLASSES]
    command += ["-XDstringConcat=inline"]  # or each fresh copy of a class links every + anew
    command += ["-XDcompilePolicy=simple", *paths]  # write no class unless all of them compile
    # A pipe has no end while any process holds it, and one that javac started may outlive it.
    with tempfile.TemporaryFile() as log, scratch.start(command, 1024, log) as process:
        clock = Clock()
        clock.follow(process.pid)
        try:
            while clock.tick(is_silent=True) < COMPILE_SECONDS:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(TICK)
                    break
            else:
                raise SubmissionError(f"Your Java did not compile in {COMPILE_SECONDS} s.")
        finally:
            scratch.stop(process)
        log.seek(0)
        output = log.read().decode(errors="replace")
    complaints = list(_COMPLAINT.finditer(output.replace("\r\n", "\n")))
    if process.returncode and not complaints:
        raise scratch.cannot_run(f"{javac} (JDK 11 or later is needed)", output.strip()[:300])
    return complaints


def _describe(source: Source, complaint: re.Match[str]) -> str:
    number = int(complaint[2])
    line = "".join(source.text.split("\n")[number - 1 : number]).strip()
    symbol = re.search(r"symbol: +(.*)", complaint[4])
    reason = f"{complaint[3]}: {symbol[1]}" if symbol else complaint[3]
    return f"{reason} ({source.path}, line {number}: {line})"
