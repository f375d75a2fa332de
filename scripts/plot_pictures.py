"""Draws the plots that the README and the manual show: `python scripts/plot_pictures.py`."""

import io
import random
from collections.abc import Iterator
from pathlib import Path

from matplotlib.axes import Axes
from oddsmith import SMC, Casino, Girl, Rule, SlotMachine, World, plot, random_maze, simulate
from PIL import Image  # It comes with matplotlib.

FOLDER = Path(__file__).parent.parent / "docs" / "pictures"


def boxes() -> int:
    toys: set[int] = set()
    bought = 0
    while len(toys) < 5:
        toys.add(random.randint(1, 5))
        bought += 1
    return bought


def plots() -> Iterator[tuple[str, Axes]]:
    yield "convergence", plot.convergence(SMC(), 10**6, seed=1)
    yield "ruin", plot.ruin(Casino())
    yield "map", plot.maze(World(Girl(10, random_maze(6, seed=1))))
    red = SlotMachine([{"red": 18, "other": 20}], rules=[Rule(2, pattern=["red"])], name="Red")
    seven = SlotMachine([{7: 1, "other": 37}], rules=[Rule(36, pattern=[7])], name="Seven")
    casinos = [Casino([bet], tokens=1000, goal=None, max_attempts=1000) for bet in (red, seven)]
    yield "comparison", plot.final_reserves(casinos)
    yield "outcomes", plot.outcomes(boxes, simulate(boxes, 10_000, seed=1))


def main(folder: Path = FOLDER) -> None:
    for name, ax in plots():
        drawn = io.BytesIO()
        ax.figure.savefig(drawn, format="png", dpi=120)
        # A palette makes the file a third of the size.
        picture = Image.open(drawn).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE)
        picture.save(folder / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
