"""Draws the casino widget for docs/pictures/. Run it after a change to the drawing."""

from pathlib import Path

from oddsmith import Casino
from oddsmith._widgets.casino import CasinoWidget

PICTURE = Path(__file__).parent.parent / "docs" / "pictures" / "casino.svg"


def main() -> None:
    toy = CasinoWidget(Casino(tokens=3), seed=7)
    for machine in (0, 2, 1):
        toy._act(f"play {machine}")
    toy._show(toy._at_rest())
    PICTURE.write_text(toy._last_frame.svg, "utf-8")


if __name__ == "__main__":
    main()
