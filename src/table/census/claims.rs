//! What a census claims.

use super::Census;
use crate::puzzle::answer::Bounds;
use crate::search::WHOLE;
use crate::table::{Count, Knowledge, NumberClaim, Quantity, Schema, Statement};

impl Census {
    pub(in crate::table) fn count_at(&self, ply: u32) -> Option<&Count> {
        self.counts.get(&ply)
    }

    pub(in crate::table) fn max_ply(&self) -> Bounds {
        if self.has_ended { Bounds::exactly(self.last_ply) } else { Bounds::at_least(self.last_ply) }
    }

    pub(in crate::table) fn into_statement(self, schema: Schema) -> Statement {
        let (is_summary, last_ply) = (schema == Schema::Summary, self.last_ply);
        let total = if self.has_ended { Quantity::Reachable } else { Quantity::TotalAt(last_ply) };
        let counts = self
            .counts
            .iter()
            .map(|(&ply, count)| (if is_summary { Quantity::Antipodes } else { Quantity::CountAt(ply) }, count));
        let configs = self.subject.configs.iter().filter(|_| is_summary).map(|configs| (Quantity::Configs, configs));
        let counts = configs.chain(self.stated_total.iter().map(|count| (total, count))).chain(counts);
        // Without a fingerprint, an empty `goal_ply` may be one that is not known.
        let beyond = self.goal.fingerprint.map(|_| Bounds::at_least(last_ply + 1));
        let goal = self.goal.ply.map(Bounds::exactly).or(beyond).map(|plies| (self.goal.fingerprint, plies));
        let claims = counts
            .map(|(quantity, count)| NumberClaim::count(quantity, count.clone()))
            .chain((is_summary || self.has_ended).then(|| NumberClaim::plies(Quantity::MaxPly, self.max_ply())))
            .chain(goal.map(|(goal, plies)| NumberClaim::plies(Quantity::GoalPly(goal), plies)))
            .collect();

        let (subject, census_depth) = (self.subject.clone(), if self.has_ended { WHOLE } else { last_ply });
        let Self { counts, stated_total, has_ended, .. } = self;
        let mut bare = Self { counts, last_ply, stated_total, has_ended, ..Self::blank(subject.clone()) };
        // Two censuses of one puzzle file may have different goals.
        let is_swap = subject.as_swap().is_some();
        bare.goal.ply = self.goal.ply.filter(|_| is_swap);
        let goals = goal.filter(|(fingerprint, _)| !is_swap && fingerprint.is_some()).into_iter().collect();
        let knowledge = Knowledge { census: Some(bare.into()), goals, ..Knowledge::default() };
        Statement { subject, line: None, claims, knowledge, census_depth }
    }
}
