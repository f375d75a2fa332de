"""Which class is which, for the casino's rubric. This file is no part of your work."""

import re
from collections import Counter
from typing import Any

from pytest_oddsmith import Submission
from rubric_rules import plain

# What a class's name may say of its machine, the surest sign first.
THEMES = {"A": "sun|moon|sky", "B": "fruit|cherr", "C": "digit|num"}
SIGNS = {
    f"SM{x}": [
        f"^SM{x}$",
        f"(?i)^(sm|.*machine|slot|.*type)_?{x}$",
        f"^{x}_?(Slot|Machine)",
        f"(?i){theme}",
    ]
    for x, theme in THEMES.items()
}


class Family:
    """The outlines of the `superclass` and of the `machines`, whatever they are called."""

    def __init__(self, submission: Submission) -> None:
        outlines = [kind for kind in submission.outlines() if kind.name.isidentifier()]
        known = {kind.name: kind for each in outlines for kind in (each, *each.ancestors)}
        heirs = Counter(above.name for kind in outlines for above in kind.ancestors)
        named = [name for name in known if plain(name) == "slotmachine"]
        name = next(iter(named or [name for name, count in heirs.most_common(1) if count > 1]), "")
        self.superclass = known.get(name)

        below = [kind for kind in outlines if name in [above.name for above in kind.ancestors]]
        below.sort(key=lambda kind: kind.name in heirs)  # a class in between is the last resort
        self.machines: dict[str, Any] = {}
        for sureness in range(5):
            for machine, signs in SIGNS.items():
                taken = [kind.name for kind in self.machines.values()]
                for kind in outlines if sureness < 3 else below:
                    fits = sureness == len(signs) or re.search(signs[sureness], kind.name)
                    if fits and kind.name not in taken:
                        self.machines.setdefault(machine, kind)

        roles = {"SlotMachine": self.superclass, **dict(sorted(self.machines.items()))}
        if others := [f"{k.name} for {role}" for role, k in roles.items() if k and k.name != role]:
            taken_as = ", ".join(others)
            submission.remark(
                f"The exercise has other names. At no cost, the grader took {taken_as}."
            )
