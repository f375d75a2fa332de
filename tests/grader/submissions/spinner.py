import random


class GameSpinner:
    def __init__(self, sectors):
        self.sectors = sectors
        self.last = None
        self.run = 0

    def spin(self):
        result = random.randint(1, self.sectors)
        if result == self.last:
            self.run += 1
        else:
            self.run = 1
        self.last = result
        return result

    def current_run(self):
        return self.run
