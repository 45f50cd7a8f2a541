//! Chooses the lines of most worth for their bytes, given that every gap costs bytes too.
//!
//! For a given price of a byte, one pass finds the choice with the best worth less cost. The price
//! is lowered until the budget is spent. Short gaps get bridged because that is cheaper.

use bounded_base::Sort;

/// A gap also breaks the reading, so it counts as costing this many times its bytes.
const GAP_WEIGHT: f32 = 2.0;
/// Parting tied lines counts as costing this many gaps.
const TIE_GAPS: f32 = 3.0;
const PRICE_STEPS: usize = 14;
/// At this price of a gap, every line of any worth pays for itself.
const LOWEST_GAP_PRICE: f32 = 3e-6;

pub(super) struct Candidate {
    pub(super) worth: f32,
    pub(super) cost: usize,
    /// Whether it directly follows the candidate before it, or is the stream's first line.
    pub(super) adjacent: bool,
    pub(super) tied: bool,
    pub(super) required: bool,
}

/// The last candidate is the stream's last line, and is required.
pub(super) struct Chooser<'a> {
    pub(super) candidates: &'a [Candidate],
    pub(super) gap_cost: usize,
}

impl Chooser<'_> {
    /// Which candidates to show. The required ones are, even if they cost more than `room`.
    pub(super) fn choose(&self, room: usize) -> Vec<bool> {
        let lowest = LOWEST_GAP_PRICE / self.gap_cost.max(1) as f32;
        let all_of_worth = self.best_at(lowest);
        if self.cost(&all_of_worth) <= room {
            return all_of_worth;
        }
        let mut chosen: Vec<bool> = self.candidates.iter().map(|line| line.required).collect();
        let (mut too_low, mut enough) = (lowest, 1.0);
        for _ in 0..PRICE_STEPS {
            let price = (too_low * enough).sqrt();
            let choice = self.best_at(price);
            if self.cost(&choice) <= room {
                (enough, chosen) = (price, choice);
            } else {
                too_low = price;
            }
        }
        self.fill(&mut chosen, room);
        chosen
    }

    /// The share of the candidates' worth that a choice has.
    pub(super) fn share(&self, chosen: &[bool]) -> f32 {
        let worths = self.candidates.iter().map(|line| line.worth);
        let shown: f32 = worths.clone().zip(chosen).filter(|pair| *pair.1).map(|pair| pair.0).sum();
        shown / worths.sum::<f32>().max(f32::MIN_POSITIVE)
    }

    fn cost(&self, chosen: &[bool]) -> usize {
        (0..chosen.len())
            .filter(|&at| chosen[at])
            .map(|at| {
                self.candidates[at].cost + self.gap_cost * usize::from(!self.joins(chosen, at))
            })
            .sum()
    }

    /// Whether no gap would come before this candidate.
    fn joins(&self, chosen: &[bool], at: usize) -> bool {
        self.candidates[at].adjacent && (at == 0 || chosen[at - 1])
    }

    fn best_at(&self, price: f32) -> Vec<bool> {
        let gap = price * self.gap_cost as f32 * GAP_WEIGHT;
        // How much better the best choice so far is with the latest line than without it.
        let mut lead = 0.0f32;
        // For each line, omitted and shown: whether the line before it is then best shown.
        let mut trail = Vec::with_capacity(self.candidates.len());
        for (at, line) in self.candidates.iter().enumerate() {
            let tie = if line.tied { gap * TIE_GAPS } else { 0.0 };
            let after_shown = if line.adjacent { lead } else { lead - gap };
            let after_omitted = if at == 0 && line.adjacent { 0.0 } else { -gap - tie };
            trail.push([lead - tie > 0.0, after_shown > after_omitted]);
            let shown = after_shown.max(after_omitted) + line.worth - price * line.cost as f32;
            // Any lead above what a cut can cost settles the matter.
            let decisive = 2.0 * gap * (1.0 + TIE_GAPS);
            lead = if line.required { decisive } else { shown - (lead - tie).max(0.0) };
        }
        let mut chosen = vec![false; trail.len()];
        let mut shown = true;
        for (at, step) in trail.iter().enumerate().rev() {
            chosen[at] = shown;
            shown = step[usize::from(shown)];
        }
        chosen
    }

    /// Spends what is left, which is much when the next best run of lines was too long.
    fn fill(&self, chosen: &mut [bool], room: usize) {
        let mut left = room.saturating_sub(self.cost(chosen));
        let density = |at: usize| {
            self.candidates[at].worth / (self.candidates[at].cost + self.gap_cost) as f32
        };
        let mut order: Vec<usize> =
            (0..chosen.len()).filter(|&at| !chosen[at] && density(at) > 0.0).collect();
        order.order_by(|&a, &b| density(b).total_cmp(&density(a)));
        for seed in order {
            // A line alone, without its details, is only worth adding to a thin report.
            let alone = !self.joins(chosen, seed) && !self.is_joined(chosen, seed);
            if alone && left < room / 4 {
                continue;
            }
            let details = (seed + 1..chosen.len()).take_while(|&at| self.candidates[at].tied);
            for at in std::iter::once(seed).chain(details) {
                let joints =
                    usize::from(self.joins(chosen, at)) + usize::from(self.is_joined(chosen, at));
                let added = self.candidates[at].cost + self.gap_cost;
                match (left + joints * self.gap_cost).checked_sub(added) {
                    Some(rest) if !chosen[at] => (chosen[at], left) = (true, rest),
                    _ => break,
                }
            }
        }
    }

    /// Whether no gap would come after this candidate.
    fn is_joined(&self, chosen: &[bool], at: usize) -> bool {
        chosen.get(at + 1) == Some(&true) && self.candidates[at + 1].adjacent
    }
}
