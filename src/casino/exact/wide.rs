//! Numbers that are not negative, with a float's precision and a far wider exponent.

use std::ops::{Add, Div, Mul};

/// What elimination needs of a number. There is no subtraction, which is what keeps it accurate.
pub trait Real:
    Copy + From<f64> + PartialOrd + Add<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    const ZERO: Self;
}

impl Real for f64 {
    const ZERO: Self = 0.0;
}

/// 2^250 and 2^500.
const EDGE: f64 = f64::from_bits((1023 + 250) << 52);
const BASE: f64 = EDGE * EDGE;

/// `digits * BASE^power`, with `digits` from `1 / EDGE` up to `EDGE`, or 0 at the lowest power. So
/// each number has one form, and the derived order is right.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Wide {
    power: i64,
    digits: f64,
}

impl Real for Wide {
    const ZERO: Self = Self {
        power: i64::MIN / 4,
        digits: 0.0,
    };
}

impl Wide {
    #[inline]
    fn new(mut digits: f64, mut power: i64) -> Self {
        if digits == 0.0 {
            return Self::ZERO;
        }
        while digits < 1.0 / EDGE {
            (digits, power) = (digits * BASE, power - 1);
        }
        while digits >= EDGE {
            (digits, power) = (digits / BASE, power + 1);
        }
        Self { power, digits }
    }
}

impl From<f64> for Wide {
    #[inline]
    fn from(number: f64) -> Self {
        Self::new(number, 0)
    }
}

impl Add for Wide {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let (high, low) = if self.power >= other.power {
            (self, other)
        } else {
            (other, self)
        };
        match high.power - low.power {
            0 => Self::new(high.digits + low.digits, high.power),
            1 => Self::new(high.digits + low.digits / BASE, high.power),
            _ => high,
        }
    }
}

impl Mul for Wide {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self::new(self.digits * other.digits, self.power + other.power)
    }
}

impl Div for Wide {
    type Output = Self;

    #[inline]
    fn div(self, other: Self) -> Self {
        Self::new(self.digits / other.digits, self.power - other.power)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_holds_far_below_the_range_of_a_float() {
        let tiny = (0..5000).fold(Wide::from(1.0), |so_far, _| so_far * 0.5.into());
        assert!(Wide::ZERO < tiny && tiny < Wide::from(f64::MIN_POSITIVE));
        assert_eq!((tiny + tiny * 2.0.into()) / tiny, 3.0.into());
        assert_eq!(tiny + Wide::ZERO, tiny);
        assert_eq!(tiny + 1.0.into(), 1.0.into());
    }
}
