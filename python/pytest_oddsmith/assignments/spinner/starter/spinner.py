"""A game spinner. README.md says what it must do; run `pytest` to grade it."""


class GameSpinner:
    def __init__(self, sectors: int) -> None:
        """Make a spinner whose sectors are numbered from 1 to `sectors`."""
        raise NotImplementedError

    def spin(self) -> int:
        """Spin, and return the sector's number."""
        raise NotImplementedError

    def current_run(self) -> int:
        """Return how many spins in a row gave the latest result, or 0 before any spin."""
        raise NotImplementedError
