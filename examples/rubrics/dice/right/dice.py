from random import choices


class Dice:
    def __init__(self, count, sides):
        if count <= 0:
            raise ValueError(count)
        self.count = count
        self.faces = range(1, sides + 1)
        self.totals = []

    def roll(self):
        self.totals.append(sum(choices(self.faces, k=self.count)))
        return self.totals[-1]

    def best(self):
        return max(self.totals, default=0)
