import random


class Dice:
    def __init__(self, count, sides):
        if count < 1:
            raise ValueError("a cup needs a die")
        self.count, self.sides, self.highest = count, sides, 0

    def roll(self):
        total = sum(random.randint(1, self.sides) for _ in range(self.count))
        self.highest = max(self.highest, total)
        return total

    def best(self):
        return self.highest
