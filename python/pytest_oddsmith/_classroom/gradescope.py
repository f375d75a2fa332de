"""Making a Gradescope autograder, and, run as a module, being one."""

from __future__ import annotations

import json
import re
import sys
from pathlib import Path

from .._errors import LeftForTeacherError, SetupError
from .._observations import files_for_students
from .._rubrics import SOLUTION, files_of
from .._runner import checked_observations, grade
from .._submission.unpacking import zipped
from .._wheel import grader_files

MOST_SECONDS = 540  # Gradescope allows ten minutes, and then keeps no results
_SCRIPTS = Path(__file__).with_name("autograder")
_WHICH = "rubric/.name"  # which of the files there is the rubric


def write_autograder(rubric: Path, out: Path, wheel: Path | None = None) -> None:
    """A zip of the two scripts, this package, the rubric with its files, and the wheel."""
    if out.suffix.lower() != ".zip":
        raise SetupError(f"the autograder is a zip, so its name must end in .zip, unlike {out}")
    files = {f"rubric/{name}": path for name, path in files_of(rubric).items()}
    if wheel is not None:
        if not re.fullmatch(r"oddsmith-.*-(many)?linux[\w.]*_x86_64\.whl", wheel.name):
            raise SetupError(
                f"{wheel.name} will not run on Gradescope: give a wheel of oddsmith for Linux, "
                "named like oddsmith-*-manylinux*_x86_64.whl"
            )
        files[wheel.name] = wheel
    if used := [name for name in files_of(rubric) if name.startswith(f"{SOLUTION}/")]:
        raise SetupError(f"the rubric uses {used[0]}, but {SOLUTION}/ is never uploaded; move it")
    with checked_observations(rubric) as store:
        observed = files_for_students(rubric, store, hidden=True)

    contents = grader_files() | {name: path.read_bytes() for name, path in files.items()}
    contents |= {path.name: path.read_text("utf-8").encode() for path in _SCRIPTS.iterdir()}
    contents |= {f"rubric/{name}": data for name, data in observed.items()}
    contents[_WHICH] = rubric.name.encode()
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(zipped(contents))


def main(root: Path, user: str) -> None:
    rubric = root / "source" / "rubric" / (root / "source" / _WHICH).read_text("utf-8")
    try:
        report = grade(rubric, root / "submission", user=user, seconds=MOST_SECONDS)
        results = report.for_gradescope()
    except LeftForTeacherError as reason:  # Gradescope has no way to leave a score blank
        output = f"Your teacher will grade this, so the 0 is not your mark. {reason}"
        results = {"score": 0, "output": output, "output_format": "text", "tests": []}
    except SetupError as error:
        # The cause may quote the rubric, so it goes to the output that only teachers see.
        sys.exit(f"oddsmith: {error}")
    (root / "results" / "results.json").write_text(json.dumps(results, indent=2))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2])
