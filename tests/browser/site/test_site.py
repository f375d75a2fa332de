"""Uses the site that `make site` built, as a student would, in Chromium and with no network.

numpy and matplotlib are on Pyodide's own server, so here they are missing and nothing is plotted.
"""

import functools
import json
import re
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from oddsmith import SMB, Casino, simulate
from playwright.sync_api import expect

ROOT = Path(__file__).parents[3]
SECONDS = 240


class Host(SimpleHTTPRequestHandler):
    """Serves the site from a subfolder, and stands in for Pyodide's server with an empty one."""

    def do_GET(self):
        if not self.path.endswith("/pyodide-lock.json"):
            return super().do_GET()
        lock = Path(self.translate_path(self.path)).read_text()
        self.send_response(200)
        self.end_headers()
        self.wfile.write(re.sub(r"https://", f"http://{self.headers['Host']}/", lock).encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def page(browser):
    host = functools.partial(Host, directory=ROOT / "target")
    with ThreadingHTTPServer(("127.0.0.1", 0), host) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/"
        context = browser.new_context(viewport={"width": 1200, "height": 1000})
        context.set_default_timeout(SECONDS * 1000)
        expect.set_options(timeout=SECONDS * 1000)
        strays = []

        def refuse(route):
            strays.append(route.request.url)
            route.abort()

        context.route(lambda url: not url.startswith(address), refuse)
        page = context.new_page()
        page.goto(f"{address}site/")
        expect(page.get_by_text("Python (Pyodide) |")).to_be_visible()
        yield page
        context.close()
        server.shutdown()
    assert strays == []


def start(page, code):
    """Runs the code in a new cell below the first, and gives that cell."""
    page.locator(".jp-Notebook .jp-Cell").first.click()
    page.get_by_role("button", name="Insert a cell below").first.click()
    cell = page.locator(".jp-Notebook .jp-Cell").nth(1)
    cell.get_by_role("textbox").fill(code)
    page.keyboard.press("Control+Enter")
    return cell


def run(page, code):
    cell = start(page, code)
    expect(cell.locator(".jp-InputPrompt")).to_have_text(re.compile(r"\[\d+\]"))
    errors = cell.locator("[data-mime-type='application/vnd.jupyter.stderr']")
    assert errors.all_inner_texts() == []
    return cell.locator(".jp-OutputArea-output")


def test_it_opens_on_the_example_notebooks(page):
    expect(page.get_by_role("heading", name="Can you lose in this casino?")).to_be_visible()
    for path in ROOT.glob("examples/*.ipynb"):
        expect(page.locator(".jp-DirListing")).to_contain_text(path.name)


def test_a_visit_is_played_and_a_machine_is_solved(page):
    code = "from oddsmith import *\nprint(Casino().visit(seed=7))\nprint(solve(SMB()).rtp)"
    said = run(page, code).inner_text()
    assert said.split() == [*str(Casino().visit(seed=7)).split(), "1435/32"]


def test_a_cells_function_with_a_loop_is_solved(page):
    code = """
import oddsmith, random
def rolls():
    count = 1
    while random.randint(1, 6) != 6:
        count += 1
    return count
print(oddsmith.solve(rolls).variance)"""
    assert run(page, code).inner_text().strip() == "30"  # (1 - p) / p², with p = 1/6


def test_a_seed_gives_what_it_gives_here(page):
    script = ROOT / "scripts/platforms/seeded.py"
    here = subprocess.check_output([sys.executable, script], cwd=ROOT, text=True)
    shown = run(page, script.read_text().replace('Path("examples")', "Path()"))
    printed = shown.and_(page.locator("[data-mime-type$='stdout']"))  # and no progress bar
    said = "\n".join(printed.all_inner_texts())
    assert said.split() == here.split()


def test_a_simulation_shows_its_progress_and_its_result(page):
    code = "from oddsmith import *\nsimulate(SMB(), 10**9, seed=1, progress=True).rtp"
    cell = start(page, code)
    expect(cell).to_contain_text(re.compile("of 1 billion plays, about .* left"))
    expect(cell).to_contain_text(repr(simulate(SMB(), 10**9, seed=1).rtp))


def test_a_widget_is_played(page):
    run(page, "from oddsmith import *\nwidget(SMB(seed=3))")
    twin = SMB(seed=3)
    payouts = [twin.play().payout for _ in range(3)]
    assert any(payouts)
    for payout in payouts:
        page.get_by_role("button", name="Pull the lever").click()
        status = page.locator(".oddsmith-status")
        expect(status).to_contain_text(f"win {payout} " if payout else "No win")


def test_the_casino_is_played(page):
    run(page, "from oddsmith import *\ntoy = widget(Casino(max_attempts=1))\ntoy")
    pick = page.get_by_role("button", name="Pick at random")
    pick.click()
    expect(pick).to_be_disabled()
    seed, *story = run(page, "print(toy.visit.seed, toy.visit)").inner_text().split()
    assert story == str(Casino(max_attempts=1).visit(int(seed))).split()


@pytest.mark.parametrize("name", sorted(path.name for path in ROOT.glob("examples/*.ipynb")))
def test_a_notebooks_cells_run_unless_they_need_what_is_missing_here(page, name):
    code = f"""
import json, linecache, pathlib
names, skipped = {{}}, ""
for number, cell in enumerate(json.loads(pathlib.Path({name!r}).read_text())["cells"]):
    file = f"<cell {{number}} of {name}>"  # A kernel keeps each cell's source in linecache.
    linecache.cache[file] = 0, None, cell["source"], file
    try:
        if cell["cell_type"] == "code":
            exec(compile("".join(cell["source"]), file, "exec"), names)
    except ModuleNotFoundError as error:
        assert error.name in ("numpy", "matplotlib")
        skipped += "".join(cell["source"])
    except NameError as error:
        assert error.name in skipped
print("finished")"""
    expect(run(page, code).last).to_contain_text("finished")


def test_what_is_missing_here_is_fetched_with_oddsmith():
    lock = ROOT / "target/site/static/pyodide/pyodide-lock.json"
    packages = json.loads(lock.read_text())["packages"]
    for name in "numpy", "matplotlib":
        assert name in packages["oddsmith"]["depends"]
        assert packages[name]["file_name"].startswith("https://")
