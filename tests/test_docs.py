"""Runs the examples in the README and in docs/."""

import doctest
import re
import runpy
import shutil
import sys
import types
from pathlib import Path

import oddsmith
import pytest

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r"^```(python|pycon)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*/*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def check_session(text, names, label):
    session = doctest.DocTestParser().get_doctest(text, {}, label, label, 0)
    session.globs = names
    assert doctest.DocTestRunner(optionflags=FLAGS).run(session, clear_globs=False).failed == 0


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
@pytest.mark.slow
def test_a_pages_examples_run_and_show_what_it_says(page, tmp_path, monkeypatch):
    if (ROOT / "examples").is_dir():
        shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    module = types.ModuleType("manual")
    monkeypatch.setitem(sys.modules, "manual", module)
    for number, (language, code) in enumerate(BLOCK.findall(page.read_text("utf-8"))):
        if language == "python":
            file = tmp_path / f"example_{number}.py"  # Loops are solved from their source.
            file.write_text(code, "utf-8")
            exec(compile(code, file, "exec"), vars(module))
        else:
            check_session(code, vars(module), page.name)


@pytest.mark.parametrize("name", oddsmith.__all__)
def test_a_public_name_has_a_docstring_whose_examples_hold(name):
    text = getattr(oddsmith, name).__doc__
    assert text
    names = {each: getattr(oddsmith, each) for each in oddsmith.__all__}
    check_session(text, names | {"__name__": "manual"}, name)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    text = BLOCK.sub("", page.read_text("utf-8"))
    for file, anchor in re.findall(r'(?:\]\(|src=")(?!http)([^)#"\s]*)#?([^)"\s]*)', text):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


def test_the_readme_lists_every_page():
    listed = re.findall(r"\(docs/[\w-]+/([\w-]+\.md)\)", PAGES[0].read_text("utf-8"))
    assert set(listed) == {page.name for page in PAGES[1:]}


def test_the_reference_is_what_the_docstrings_give():
    script = runpy.run_path(ROOT / "scripts/reference.py")
    assert script["PAGE"].read_text("utf-8") == script["page"](), "run scripts/reference.py"
