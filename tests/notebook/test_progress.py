"""The progress bar's words, and its place in a notebook."""

import io
import itertools

import nbformat
import pytest
from nbclient import NotebookClient
from oddsmith._odds import progress


def test_the_bar_counts_in_words_and_says_how_long_is_left(monkeypatch, capsys):
    clock = iter([0, 0, 10, 20])
    monkeypatch.setattr(progress.time, "monotonic", lambda: next(clock))
    with progress.progress_bar(10**12, "plays", True) as advance:
        advance(4_210_000_000)  # In 10 seconds, so the rest takes 2,365.
    shown = capsys.readouterr().err
    assert "4.21 billion of 1 trillion plays, about 39 minutes left" in shown
    assert max(map(len, shown.splitlines())) < 78  # Ctrl-C adds two letters.
    assert "100% " in shown.split("\r")[-1]


def test_idle_gets_a_short_line_for_each_tenth(monkeypatch):
    members = {"__module__": "idlelib.run", "isatty": lambda self: True}
    shell = type("StdOutputFile", (io.StringIO,), members)()
    monkeypatch.setattr("sys.stderr", shell)
    monkeypatch.setattr(progress.time, "monotonic", itertools.count().__next__)
    with progress.progress_bar(1000, "plays", None) as advance:
        for done in range(1000):
            advance(done)
    lines = shell.getvalue().split("\n")[:-1]
    assert [line.split()[0] for line in lines] == [f"{tenth}%" for tenth in range(0, 101, 10)]
    assert "\r" not in shell.getvalue()


def test_nothing_to_do_is_all_done(capsys):
    with progress.progress_bar(0, "plays", True):
        pass
    assert "100%" in capsys.readouterr().err


@pytest.mark.slow
def test_in_a_notebook_the_bar_is_a_display_and_no_error(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    asked = "from oddsmith import *\nsample = simulate(SMC(), 2_500_000, progress=True)"
    unasked = """
import time
from oddsmith._odds.progress import progress_bar
with progress_bar(9, "plays", None) as advance:
    time.sleep(1)
    advance(3)"""
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, [asked, unasked])])
    NotebookClient(notebook, timeout=120).execute()
    [kept], [gone] = (cell.outputs for cell in notebook.cells)
    assert '<progress value="1.0000"' in kept.data["text/html"]
    assert kept.data["text/plain"] == "2.5 million of 2.5 million plays"
    assert gone.data == {"text/plain": ""}
