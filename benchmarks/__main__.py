"""Runs the benchmarks named on the command line, or all of them, and prints a Markdown table."""

import importlib
import os
import pkgutil
import sys

import benchmarks


def main() -> None:
    # Peers get one thread, as we do, and the BLAS kernel that suits this CPU.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    for setting in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(setting, None)
    found = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]
    print("| Work | oddsmith | Peer | Ratio | Target |\n|---|---|---|---|---|")
    for name in sys.argv[1:] or found:
        for row in getattr(importlib.import_module(f"benchmarks.{name}"), "run", list)():
            target = row.target + {None: "", True: ": met", False: ": MISSED"}[row.met]
            print(f"| {row.work} | {row.ours} | {row.peer} | {row.ratio} | {target} |", flush=True)


if __name__ == "__main__":
    main()
