COLOURS = 0


def draw():
    raise NotImplementedError


def share(part, whole):
    raise NotImplementedError
