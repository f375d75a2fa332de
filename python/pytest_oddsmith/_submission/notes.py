"""What a grading finds besides its marks."""

from __future__ import annotations

from dataclasses import dataclass, field

_MOST_REMARKS = 10


@dataclass
class Notes:
    """Remarks for the student, and flags for the teacher."""

    remarks: list[str] = field(default_factory=list)
    flags: dict[str, str] = field(default_factory=dict)

    def remark(self, text: str) -> None:
        if text not in self.remarks and len(self.remarks) < _MOST_REMARKS:
            self.remarks.append(text)

    def flag(self, kind: str, text: str) -> None:
        self.flags.setdefault(kind, text)

    def choice(self, text: str) -> None:
        """Tell both of them which code the grader took."""
        self.remark(text)
        self.flag("chosen", text)
