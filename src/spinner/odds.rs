//! The exact odds of the longest run.
//!
//! Each spin after the first is a trial that repeats the result before it with chance `p`, and the
//! longest run is over `k` if some `k` trials in a row all repeat. The chance of each length is the
//! difference of two such tails. Both tails are found without taking one from 1, and the smaller
//! pair is subtracted, so a tiny chance keeps its digits on either side of the peak.

/// Up to this many trials are followed one by one. From here on a single root gives every digit.
const FEW_TRIALS: u64 = 2000;

/// The chances that the longest run is at most, and over, some length.
#[derive(Clone, Copy)]
struct Tails {
    within: f64,
    over: f64,
}

/// Each length of the longest run in `spins` spins with its chance, in rising order, and the mean
/// length. Chances too small for a float are left out. Both arguments are at least 1.
pub fn longest_runs(sectors: u64, spins: u64) -> (Vec<(u64, f64)>, f64) {
    if sectors == 1 {
        return (vec![(spins, 1.0)], spins as f64);
    }
    let (mut chances, mut mean) = (Vec::new(), 0.0);
    let mut shorter = Tails {
        within: 0.0,
        over: 1.0,
    };
    for length in 1.. {
        let tails = tails(1.0 / sectors as f64, spins - 1, length);
        let chance = if tails.within <= 0.5 {
            tails.within - shorter.within
        } else {
            shorter.over - tails.over
        };
        if chance >= f64::MIN_POSITIVE {
            chances.push((length, chance));
        }
        mean += shorter.over;
        if tails.over < f64::MIN_POSITIVE {
            break;
        }
        shorter = tails;
    }
    (chances, mean)
}

fn tails(p: f64, trials: u64, k: u64) -> Tails {
    // The mean number of runs over `k`. The power is taken in halves lest it underflow too early.
    let starts = (trials.checked_sub(k)).map_or(0.0, |later| 1.0 + later as f64 * (1.0 - p));
    let expected = starts * p.powi(k as i32 / 2) * p.powi((k as i32 + 1) / 2);
    if expected < 1e-17 {
        // Two such runs are too rare to count, so their mean number is the chance of one.
        Tails {
            within: 1.0,
            over: expected,
        }
    } else if trials <= FEW_TRIALS {
        trial_by_trial(p, trials as usize, k as usize)
    } else {
        let log_within = log_within(p, trials as f64, k as i32);
        Tails {
            within: log_within.exp(),
            over: -log_within.exp_m1(),
        }
    }
}

/// The first `k` repeats in a row end at a trial if a change comes just before them, and there were
/// none before that. Rounding errors fade at least as fast as `within` does, so they do not pile up.
fn trial_by_trial(p: f64, trials: usize, k: usize) -> Tails {
    let all_repeat = p.powi(k as i32);
    let mut within = vec![1.0; trials + 1];
    let mut over = all_repeat;
    within[k] -= over;
    for trial in k + 1..=trials {
        let first_here = within[trial - k - 1] * (1.0 - p) * all_repeat;
        within[trial] = within[trial - 1] - first_here;
        over += first_here;
    }
    let within = within[trials];
    Tails { within, over }
}

/// The logarithm of `within`, from the pole of its generating function that is nearest to 0:
/// `within = (1 - p x) / ((k + 1 - k x) q x^(trials + 1))`, where `x = 1 + q p^k x^(k + 1)`.
/// The other poles' terms fall off like `p^trials`. All is done in `d = x - 1`, which may be tiny.
fn log_within(p: f64, trials: f64, k: i32) -> f64 {
    if k == 1 {
        return trials * (-p).ln_1p();
    }
    let q = 1.0 - p;
    // The slowest case, two sectors and k = 2, gains a digit in five rounds.
    let d = (0..100).fold(0.0, |d: f64, _| q * p.powi(k) * (1.0 + d).powi(k + 1));
    (-p * d / q).ln_1p() - (-f64::from(k) * d).ln_1p() - (trials + 1.0) * d.ln_1p()
}
