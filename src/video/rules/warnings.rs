//! What is legal in a table of pays, and yet may be a slip.

use super::design::{Design, SpinRules};
use super::drawn::Drawn;
use super::window::Symbol;

impl Design {
    /// A warning for each entry that falls, and for each row of a symbol that is on no reel.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.rules(None).warnings();
        if let Some(free) = &self.free_spins {
            let mut own = self.rules(Some(free)).warnings();
            own.retain(|warning| !warnings.contains(warning));
            warnings.extend(own.iter().map(|it| format!("in free spins, {it}")));
        }
        warnings
    }

    fn is_on_a_reel(&self, symbol: Symbol) -> bool {
        let own = self.free_spins.iter().flat_map(|free| &free.reels);
        let mut strips = self.reels.iter().chain(own.flatten());
        strips.any(|strip| strip.contains(&symbol))
    }
}

impl SpinRules<'_> {
    fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for row in self.pays.chunk_by(|one, other| one.symbol == other.symbol) {
            let (symbol, name) = (row[0].symbol, self.name(row[0].symbol));
            if !self.design.is_on_a_reel(symbol) {
                warnings.push(format!("pays has a row for {name}, which is on no reel"));
            }
            // A wild's 0 is the usual way to say that so many wilds only stand for other symbols.
            let meant = row
                .iter()
                .filter(|it| it.amount > 0 || !self.is_wild(symbol));
            let entries: Vec<_> = meant.map(|it| (it.count, it.amount.into())).collect();
            warnings.extend(falls("pays", name, &entries));
        }
        for scatter in self.scatters {
            let (name, pays) = (
                self.name(scatter.symbol),
                scatter.token_pays(self.design.cost),
            );
            warnings.extend(falls("times_cost", name, &pays));
            warnings.extend(falls("awards", name, &scatter.awards));
        }
        warnings
    }
}

/// A warning for each of a symbol's `entries` that is under the one before. Drawn entries are
/// compared by their means.
fn falls(table: &str, name: &str, entries: &[(usize, Drawn)]) -> Vec<String> {
    let mut means: Vec<_> = entries.iter().map(|it| (it.0, it.1.moment(1))).collect();
    means.sort();
    let mut warnings = Vec::new();
    for ((fewer, before), (count, mean)) in means.iter().zip(means.iter().skip(1)) {
        if mean < before {
            warnings.push(format!(
                "{table} falls for {name}: the entry for {count} is less than that for {fewer}; \
                 it counts as written, so check that it is meant"
            ));
        }
    }
    warnings
}
