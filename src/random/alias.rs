//! Draws by weight with one lookup (Walker's alias method, with Vose's construction).
//!
//! The weights are laid out in columns of equal height. Each column has its own index below a cut
//! and one other, its alias, above. A draw picks a column and a height.

use std::hint::select_unpredictable;
use std::ops::Sub;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::Stream;

/// Each column's cut, with its own index and its alias. The mean of the `weights` is `height`.
pub fn alias_columns<W>(mut weights: Vec<W>, height: &W) -> Vec<(W, [usize; 2])>
where
    W: Clone + Default + PartialOrd + Sub<Output = W>,
{
    let (mut short, mut tall): (Vec<_>, Vec<_>) =
        (0..weights.len()).partition(|&at| weights[at] < *height);
    let mut columns = Vec::with_capacity(weights.len());
    while let Some(&alias) = tall.last()
        && let Some(own) = short.pop()
    {
        let cut = std::mem::take(&mut weights[own]);
        weights[alias] = std::mem::take(&mut weights[alias]) - (height.clone() - cut.clone());
        columns.push((cut, [own, alias]));
        if weights[alias] < *height {
            short.extend(tall.pop());
        }
    }
    // The rest fill a column each, but for the rounding of floats.
    let full = short.into_iter().chain(tall);
    columns.extend(full.map(|own| (W::default(), [own; 2])));
    columns
}

/// An exact table for whole weights. Of 32 random bits, the low ones pick a column and the rest a
/// height. Where that is just at the cut, a further draw settles it.
pub struct AliasTable {
    /// The low bits: there is a column for each value of them.
    mask: u32,
    /// For each column, its cut in the high bits and its alias in the low.
    columns: Vec<u32>,
    /// What rounding took from each cut, out of `height`.
    remainders: Vec<BigUint>,
    height: BigUint,
}

impl AliasTable {
    pub fn new(weights: Vec<BigUint>) -> Self {
        let height = weights.iter().sum::<BigUint>().max(1u8.into());
        let count = weights.len().next_power_of_two();
        let bits = count.ilog2();
        let mut scaled: Vec<_> = weights.into_iter().map(|it| it << bits).collect();
        scaled.resize(count, BigUint::ZERO);
        let (mut columns, mut remainders) = (vec![0; count], vec![BigUint::ZERO; count]);
        for (cut, [own, alias]) in alias_columns(scaled, &height) {
            let (cut, remainder) = (cut << (32 - bits)).div_rem(&height);
            columns[own] = cut.to_u32().unwrap_or(0) << bits | alias as u32;
            remainders[own] = remainder;
        }
        Self {
            mask: count as u32 - 1,
            columns,
            remainders,
            height,
        }
    }

    /// The index that these random `bits` pick.
    #[inline]
    pub fn pick(&self, bits: u32, stream: &mut Stream) -> u32 {
        let own = bits & self.mask;
        let column = self.columns[own as usize];
        let mut is_below = bits < column;
        if bits ^ column <= self.mask {
            is_below = self.is_below_at_cut(own, stream);
        }
        select_unpredictable(is_below, own, column & self.mask)
    }

    /// Apart, so that the big numbers take no registers from the loops around `pick`.
    #[cold]
    #[inline(never)]
    fn is_below_at_cut(&self, column: u32, stream: &mut Stream) -> bool {
        stream.below_big(&self.height) < self.remainders[column as usize]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::random::seeded(256))]

        #[test]
        fn an_alias_table_gives_each_index_exactly_its_share(
            weights in prop::collection::vec(prop_oneof![1..4u64, 1..u64::MAX], 2..40),
        ) {
            let table = AliasTable::new(weights.iter().map(|&weight| weight.into()).collect());
            let bits = table.mask.count_ones();
            let mut shares = vec![BigUint::ZERO; table.columns.len()];
            for (own, column) in table.columns.iter().enumerate() {
                let below = &table.height * (column >> bits) + &table.remainders[own];
                shares[(column & table.mask) as usize] += (&table.height << (32 - bits)) - &below;
                shares[own] += below;
            }
            for (share, weight) in shares.into_iter().zip(weights) {
                prop_assert_eq!(share, BigUint::from(weight) << 32);
            }
        }
    }
}
