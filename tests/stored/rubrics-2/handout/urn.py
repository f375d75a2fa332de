COLOURS = 0


def draw():
    raise NotImplementedError


def share(part, whole):
    raise NotImplementedError

# Starter file ca70ad83. The grader skips it until you change it.
