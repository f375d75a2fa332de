import matplotlib
import pytest
from matplotlib import pyplot
from oddsmith import (
    ElfRoom,
    FreeSpins,
    Girl,
    Lines,
    MonsterRoom,
    Scatter,
    VideoSlot,
    Wild,
    WizardRoom,
    World,
)

matplotlib.use("agg")


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    pyplot.close("all")


@pytest.fixture
def world():
    """From 10 coins its ways end with 0 (half of them), 36 (a quarter), 69 and 76."""
    tower, attic = WizardRoom(2, 0), WizardRoom(1, 30)
    cave = MonsterRoom(12, attic, ElfRoom(20, tower, attic))
    return World(Girl(10, ElfRoom(5, cave, MonsterRoom(15, tower, tower))))


@pytest.fixture
def video():
    return VideoSlot(
        [["A", "K", "W", "K", "S", "Q", "A"]] * 3,
        rows=2,
        cost=3,
        scoring=Lines([[0, 0, 0], [1, 1, 1], [0, 1, 0]]),
        pays={"A": {3: 17}, "K": {2: 1, 3: 4}},
        wild=Wild("W"),
        scatter=Scatter("S", times_cost={3: 11}, awards={3: 4}),
        free_spins=FreeSpins(multiplier=2),
        name="Tiny",
        seed=1,
    )
