"""Refuses a machine that was given rules and pays in a way of its own that ignores them."""

from __future__ import annotations

from .._core import SlotMachine
from .._settings import Rule
from .bytecode import mentions
from .session import reach_of, who


def check_used(machine: SlotMachine) -> None:
    """For a machine with its own `payout` or `play`, whose `rules` are a list that is not empty."""
    if isinstance(machine.rules[0], Rule) and not (
        _replaces_rules(machine) or _uses_rules(machine)
    ):
        raise ValueError(
            f"the rules of {who(machine)} are not used, as it has its own way to pay. To pay by "
            "the rules, write SlotMachine(machine.reels, rules=machine.rules, cost=machine.cost); "
            "to pay as it does now, leave them out"
        )


def _replaces_rules(machine: SlotMachine) -> bool:
    """Whether it was given a way to pay on purpose: on the machine itself, or in a subclass of the
    class that has the rules."""
    if not vars(machine).keys().isdisjoint(("payout", "play")):
        return True
    for namespace in map(vars, (machine, *type(machine).__mro__)):
        if "rules" in namespace:
            break
        if "payout" in namespace or "play" in namespace:
            return True
    return False


def _uses_rules(machine: SlotMachine) -> bool:
    """Whether any code that it can reach mentions `rules`, or may call `SlotMachine.payout`."""
    reach = reach_of([machine])
    names = {name for function in reach.functions for name in mentions(function.__code__).loaded}
    if "rules" in names or reach.has_computed_names:
        return True
    if "payout" not in machine._overridden():
        return "payout" in names or "play" in names
    # `SMA` and its like are not looked into, so a subclass of theirs does not reach `SlotMachine`.
    return "payout" in names and (id(SlotMachine) in reach.objects or "SlotMachine" in names)
