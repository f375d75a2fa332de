"""Installs each wheel, sdist or URL on the command line as a new user would, and tries it.

Each gets a clean environment outside the checkout, made by the Python that runs this script.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def check(source: str, folder: Path) -> None:
    venv.create(folder / "env", with_pip=True)
    programs = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    settings = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def run(program: str, *arguments: str) -> str:
        command = [str(programs / program), *arguments]
        return subprocess.check_output(
            command, cwd=folder, env=settings | {"MPLBACKEND": "Agg"}, text=True, errors="replace"
        )

    run("python", "-m", "pip", "install", "--quiet", "--no-cache-dir", source)
    if "Total tokens used:" not in run("oddsmith", "casino"):
        sys.exit(f"{source}: oddsmith casino played no visit")
    shutil.copytree(ROOT / "examples", folder / "examples")
    readme = (ROOT / "README.md").read_text("utf-8")
    examples = re.findall(r"^```python\n(.*?)^```$", readme, re.MULTILINE | re.DOTALL)
    if not examples:
        sys.exit("the README has no examples to run")
    (folder / "readme.py").write_text("\n".join(examples), "utf-8")
    run("python", "readme.py")


def main() -> None:
    for source in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder:
            check(source if "://" in source else str(Path(source).resolve()), Path(folder))
        print(f"{source} installs and runs on Python {sys.version.split()[0]}")


if __name__ == "__main__":
    main()
