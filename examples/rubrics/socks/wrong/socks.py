from random import randrange

red, blue, trials = (int(input(f"How many {what}? ")) for what in ("red", "blue", "trials"))
matches = 0
for _ in range(trials):
    first_is_red = randrange(red + blue) < red
    second_is_red = randrange(red + blue) < red  # the first sock was put back
    matches += first_is_red == second_is_red
print(f"In {trials:,} trials, the share that matched was {matches / trials:.2f}.")
