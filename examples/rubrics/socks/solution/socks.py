import random

drawer = ["red"] * int(input("Red socks? ")) + ["blue"] * int(input("Blue socks? "))
trials = int(input("Trials? "))
matches = 0
for _ in range(trials):
    first, second = random.sample(drawer, 2)
    matches += first == second
print(matches / trials)
