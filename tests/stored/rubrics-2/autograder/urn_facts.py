"""What the tests of the urn share."""

COLOURS = 3
SHARES = [(1, 4), (2, 3)]
