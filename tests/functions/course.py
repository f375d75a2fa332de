"""Classic questions of a first course, written as plain functions, with their means.

The means are published ones (Mosteller, Norvig, Neller, Project Euler 205, 227 and 493), closed
forms, or from a separate exact calculation.
"""

import random
from fractions import Fraction


def die(sides=6):
    return random.randint(1, sides)


def chuck_a_luck():
    sixes = [die(), die(), die()].count(6)
    return sixes or -1


def monty_hall():
    prizes = ["goat", "car", "goat"]
    random.shuffle(prizes)
    mine = random.randrange(3)
    shown = random.choice([at for at, it in enumerate(prizes) if at != mine and it == "goat"])
    [other] = {0, 1, 2} - {mine, shown}
    return prizes[other] == "car"


def risk():
    attackers = sorted([die(), die(), die()])
    defenders = sorted([die(), die()])
    return attackers[-1] > defenders[-1] and attackers[-2] > defenders[-2]


def urn():
    hand = random.sample(["blue", "red", "white"], 6, counts=[6, 9, 8])
    return (hand.count("blue"), hand.count("red")) == (3, 1)


def craps():
    first = die() + die()
    if first in (2, 3, 7, 11, 12):
        return first in (7, 11)
    while True:
        throw = die() + die()
        if throw in (first, 7):
            return throw == first


def cautious_play():
    purse = 20
    while purse not in (0, 40):
        purse += 1 if random.random() < 18 / 38 else -1
    return purse > 0


def coupons():
    toys, bought = set(), 0
    while len(toys) != 5:
        bought += 1
        toys.add(random.randrange(5))
    return bought


LADDERS = {1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100}
CHUTES = {16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78}
JUMPS = LADDERS | CHUTES


def chutes():
    place, spins = 0, 0
    while place < 100:
        target = place + die()
        spins += 1
        if target <= 100:
            place = JUMPS.get(target, target)
    return spins


def gacha():
    wishes, dry, lost_one = 0, 0, False
    while True:
        wishes, dry = wishes + 1, dry + 1
        chance = 0.006 if dry <= 73 else 0.006 + 0.06 * (dry - 73)
        if random.random() >= chance:
            continue
        if lost_one or random.random() < 0.5:
            return wishes
        dry, lost_one = 0, True


def pig_turn(banked):
    at_stake = 0
    while at_stake < min(20, 100 - banked):
        if (roll := die()) == 1:
            return 0
        at_stake += roll
    return at_stake


def pig():
    banked = turns = 0
    while banked < 100:
        banked += pig_turn(banked)
        turns += 1
    return turns


def yahtzee():
    held = []
    for _ in range(3):
        dice = held + [die() for _ in range(5 - len(held))]
        face = max(dice, key=dice.count)
        held = [it for it in dice if it == face]
    return len(held) == 5


def parrondo():
    capital = 0
    for _ in range(100):
        chance = random.choice([0.495, 0.745 if capital % 3 else 0.095])
        capital += 1 if random.random() < chance else -1
    return capital


def dice_duel():
    return sum(die(4) for _ in range(9)) > sum(die(6) for _ in range(6))


PASSES = (-1, 0, 0, 0, 0, 1)


def chase():
    one, other, turns = 0, 50, 0
    while one != other:
        one = (one + random.choice(PASSES)) % 100
        other = (other + random.choice(PASSES)) % 100
        turns += 1
    return turns


def lucky_sevens():
    dollars, throws = 50, 0
    while dollars:
        throws += 1
        if die() + die() == 7:
            dollars += 4
        else:
            dollars -= 1
    return throws


def points(cards):
    return sum(cards) + (10 if 1 in cards and sum(cards) < 12 else 0)


def dealer_busts():
    shoe = [min(rank, 10) for rank in range(1, 14) for _ in range(4)]
    cards = [shoe.pop(shoe.index(6))]
    random.shuffle(shoe)
    while points(cards) <= 16:
        cards.append(shoe.pop())
    return points(cards) > 21


MEANS = {
    chuck_a_luck: Fraction(-17, 216),
    monty_hall: Fraction(2, 3),
    risk: Fraction(2890, 7776),
    urn: Fraction(240, 4807),
    craps: Fraction(244, 495),
    cautious_play: float(1 / (1 + Fraction(10, 9) ** 20)),
    coupons: Fraction(137, 12),
    chutes: 39.22512230823496,
    gacha: 93.44599805944706,
    pig: 12.636769490454,
    yahtzee: Fraction(347897, 7558272),
    parrondo: 1.2873272498842823,
    dice_duel: 0.5731441,
    chase: 3780.618622,
    lucky_sevens: 300.0,
    dealer_busts: 0.420823,
}
