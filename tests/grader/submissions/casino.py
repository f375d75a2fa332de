import random
import sys


class SlotMachine:
    def __init__(self, reels, symbols):
        self.reels = reels
        self.symbols = symbols

    def spin(self):
        return [random.choice(self.symbols) for _ in range(self.reels)]

    def payout(self, symbols):
        return 0


class SMA(SlotMachine):
    def __init__(self):
        super().__init__(4, ["Sun", "Moon"])

    def payout(self, symbols):
        return {1: 2, 4: 100}.get(list(symbols).count("Sun"), 0)


class SMB(SlotMachine):
    def __init__(self):
        super().__init__(3, ["Orange", "Cherry", "Watermelon", "Question Mark"])

    def payout(self, symbols):
        if len(set(symbols)) == 1:
            return 500
        if list(symbols).count("Question Mark") == 1:
            return 10
        return 100 if len(set(symbols)) == 3 else 0


class SMC(SlotMachine):
    def __init__(self):
        super().__init__(4, range(10))

    def payout(self, symbols):
        alike = max(list(symbols).count(digit) for digit in symbols)
        return [0, 0, 10, 100, 1000][alike]


def visit(reserve):
    machines = [SMA(), SMB(), SMC()]
    attempt = 0
    while 0 < reserve < 1000:
        machine = random.choice(machines)
        attempt += 1
        symbols = machine.spin()
        amount = machine.payout(symbols)
        reserve += amount - 1
        if amount:
            shown = ", ".join(map(str, symbols))
            start = f"at #{attempt} {type(machine).__name__} paid {amount}"
            print(f"{start} - Output: ({shown}) - Current player's reserve: {reserve}")
    print(f"Total tokens used: {attempt}")


if __name__ == "__main__":
    visit(int(sys.argv[1]) if len(sys.argv) > 1 else 50)
