"""A class to try a gradebook on. A student's file holds the score, so no pytest has to run."""

import csv
import shutil
from pathlib import Path

from grader.marking import write
from oddsmith._files.cells import read_class_list
from pytest_oddsmith._classroom import marking
from pytest_oddsmith._errors import LeftForTeacherError, SetupError
from pytest_oddsmith._report import Line, Report


class Classroom:
    """Stands in for the runner. A rubric's last line of text names its ten lines."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.out = folder, folder / "out"
        self.rubric = write(folder, {"test_lab.py": "# step"}) / "test_lab.py"
        self.graded, self.told = [], []
        self.on_grading = lambda text: None
        monkeypatch.setattr(marking, "Runner", lambda: self)
        monkeypatch.setattr(marking, "blank_report", lambda rubric, **_: self._report(rubric, 0))

    def _report(self, rubric, score, seed=None):
        word = rubric.read_text().split("# ")[-1]
        lines = [Line(f"{word} {n}", 1, n < score, "Wrong." * (n >= score)) for n in range(10)]
        return Report(lines, seed=seed or 99)

    def grade(self, rubric, submission, *, seed, **_):
        text = min(submission.iterdir()).read_text()
        self.on_grading(text)
        if text == "java":
            raise SetupError("there is no JDK")
        if text == "asks":
            raise LeftForTeacherError("it waits for a person")
        self.graded.append(text)
        return self._report(rubric, int(text), seed)

    def close(self):
        pass

    def run(self, download, **options):
        """Grade a zip, or a folder of these files."""
        if not isinstance(download, Path):
            shutil.rmtree(self.folder / "download", ignore_errors=True)
            download = write(self.folder / "download", download)
        self.graded, self.told = [], []
        return marking.grade_class(
            self.rubric,
            download,
            self.out,
            read_csv=read_class_list,
            jobs=1,
            tell=self.told.append,
            **options,
        )

    def rows(self, name="grades.csv"):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def column(self, heading="score"):
        return {row["student"]: row[heading] for row in self.rows()}

    def text(self, name):
        return (self.out / name).read_text("utf-8-sig")

    def files(self):
        paths = (path for path in self.out.rglob("*") if path.is_file())
        return {path.relative_to(self.out).as_posix(): path.read_bytes() for path in paths}

    def backed_up(self, name):
        return [path.read_bytes() for path in sorted(self.out.glob(f"backups/*/{name}"))]
