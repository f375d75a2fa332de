//! The chances of a spinner's different results, which are numbered from 0.

use crate::error::{Result, require};

#[derive(Debug, Clone)]
pub enum Wheel {
    /// So many results, each as likely as the others.
    Even(u64),
    /// Each result's weight. They are above 0, and not all equal.
    Weighted(Vec<u64>),
}

impl Wheel {
    pub fn of_weights(weights: Vec<u64>) -> Result<Self> {
        let total = weights
            .iter()
            .try_fold(0u64, |sum, &weight| sum.checked_add(weight));
        require!(
            total.is_some_and(|total| total > 0) && !weights.contains(&0),
            "the spinner's weights are damaged"
        );
        Ok(match weights.iter().all(|&weight| weight == weights[0]) {
            true => Self::Even(weights.len() as u64),
            false => Self::Weighted(weights),
        })
    }

    pub fn results(&self) -> u64 {
        match self {
            Self::Even(results) => *results,
            Self::Weighted(weights) => weights.len() as u64,
        }
    }

    /// The sum of the weights.
    pub fn total(&self) -> u64 {
        match self {
            Self::Even(results) => *results,
            Self::Weighted(weights) => weights.iter().sum(),
        }
    }

    /// The weight of a result. One past the last stands for a result that never comes up.
    pub fn weight(&self, result: u64) -> u64 {
        match self {
            Self::Even(results) => u64::from(result < *results),
            Self::Weighted(weights) => weights.get(result as usize).copied().unwrap_or(0),
        }
    }

    /// Each different weight, with how many results have it.
    pub fn classes(&self) -> Vec<(u64, u64)> {
        match self {
            Self::Even(results) => vec![(1, *results)],
            Self::Weighted(weights) => {
                let mut sorted = weights.clone();
                sorted.sort_unstable();
                let alike = sorted.chunk_by(u64::eq);
                alike.map(|alike| (alike[0], alike.len() as u64)).collect()
            }
        }
    }
}
