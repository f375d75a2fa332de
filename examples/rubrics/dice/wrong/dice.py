import random


class Dice:
    def __init__(self, count, sides):
        if count < 1:
            raise ValueError("a cup needs a die")
        self.count, self.sides, self.highest = count, sides, 0

    def roll(self):
        total = random.randint(self.count, self.count * self.sides)  # drawn as one number
        self.highest = max(self.highest, total)
        return total

    def best(self):
        return self.highest
