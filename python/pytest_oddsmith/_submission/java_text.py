"""What can be told from a Java file's text, and the changes made to it before it is compiled."""

from __future__ import annotations

import re
from collections import defaultdict

_NOT_CODE = re.compile(
    r'//.*|/\*[\s\S]*?\*/|"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])+\''
)
_KIND = r"\b(?:class|interface|enum|record)\s+"
# One JVM plays many visits, so these calls go to the host. No change moves a line.
_REDIRECTED = {
    r"System\s*\.\s*exit": "oddsmith.Host.exit",
    r"System\s*\.\s*currentTimeMillis": "oddsmith.Host.currentTimeMillis",
    r"Thread\s*\.\s*sleep": "oddsmith.Host.sleep",
}
_NEW_RANDOM = r"(\bnew\s+(?:java\.util\.)?Random\s*\()(?=\s*\))"
_STATIC = r"\bstatic\b[^;(){}=]*?"
_MEMBER = r"[\w>\]]\s+(?<!new )(\w+)\s*(?:\(([^()]*)\)[\w\s,.]*\{|[=;,])"
# What each release of Java after 11 added to the language, as far as courses use it.
_NEW_SYNTAX = {
    25: r"\bimport\s+module\s+\w",
    22: r"[(,\s]_\s*(->|[=,):])",
    21: r"\bcase\s+(null\b|[A-Z][\w.<>]*(\s+\w+|\s*\(.*\))\s*(->|:|when\b))"
    r"|\binstanceof\s+[\w.]+\s*\(",
    17: r"\bsealed\s+(\w+\s+)*(class|interface)\b",
    16: r"\brecord\s+\w+\s*[(<]|\binstanceof\s+[\w.<>]+\s+\w",
    14: r"\b(case\s[^:;]*|default\s*)->",
}


class JavaText:
    """`types` are the top-level ones, the public one first. `bodies` has the code inside each.

    A file that `is_compact` has its `main` outside any class, as Java 25 allows.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._code = _NOT_CODE.sub(" ", text)
        self.bodies: dict[str, str] = defaultdict(str)
        top, latest_type, depth, is_balanced = "", "", 0, True
        for piece in re.split("([{}])", self._code):
            depth += {"{": 1, "}": -1}.get(piece, 0)
            if depth == 0:
                top += piece
                latest_type = [latest_type, *re.findall(rf"{_KIND}(\w+)", piece)][-1]
            else:
                self.bodies[latest_type] += piece
            is_balanced &= depth >= 0
        declared = re.findall(rf"(\bpublic\s+(?:\w+\s+)*?)?{_KIND}(\w+)", top)
        self.types: list[str] = [name for _, name in sorted(declared, key=lambda x: not x[0])]
        self.all_types: list[str] = re.findall(rf"{_KIND}(\w+)", self._code)
        self.is_compact = is_balanced and depth == 0 and bool(re.search(r"\bvoid\s+main\s*\(", top))
        self.package = "".join(re.findall(r"\bpackage\s+([\w.]+)\s*;", top)[:1])
        self._top = top

    def oldest_jdk(self) -> int:
        """The first release that has all of this file's syntax."""
        releases = [release for release, form in _NEW_SYNTAX.items() if re.search(form, self._code)]
        if self.is_compact:
            releases.append(25)
        if any(text.startswith('"""') for text in _NOT_CODE.findall(self._text)):
            releases.append(15)
        return max(releases, default=11)

    def methods(self) -> list[str]:
        names = [found[1] for found in re.finditer(_MEMBER, self._code) if found[2] is not None]
        return [name for name in names if name not in (*self.all_types, "if", "for", "while")]

    def members(self, type_name: str) -> list[tuple[str, int | None]]:
        """The nested types, static fields and static methods, each method with its arity."""
        if self.is_compact:  # whose top-level members need no object either
            types, found = self.all_types, re.finditer(_MEMBER, self._top.replace("}", "{}"))
        else:
            body = self.bodies[type_name]
            types, found = re.findall(rf"{_KIND}(\w+)", body), re.finditer(_STATIC + _MEMBER, body)
        return [*((name, None) for name in types), *((each[1], _arity(each[2])) for each in found)]

    def has_main(self, type_name: str) -> bool:
        return self.is_compact or bool(re.search(r"\bvoid\s+main\s*\(", self.bodies[type_name]))

    def mentions(self, name: str) -> bool:
        return bool(re.search(rf"\b{re.escape(name)}\b", self._code))

    def declares(self, name: str) -> bool:
        """Whether it has a class, a method or a static field of this name, in any spelling."""
        loose = "_?".join(map(re.escape, name.replace("_", "")))
        member = rf"[\w>\]]\s+(?<!new ){loose}\s*\([^()]*\)[\w\s,.]*\{{"
        field = rf"\bstatic\b[^;(){{}}]*\s{loose}\s*[=;,]"
        return name in self.all_types or bool(re.search(f"{member}|{field}", self._code, re.I))

    def redirected(self, own_random: bool) -> str:
        def in_code(code: str) -> str:
            for call, replacement in _REDIRECTED.items():
                code = re.sub(rf"(?<![\w.])(?:java\.lang\.)?{call}(?=\s*\()", replacement, code)
            return code if own_random else re.sub(_NEW_RANDOM, r"\1oddsmith.Host.nextSeed()", code)

        pieces = re.split(f"({_NOT_CODE.pattern})", self._text)
        return "".join(piece if index % 2 else in_code(piece) for index, piece in enumerate(pieces))


def _arity(parameters: str | None) -> int | None:
    if parameters is None:
        return None
    return re.sub(r"<[^<>]*>", "", parameters).count(",") + 1 if parameters.strip() else 0
