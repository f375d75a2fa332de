"""JupyterLab on this computer alone, behind a token, and a headless Chromium to use it."""

import ast
import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

BROWSERS = ["chromium", "chromium-browser", "google-chrome"]
SECONDS = 90
NOTEBOOK = "window.jupyterapp.shell.currentWidget"


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("jupyter")
    (home / "work").mkdir()
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    settings = {name: str(home / name) for name in folders}
    settings["JUPYTER_TOKEN"] = secrets.token_hex(16)
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
        *("--ip=127.0.0.1", "--port=0", f"--ServerApp.root_dir={home / 'work'}"),
        "--LabApp.expose_app_in_browser=True",
        # These three would each ask the internet for something.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    with (home / "log").open("w") as log:
        process = subprocess.Popen(command, env=os.environ | settings, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + SECONDS
        while "is running at" not in (said := (home / "log").read_text()):
            assert process.poll() is None, said
            assert time.monotonic() < deadline, said
            time.sleep(0.1)
        yield json.loads(next((home / "JUPYTER_RUNTIME_DIR").glob("jpserver-*.json")).read_text())
    finally:
        process.terminate()
        process.wait(SECONDS)


@pytest.fixture(scope="session")
def browser():
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    assert path, "install Chromium, or set CHROMIUM to the path of Chromium or Chrome"
    expect.set_options(timeout=SECONDS * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-gpu", "--disable-quic"]
        )


class Lab:
    """One notebook in a browser tab."""

    def __init__(self, page, server, name):
        self.page, self.server, self.name = page, server, name
        self.path = os.path.join(server["root_dir"], name)
        self.widget = page.locator(".oddsmith-widget")
        self.status = page.locator(".oddsmith-status")

    def open(self):
        url, token = self.server["url"], self.server["token"]
        self.page.goto(f"{url}lab/tree/{self.name}?reset&token={token}")
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget"
            "?.sessionContext?.session?.kernel?.status == 'idle'"
        )

    def run(self, *cells):
        """Makes a notebook of these cells, opens it and runs it."""
        kernel = {"name": "python3", "display_name": "Python 3"}
        cells = list(map(nbformat.v4.new_code_cell, cells))
        nbformat.write(
            nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), self.path
        )
        self.open()
        self.command("notebook:run-all-cells")

    def command(self, name, **arguments):
        script = (
            "async ([name, given]) => { await window.jupyterapp.commands.execute(name, given) }"
        )
        self.page.evaluate(script, [name, arguments])

    def kernel(self, expression):
        """The value in the kernel, once it has dealt with every press made so far."""
        script = f"""async (value) => {{
            const request = {{ code: "", silent: true, user_expressions: {{ value }} }};
            const kernel = {NOTEBOOK}.sessionContext.session.kernel;
            const reply = await kernel.requestExecute(request).done;
            return reply.content.user_expressions.value;
        }}"""
        answer = self.page.evaluate(script, expression)
        assert answer["status"] == "ok", answer
        return ast.literal_eval(answer["data"]["text/plain"])

    def button(self, label):
        return self.widget.get_by_role("button", name=label)

    def shut_down_kernel(self):
        self.page.evaluate(f"{NOTEBOOK}.sessionContext.shutdown()")


@pytest.fixture
def lab(browser, server, request):
    """A fresh tab. The test fails if the page asks for anything that is not Jupyter's own."""
    context = browser.new_context(viewport={"width": 1200, "height": 1000})
    context.set_default_timeout(SECONDS * 1000)
    strays = []

    def refuse(route):
        strays.append(route.request.url)
        route.abort()

    context.route(lambda url: not url.startswith(server["url"]), refuse)
    lab = Lab(context.new_page(), server, f"{request.node.originalname}.ipynb")
    yield lab
    lab.shut_down_kernel()
    context.close()
    assert strays == []
