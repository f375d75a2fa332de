"""Draws the pictures of the maze in docs/pictures/. Run it after a change to the drawing."""

from pathlib import Path

from oddsmith import ElfRoom, Girl, MonsterRoom, WizardRoom, World

PICTURES = Path(__file__).parent.parent / "docs" / "pictures"


def main() -> None:
    wizard = WizardRoom(2, 10)
    monster = MonsterRoom(12, ElfRoom(20, wizard, wizard), wizard)
    elf = ElfRoom(5, monster, wizard)
    World(Girl(250, monster)).draw().save(PICTURES / "maze.svg")
    World(Girl(10, elf)).draw().save(PICTURES / "maze-elf.svg")
    World(Girl(10**9, wizard)).move("left").draw().save(PICTURES / "maze-wizard.svg")


if __name__ == "__main__":
    main()
