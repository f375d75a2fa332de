#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. Add what your rubric needs.
set -euo pipefail
root="${AUTOGRADER_ROOT:-/autograder}"
umask 022
shopt -s nullglob

# The image's own Python 3.10 and JDK 11 would fail code that is right today, and Gradescope's
# harness needs that Python as it is. So these come from conda-forge, into a folder of their own.
# With no tools named, the system's are used.
tools="${AUTOGRADER_TOOLS-python=3.14 openjdk=25}"

if ! /usr/bin/python3 -c 'import ensurepip' 2>/dev/null; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y python3-venv
fi

python=/usr/bin/python3
if [ -n "$tools" ]; then
  "$python" -m venv "$root/installer"
  "$root/installer/bin/python" -m pip install 'py-rattler==0.30.*'
  # shellcheck disable=SC2086 # each word is a package
  "$root/installer/bin/python" - "$root/tools" $tools <<'PYTHON'
import asyncio, os, sys
from rattler import VirtualPackage, install, solve

async def main(folder, *tools):
    found = await solve(["conda-forge"], tools, virtual_packages=VirtualPackage.detect())
    await install(found, folder, show_progress=False)
    os._exit(0)  # rattler's threads can abort an ordinary exit

asyncio.run(main(*sys.argv[1:]))
PYTHON
  rm -rf "$root/installer"
  python="$root/tools/bin/python"
fi

"$python" -m venv "$root/venv"
"$root/venv/bin/python" -m pip install 'pytest>=8' numpy "$root"/source/*.whl
