"""The textbook parts of a confidence interval."""

import math
from numbers import Real


def normal_quantile(confidence: float) -> float:
    """How many standard deviations either side of a normal mean hold that share."""
    from statistics import NormalDist

    if not isinstance(confidence, Real):
        raise TypeError(f"confidence must be a number such as 0.95, not {confidence!r}")
    if not 0 < confidence < 1:
        raise ValueError(f"confidence must lie between 0 and 1, like 0.95, not {confidence!r}")
    return -NormalDist().inv_cdf((1 - confidence) / 2)


def student_quantile(confidence: float, freedom: int) -> float:
    """The same for a deviation that is estimated with so many degrees of `freedom`, by Fisher's
    series. It is right to four digits from 19 on."""
    z = normal_quantile(confidence)
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
    )
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))


def wilson(share: float, n: int, z: float) -> tuple[float, float]:
    """Wilson's score interval for a chance, from its `share` of `n` trials."""
    pull = z * z / n
    upper = share + pull / 2 + math.sqrt(pull * (share * (1 - share) + pull / 4))
    # The lower end is found from the product of the two, which subtracts nothing.
    low = share**2 / upper if share else 0.0
    return low, 1.0 if share == 1 else min(1.0, upper / (1 + pull))
