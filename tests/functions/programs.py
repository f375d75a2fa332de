"""Writes small random programs, and finds their results by plain enumeration of every path.

`python tests/functions/programs.py FIRST LAST` holds `solve` against that for a range of seeds.
"""

import linecache
import math
import random
import sys
import warnings
from collections import Counter
from fractions import Fraction

from oddsmith import solve

PRELUDE = """\
import enum, random
from collections import Counter
from dataclasses import dataclass

class Suit(enum.Enum):
    HEARTS = 1
    SPADES = 2

class Base:
    def __init__(self):
        self.score, self.turns, self.log, self.last = 0, 0, [], None
    def move(self):
        self.turns += 1
        self.last = random.randint(0, 1)
        return self.last

class Player(Base):
    def move(self):
        for _ in range(2):
            if super().move():
                return 1
        return 0

@dataclass
class Box:
    n: int = 0

def retry(left):
    if left == 0 or random.randrange(2):
        return left
    return 1 + retry(left - 1)

def push(items, item):
    items.append(item)

def game():
    a, b, c, text = 0, 1, 0, ""
    xs, ys, seen, table = [], [0], set(), Counter([1, 0])
    alias = {alias}
    player, box, card, stats = Player(), Box(), Suit.HEARTS, dict(won=0, log=[])
    deck = [Suit.HEARTS, Suit.SPADES, Suit.HEARTS]
    def bump():
        nonlocal c
        c += 1
        return 1
"""

DRAWS = [
    "random.randint(0, 1)",
    "random.randrange(3)",
    "random.choice([0, 1, 1])",
    "random.choices([0, 2], [1, 2])[0]",
    "int(random.random() * 2)",
    "player.move()",
    "retry(2)",
    "sum(random.randint(0, 1) for _ in range(2))",
    "sum([random.randint(0, 1) for _ in range(2)])",
    "random.sample([0, 1, 2], 2)[1]",
    "max(random.randint(0, 1) + y for y in (b, 0))",
    "min([random.randint(0, 1) for _ in range(2)])",
    "any(random.randint(0, 1) == bump() for _ in range(2) for _ in ys[:1])",
    "all([random.randint(0, 1) and bump() for _ in range(2)])",
    "sum(i * random.randint(0, 1) + y for i, y in enumerate(ys[:2], 1))",
]
#: What a `for` goes through: whole numbers, and pairs that begin with one. The body may change it.
SINGLES = ["range(2)", "range(3)", "(1, 0)", "ys[:2]", "iter([0, 1])", "table", "table.values()"]
PAIRS = ["enumerate(deck)", "zip(range(3), ys)", "table.items()", "enumerate(table, start=1)"]
NUMBERS = ["a", "b", "c", "player.score", "player.turns", "box.n", "stats['won']", "table[1]"]
READS = [
    *NUMBERS * 2,
    *("len(xs)", "len(alias)", "sum(ys)", "len(seen)", "len(player.log)", "len(text)", "bump()"),
    *("len(''.join(map(str, xs)))", "len(f'{a}{b}')", "len(stats['log'])", "len(deck)", "1", "2"),
]
TESTS = [
    *("card is Suit.HEARTS", "type(card) is Suit", "type(a) is int", "isinstance(b, int)"),
    *("player.last is None", "alias is xs", "a is b", "xs", "1 in seen", "text.endswith('1')"),
    *("deck and deck[0] is Suit.SPADES", "type(deck) == list", "random.random() < 0.25"),
]


class Writer:
    def __init__(self, seed):
        self.dice, self.loops = random.Random(seed), 0

    def pick(self, options):
        return self.dice.choice(options)

    def number(self):
        return self.pick(self.pick([DRAWS, READS]))

    def test(self):
        if self.dice.random() < 0.35:
            return self.pick(TESTS)
        return f"{self.number()} {self.pick(['<', '==', '>=', '% 2 =='])} {self.pick('012')}"

    def result(self):
        one, other = self.pick(READS), self.pick(READS)
        shapes = [one, one, f"{one} - 2 * {other}", f"({one}, {other})", f"{one} / 2", self.test()]
        return self.pick([*shapes, "xs", "text", "player.log", "player.last", "card"])

    def simple(self, in_loop):
        name, value = self.pick(NUMBERS), self.number()
        options = [
            *[f"{name} += {value}", f"{name} += 1", f"{name} += {self.pick(DRAWS)}"] * 3,
            *(f"{name} = {value}", f"{name} -= {value}", f"{name} = {name} * 2", "a, b = b, a"),
            *(f"{it}.append({value})" for it in ("xs", "alias", "player.log", "stats['log']")),
            *(f"push(ys, {value})", f"xs = [{value}]", f"seen.add({value})", "xs = list(xs)"),
            *(f"table[{self.pick(DRAWS)}] += 1", f"text += str({value})", f"ys[0] += {value}"),
            *(f"print(f'{{a}}', {value}, xs)", "text = f'{c}'", "print('%d' % b + str(box))"),
            *("random.shuffle(deck)", "random.shuffle(ys)", "deck = deck[1:] + deck[:1]"),
            *("card = deck.pop() if deck else card", "card = random.choice(list(Suit))"),
            *("alias = deck", "deck = deck[:2]", f"{name} += 2 // {value}"),
        ]
        jumps = ["break", "continue"] * 2 if in_loop else []
        if self.dice.random() < 0.15:
            return [f"if {self.test()}:", f"    {self.pick([f'return {self.result()}', *jumps])}"]
        return [self.pick(options)]

    def block(self, depth, in_loop):
        count = self.dice.randint(1, 3 if depth else 4)
        return [f"    {line}" for _ in range(count) for line in self.statement(depth, in_loop)]

    def statement(self, depth, in_loop):
        kind = self.pick(["simple"] * (1 + 3 * depth) + ["for", "while", "if", "try"])
        if kind == "simple" or depth > 2:
            return self.simple(in_loop)
        body = self.block(depth + 1, in_loop or kind in ("for", "while"))
        other = self.block(depth + 2, in_loop)
        if kind == "try":
            handler = self.pick(["except ZeroDivisionError:", "except Exception:", "finally:"])
            return ["try:", *body, handler, *other]
        otherwise = ["else:", *other] if self.dice.random() < 0.25 else []
        if kind == "if":
            return [f"if {self.test()}:", *body, *otherwise]
        if kind == "for":
            items = self.pick(SINGLES + PAIRS)
            target = self.pick("ab_") + (", other" if items in PAIRS else "")
            return [f"for {target} in {items}:", *body, *otherwise]
        self.loops += 1
        fuel = f"fuel{self.loops}"
        head = f"while {fuel} < 3 and {self.pick(['True', self.test()])}:"
        return [f"{fuel} = 0", head, f"    {fuel} += {self.pick(['1', '2'])}", *body, *otherwise]

    def program(self):
        prelude = PRELUDE.replace("{alias}", self.pick(["xs", "ys", "[]", "player.log"]))
        return prelude + "\n".join([*self.block(0, False), f"    return {self.result()}\n"])


def load(text, has_source, name):
    if has_source:
        linecache.cache[name] = len(text), None, text.splitlines(True), name
    scope = {"__name__": "student"}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SyntaxWarning)  # For a `return` in a `finally`.
        exec(compile(text, name, "exec"), scope)
    return scope


class NeedsDraw(BaseException):
    pass


class Scripted:
    """The `random` module, for one path. It notes how many results the first new draw has."""

    def __init__(self, path):
        self.path, self.needed = iter(path), None

    def randrange(self, count):
        result = None if self.needed else next(self.path, None)
        if result is None:
            self.needed = self.needed or count
            raise NeedsDraw
        return result

    def randint(self, low, high):
        return low + self.randrange(high - low + 1)

    def choice(self, options):
        return options[self.randrange(len(options))]

    def choices(self, options, weights):
        return [self.choice([it for it, n in zip(options, weights, strict=True) for _ in range(n)])]

    def random(self):
        return (self.randrange(4) + 0.5) / 4  # The programs only tell quarters apart.

    def sample(self, options, count):
        left = list(options)
        return [left.pop(self.randrange(len(left))) for _ in range(count)]

    def shuffle(self, items):
        items[:] = self.sample(items, len(items))


def frozen(result):
    if isinstance(result, list | tuple):
        return tuple(map(frozen, result))
    return getattr(result, "name", result)


def enumerated(text, most_paths):
    """Each result's chance; or the exceptions that some paths raise; or None for too many paths."""
    scope, chances, errors = load(text, False, "<plain>"), Counter(), set()
    scope["print"] = lambda *values: None
    paths = [((), Fraction(1))]
    for _ in range(most_paths):
        if not paths:
            return tuple(errors) or chances
        path, chance = paths.pop()
        scope["random"] = script = Scripted(path)
        try:
            outcome = frozen(scope["game"]())
        except (NeedsDraw, Exception) as error:
            outcome = error
        if script.needed:
            paths += [((*path, it), chance / script.needed) for it in range(script.needed)]
        elif isinstance(outcome, Exception):
            errors.add(type(outcome))
        else:
            chances[outcome] += chance
    return None


def agrees(seed, most_paths=1500):
    """Whether `solve` agrees with the enumeration. None if the program has too many paths."""
    text = Writer(seed).program()
    if (due := enumerated(text, most_paths)) is None:
        return None
    game = load(text, seed % 5 != 0, f"<program {seed}>")["game"]
    if list(due) == [None]:
        due = (TypeError,)
    if isinstance(due, tuple):
        try:
            solve(game)
        except due:
            return True
        return False
    odds, chances = solve(game), Counter()
    for result, chance in odds.chances.items():
        chances[frozen(result)] += chance
    if all(isinstance(result, int | float) for result in due):
        mean = sum(result * chance for result, chance in due.items())
        variance = sum((result - mean) ** 2 * chance for result, chance in due.items())
        pairs = [(odds.mean, mean), (odds.variance, variance)]
        if not all(math.isclose(*pair, abs_tol=1e-9) for pair in pairs):
            return False
    return chances.keys() == due.keys() and all(math.isclose(chances[it], due[it]) for it in due)


if __name__ == "__main__":
    tally = Counter()
    for seed in range(*map(int, sys.argv[1:])):
        try:
            verdict = agrees(seed)
        except Exception as error:
            verdict = repr(error)
        tally[verdict] += 1
        if verdict not in (True, None):
            print(seed, verdict, flush=True)
    print(f"{tally[True]} agreed, and {tally[None]} had too many paths, of {tally.total()}")
