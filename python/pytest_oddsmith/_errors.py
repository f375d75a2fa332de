"""Whose fault it is: the student's or the teacher's."""


class SubmissionError(Exception):
    """The student's code crashed, passed a limit, or lacks what was asked for.

    The message is written for the student. `stdout` is what the code had printed by then, and
    `over_limit` says whether the grader stopped it, for its time or its output.
    """

    def __init__(self, message: str, stdout: str = "", *, over_limit: bool = False) -> None:
        super().__init__(message)
        self.stdout = stdout
        self.over_limit = over_limit


class MissingAttributeError(SubmissionError, AttributeError):
    """A student's object lacks an attribute; `hasattr` understands this."""


class SetupError(ValueError):
    """Grading cannot go ahead, through no fault of the student's, so there is no score."""
