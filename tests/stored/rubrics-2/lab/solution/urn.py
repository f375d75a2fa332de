import random

with open("colours.txt") as file:
    NAMES = file.read().split()
COLOURS = len(NAMES)


def draw():
    return random.choice(NAMES)


def share(part, whole):
    return part / whole
