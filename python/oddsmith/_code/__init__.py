"""Runs users' code by the rule in docs/guides/code.md. The code runs in place, and is put back.

A `session` walks all that the code can `reach`, and `swaps` what it finds there: `luck` for a
generator that is followed, `output` for silence, and whatever is not `allowed` for a tripwire.

The `solver` then runs each call down every branch. Its `memory` saves the state between calls, and
hides a variable behind one of the `stand_ins` until some branch reads it. A loop that draws is
rewritten, so that `loops` can solve it as a Markov chain. Whenever a branch shows that more must be
kept or rewritten, that joins the `findings`, and the solver starts again.

`games`, `machines` and `casinos` put the solver to use, and `playing` plays call by call.

- A *branch* is one sequence of results of a call's draws. To *follow* a call is to run it once for
  each branch.
- The *parts* of a game are its functions, machines and strategy.
- *Steps* are the unit of the budget, about a nanosecond of work each.
- An object's *address* is its `id`, and its *row* is the list of the values that it holds.
"""
