"""A casino with three slot machines. README.md has the rules; run `pytest` to grade it."""

import sys


class SlotMachine:
    """What all the machines share. Give it the variables that they need."""

    def spin(self) -> list[str]:
        """Return a symbol for each reel."""
        raise NotImplementedError

    def payout(self, symbols: list[str]) -> int:
        """Return the tokens that these symbols pay."""
        raise NotImplementedError


# Write the subclasses SMA, SMB and SMC here.


def visit(tokens: int) -> None:
    """Play from this many tokens, printing each win and then the total used."""
    raise NotImplementedError


if __name__ == "__main__":
    given = len(sys.argv) > 1 and sys.argv[1].isdigit()  # Jupyter has arguments of its own
    visit(int(sys.argv[1]) if given else 50)
