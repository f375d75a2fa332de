"""Time and memory for a job and for one ten times its size."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import oddsmith

from .timing import Row, growth, memory, seconds

NAMES = {name: getattr(oddsmith, name) for name in oddsmith.__all__}

#: What each job runs, with N for its size, and the smaller size.
JOBS = {
    "`solve`, rules on five reels of 10^5 symbols": (
        "solve(SlotMachine([range(N)] * 5, rules=[Rule(9, alike=3)]))",
        10**4,
    ),
    "`solve`, 10^7 combinations by a Python `payout`": (
        "m = SlotMachine([range(10)] * 5 + [range(N)]); m.payout = lambda s: s[0]; solve(m)",
        10,
    ),
    "`solve`, a casino's goal of 10^6": ("solve(Casino(goal=N))", 10**5),
    "`best_strategy`, a goal of 10^6": ("best_strategy(Casino(goal=N))", 10**5),
    "`visit`, 10^6 attempts": ("Casino(goal=None, max_attempts=N).visit(seed=1)", 10**5),
    "`simulate`, 10^7 visits": ("simulate(Casino(), N, threads=1)", 10**6),
    "`spins`, 10^8 of them": ("GameSpinner(10).spins(N)", 10**7),
    "`random_maze`, depth 10^6": ("random_maze(N, seed=1)", 10**5),
    "`load`, a maze file of depth 10^5": ("load(f'{FOLDER}/maze{N}.toml')", 10**4),
    "`load` and `solve`, a CSV file of 10^5 stops": (
        "solve(load(f'{FOLDER}/video{N}.toml')).std",
        10**4,
    ),
}
EXAMPLE = Path(__file__).parent.parent / "examples/lighthouse.toml"


def write_files(folder: Path, size: int) -> None:
    maze = oddsmith.World(oddsmith.Girl(10, oddsmith.random_maze(size, seed=1)))
    oddsmith.save(maze, folder / f"maze{size}.toml")
    reels = oddsmith.load(EXAMPLE).reels
    rows = (",".join(reel[stop % len(reel)] for reel in reels) for stop in range(size))
    (folder / f"{size}.csv").write_text("\n".join(rows))
    game = EXAMPLE.read_text().replace("lighthouse-reels.csv", f"{size}.csv")
    (folder / f"video{size}.toml").write_text(game)


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for size in (10**4, 10**5):
            write_files(Path(folder), size)
        for work, (job, size) in JOBS.items():
            small, large = (f"N, FOLDER = {n}, {folder!r}; {job}" for n in (size, 10 * size))
            taken = (seconds(lambda c=code: exec(c, dict(NAMES))) for code in (small, large))
            yield growth(work, *taken)
            yield memory("its memory", large, "a tenth the size", small, 11)
