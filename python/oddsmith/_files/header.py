"""What the headings of a sheet say about its columns. All text here is `folded`."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable

#: Such as "reel 1", "bg_strip_2" or "reel 3 (40 stops)".
REEL = re.compile(r"(?:.*[^a-z])?(?:reel|strip|wheel|column|col)s?[ _#.:-]*(\d\d?)(?:\D.*)?")
STOP = re.compile(r"(?:reel|strip)?[ _]?(?:stop|pos|index|idx|row|no|nr|number|id|#).*")
NOTES = re.compile(r"(?:note|comment|remark)s?")
#: What labels figures about the reels, and is no stop unless the game names it.
TOTAL = re.compile(r"(?:total|sum|count|length|weight)s?(?:[: ]+\d*)?")
_SERIES = (
    "a b c d e f g h",
    "i ii iii iv v vi vii",
    "one two three four five six seven",
    "first second third fourth fifth sixth seventh",
    "1st 2nd 3rd 4th 5th 6th 7th",
    "left middle right",
    "left centre right",
    "left center right",
)


def is_number(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 10


def counts_up(texts: Iterable[str]) -> bool:
    """Whether these are 0, 1, 2 and so on, or 1, 2, 3."""
    numbers = [int(text) if is_number(text) else -1 for text in texts]
    return any(numbers == list(range(first, first + len(numbers))) for first in (0, 1))


def is_series(headings: Collection[str]) -> bool:
    """Whether these count, as I, II, III and Walze 1, Walze 2 do."""
    words = [re.sub(r" ?\b(?:reel|strip|wheel)\b ?", "", heading) for heading in headings]
    stems = {re.sub(r"[0-9]+", "#", word, count=1) for word in words}
    return len(words) > 1 and (
        any(words == series.split()[: len(words)] for series in _SERIES)
        or (len(stems) == 1 and counts_up(re.sub(r"\D", "", word) for word in words))
    )


def says_reel(heading: str) -> bool:
    """Whether it calls its column a reel, with or without a number."""
    return bool(
        REEL.fullmatch(heading) or re.fullmatch(r"((reel|strip|wheel|symbols?) ?)+", heading)
    )


def names_reels(headings: Collection[str]) -> bool:
    """Whether these are the headings of reels, and of nothing else."""
    return is_series(headings) or (bool(headings) and all(map(says_reel, headings)))
