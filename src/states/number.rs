//! The two kinds of number in which a chain is solved: floats and exact fractions.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};

/// A number as a caller gives or gets it. It stays exact until it meets a float.
#[derive(Debug, Clone)]
pub enum Number {
    /// A chance of so many ways out of so many, not in lowest terms. It needs no big integers.
    Ways(u64, u64),
    Fraction(BigRational),
    Float(f64),
}

impl Number {
    /// The nearest float, which is 0 only if the number is.
    pub fn float(&self) -> f64 {
        match self {
            Self::Ways(ways, out_of) => *ways as f64 / *out_of as f64,
            Self::Fraction(fraction) if fraction.is_zero() => 0.0,
            Self::Fraction(fraction) => fraction.to_f64().unwrap_or(f64::NAN).nonzero(),
            Self::Float(float) => *float,
        }
    }

    pub fn exact(&self) -> Option<BigRational> {
        match *self {
            Self::Ways(ways, out_of) => Some(BigRational::new(ways.into(), out_of.into())),
            Self::Fraction(ref fraction) => Some(fraction.clone()),
            Self::Float(_) => None,
        }
    }

    fn exact_pair(&self, other: &Self) -> Option<(BigRational, BigRational)> {
        match (self, other) {
            (Self::Float(_), _) | (_, Self::Float(_)) => None,
            _ => self.exact().zip(other.exact()),
        }
    }

    pub fn times(&self, other: &Self) -> Self {
        if let (Self::Ways(a, b), Self::Ways(c, d)) = (self, other)
            && let (Some(ways), Some(out_of)) = (a.checked_mul(*c), b.checked_mul(*d))
        {
            return Self::Ways(ways, out_of);
        }
        match self.exact_pair(other) {
            Some((one, other)) => Self::Fraction(one.times(&other)),
            None => Self::Float(self.float() * other.float()),
        }
    }

    /// The sum of two chances.
    pub fn plus(&self, other: &Self) -> Self {
        if let (Self::Ways(a, b), Self::Ways(c, d)) = (self, other)
            && let Some(out_of) = (b / b.gcd(d)).checked_mul(*d)
            && let Some(ways) = (a * (out_of / b)).checked_add(c * (out_of / d))
        {
            return Self::Ways(ways, out_of);
        }
        match self.exact_pair(other) {
            Some((one, other)) => Self::Fraction(one + other),
            None => Self::Float(self.float() + other.float()),
        }
    }
}

/// The arithmetic of an elimination. It needs no subtraction.
pub trait Scalar: Clone + Zero + One {
    fn increase(&mut self, other: &Self);

    fn times(&self, other: &Self) -> Self;

    /// The quotient by a positive number.
    fn over(&self, other: &Self) -> Self;

    /// For a result that is not 0 in truth: keeps it from rounding to 0, so what is possible stays so.
    fn nonzero(self) -> Self;

    /// The steps of a product and a sum that give this number, beyond those that floats take.
    fn steps(&self) -> u64;

    fn number(&self) -> Number;
}

impl Scalar for f64 {
    #[inline]
    fn increase(&mut self, other: &Self) {
        *self += other;
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        self * other
    }

    #[inline]
    fn over(&self, other: &Self) -> Self {
        self / other
    }

    #[inline]
    fn nonzero(self) -> Self {
        if self.abs() < f64::MIN_POSITIVE {
            f64::MIN_POSITIVE.copysign(self)
        } else {
            self
        }
    }

    #[inline]
    fn steps(&self) -> u64 {
        0
    }

    fn number(&self) -> Number {
        Number::Float(*self)
    }
}

/// The fewest steps that a product and a sum of fractions take.
pub const FRACTION_STEPS: u64 = 500;

/// The greatest common divisor. One division does most of the work if either number is small.
fn gcd(one: &BigInt, other: &BigInt) -> BigInt {
    let (one, other) = (one.magnitude(), other.magnitude());
    let (small, large) = (one.min(other), one.max(other));
    match small.to_u128() {
        Some(0) => large.clone().into(),
        Some(small) => small.gcd(&(large % small).to_u128().unwrap_or(0)).into(),
        None => small.gcd(&(large % small)).into(),
    }
}

/// Common factors are cancelled before multiplying (Knuth, TAOCP 4.5.1). `BigRational`'s own
/// operators reduce the whole result as well, which takes several times as long.
impl Scalar for BigRational {
    fn increase(&mut self, other: &Self) {
        let shared = gcd(self.denom(), other.denom());
        let own = self.denom() / &shared;
        let sum = self.numer() * (other.denom() / &shared) + other.numer() * &own;
        let common = gcd(&sum, &shared);
        *self = Self::new_raw(sum / &common, own * (other.denom() / &common));
    }

    fn times(&self, other: &Self) -> Self {
        let first = gcd(self.numer(), other.denom());
        let second = gcd(other.numer(), self.denom());
        Self::new_raw(
            (self.numer() / &first) * (other.numer() / &second),
            (self.denom() / &second) * (other.denom() / &first),
        )
    }

    fn over(&self, other: &Self) -> Self {
        self.times(&other.recip())
    }

    fn nonzero(self) -> Self {
        self
    }

    fn steps(&self) -> u64 {
        let bits = self.numer().bits().max(self.denom().bits());
        FRACTION_STEPS + 15 * bits + bits * bits / 100
    }

    fn number(&self) -> Number {
        Number::Fraction(self.clone())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn fraction() -> impl Strategy<Value = BigRational> {
        (-30..30, 1..30, 0..70u32).prop_map(|(above, below, power)| {
            BigRational::new_raw(
                BigInt::from(above).pow(power | 1),
                BigInt::from(below).pow(power),
            )
            .reduced()
        })
    }

    proptest! {
        #![proptest_config(crate::random::seeded(256))]

        #[test]
        fn fractions_come_out_in_lowest_terms(one in fraction(), other in fraction()) {
            for other in [other, -one.clone()] {
                let mut sum = one.clone();
                sum.increase(&other);
                prop_assert_eq!(sum.into_raw(), (&one + &other).into_raw());
                prop_assert_eq!(one.times(&other).into_raw(), (&one * &other).into_raw());
            }
        }
    }
}
