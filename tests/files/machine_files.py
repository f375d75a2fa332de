"""Two game files that use every key."""

SLOT = """
cost = 2
seed = 5
reels = [[7, "Bell", 7.0], { 7 = "1/3", Bell = 0.5 }]

[[rules]]
name = "sevens"
pays = 10
pattern = [7, ["7"]]

[[rules]]
pays = 1
pattern = ["*", "Bell"]
count = { 7 = 1 }
alike = [1, 1]
"""

VIDEO = """
format = 1
kind = "video"
name = "Tiny"
cost = 2
rows = 2
reels = [[7, "W", "S", "K"], ["7", "W", "S", "K"], [7, "W", "S", "K"]]

[scoring]
kind = "lines"
direction = "anywhere"
paylines = [[0, 0, 0], [0, 1, 0]]

[pays]
7 = { 2 = 1, 3 = 9 }
K = { 3 = 4 }

[wild]
symbol = "W"
multiplier = 2

[scatter]
symbol = "S"
times_cost = { 2 = 1 }
awards = { 3 = 4 }

[free_spins]
multiplier = 3
retrigger = false
unmultiplied = [[7, 3]]
reels = [[7, "K"], [7, "K"], [7, "K"]]
"""
