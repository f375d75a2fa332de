"""Whose fault it is: the student's or the teacher's."""


class SubmissionError(Exception):
    """The student's code crashed, passed a limit, or lacks what was asked for.

    The message is written for the student. `stdout` is what the code had printed by then.
    `over_limit` says whether the grader stopped it, for its time, its output or its files, and
    `timed_out` whether that was for time. `wanted_input` says that it had asked for input.
    """

    def __init__(
        self, message: str, stdout: str = "", *, over_limit: bool = False, timed_out: bool = False
    ) -> None:
        super().__init__(message)
        self.stdout = stdout
        self.over_limit = over_limit or timed_out
        self.timed_out = timed_out
        self.wanted_input = False


class MissingAttributeError(SubmissionError, AttributeError):
    """A student's object lacks an attribute; `hasattr` understands this."""


class SetupError(ValueError):
    """Grading cannot go ahead, through no fault of the student's, so there is no score."""


class LeftForTeacherError(SetupError):
    """Nothing is broken, but a person must mark this work, as when a rubric calls `pytest.exit`."""


class SolutionError(SetupError):
    """The teacher's solution fails, so nobody can be graded. The message may quote its code."""
