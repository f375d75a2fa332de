import pytest
from oddsmith import ElfRoom, MonsterRoom, WizardRoom


@pytest.fixture
def hall():
    """A maze that is small enough to work out by hand. It is also examples/maze.toml."""
    tower, attic = WizardRoom(2, 0), WizardRoom(1, 30)
    return ElfRoom(
        5, MonsterRoom(12, attic, ElfRoom(20, tower, attic)), MonsterRoom(15, tower, tower)
    )
