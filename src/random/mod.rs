//! Seeds, ChaCha12 streams, and the samplers that draw from them without bias.
//!
//! | To draw | Use |
//! |---|---|
//! | one number below a bound | [`Stream::below`] |
//! | several such numbers from one word | [`MixedRadix`] |
//! | by weight, in play | [`CumulativeWeights`] |
//! | by weight, many times over | [`AliasTable`] |

mod alias;
mod cumulative;
mod digits;
mod seed;
mod stream;

pub use alias::{AliasTable, alias_columns};
pub use cumulative::CumulativeWeights;
pub use digits::{Digits, MixedRadix};
pub use seed::Seed;
pub use stream::Stream;

/// Settings for a property test that tries the same `cases` every time.
#[cfg(test)]
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
