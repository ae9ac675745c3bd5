//! Holds a census to itself, to another, and to a table's facts.

use num_bigint::BigUint;

use super::{Census, Origin};
use crate::error::{Error, Result};
use crate::puzzle::answer::Bounds;
use crate::table::{Count, Row};

impl Census {
    pub(super) fn contradiction(&self, cause: &str) -> Error {
        Error::Contradiction(format!("{}: {cause}", self.subject))
    }

    /// The least that is reached up to the last ply: each ply reaches something.
    fn least_total(&self) -> BigUint {
        let exact = self.counts.values().filter_map(Count::exact);
        exact.clone().sum::<BigUint>() + (self.last_ply as usize + 1).saturating_sub(exact.count())
    }

    /// Fails if no search could have given it.
    pub(super) fn check(&self) -> Result<()> {
        let fail = |cause: String| Err(self.contradiction(&cause));
        for (&ply, count) in self.counts.iter().filter_map(|(ply, count)| Some((ply, count.exact()?))) {
            match ply {
                0 if *count != 1_u32.into() => {
                    return fail(format!("the count at ply 0 is {count}, but the start is one"));
                }
                _ if *count == BigUint::ZERO => return fail(format!("ply {ply} is listed, but reaches nothing")),
                _ if ply > self.last_ply => {
                    return fail(format!("ply {ply} has a count, but max_ply is {}", self.last_ply));
                }
                _ => {}
            }
        }
        if let Some(goal) = self.goal.ply.filter(|&goal| self.has_ended && goal > self.last_ply) {
            return fail(format!("goal_ply is {goal}, but max_ply is {}", self.last_ply));
        }
        let (least, stated) = (self.least_total(), self.stated_total.as_ref().and_then(Count::exact));
        let is_sum = self.last_ply == 0 || self.exact_counts().count() > self.last_ply as usize;
        if let Some(stated) = stated.filter(|&stated| *stated < least || (is_sum && *stated != least)) {
            let at_least = if is_sum { "" } else { "at least " };
            return fail(format!("reachable is {stated}, but the plies add up to {at_least}{least}"));
        }
        let total = stated.unwrap_or(&least);
        match self.subject.configs.as_ref().and_then(Count::exact) {
            Some(configs) if total > configs => {
                fail(format!("{total} configurations are reached, but there are only {configs}"))
            }
            _ => Ok(()),
        }
    }

    /// All that two censuses of one subject say: the longer, with whatever it lacks taken from the other.
    pub(crate) fn merged_with(&self, newer: &Self) -> Result<Self> {
        let subject = self.subject.merged_with(&newer.subject)?;
        let fail = |cause: String| Err(self.contradiction(&cause));
        let mut counts = self.counts.clone();
        for (&ply, new) in &newer.counts {
            match counts.get(&ply) {
                Some(old) if old.contradicts(new) => {
                    return fail(format!("the count {new} at ply {ply} contradicts the earlier {old}"));
                }
                Some(_) if new.inexactness.is_some() => {}
                _ => drop(counts.insert(ply, new.clone())),
            }
        }
        let (shorter, longer) = if self.last_ply <= newer.last_ply { (self, newer) } else { (newer, self) };
        let (ply, further) = (shorter.last_ply, longer.last_ply - shorter.last_ply);
        if shorter.has_ended && further > 0 {
            return fail(format!("one census ends at ply {ply}, but the other reaches ply {}", longer.last_ply));
        }
        match (shorter.total_up_to(ply), longer.total_up_to(ply), longer.total_up_to(longer.last_ply)) {
            (Some(one), Some(other), _) if one != other => {
                return fail(format!("one census reaches {one} configurations by ply {ply}, but the other {other}"));
            }
            (Some(one), _, Some(all)) if &one + further > all => {
                return fail(format!(
                    "one census reaches {one} configurations by ply {ply}, but a longer one only {all}"
                ));
            }
            _ => {}
        }
        let stated = shorter.stated_total.as_ref().zip(longer.stated_total.as_ref()).filter(|_| further == 0);
        if let Some((one, other)) = stated.filter(|(one, other)| one.contradicts(other)) {
            return fail(format!("one census reaches {one} configurations by ply {ply}, but the other {other}"));
        }
        let totals = longer.stated_total.iter().chain(shorter.stated_total.iter().filter(|_| further == 0));
        let mut merged = Self {
            subject,
            goal: self.goal_with(newer)?,
            counts,
            last_ply: longer.last_ply,
            stated_total: totals.min_by_key(|total| total.inexactness.is_some()).cloned(),
            has_ended: self.has_ended || newer.has_ended,
            ..self.clone()
        };
        merged.take_notes(newer);
        merged.take_credit(self, newer);
        merged.check().map(|()| merged)
    }

    pub(super) fn take_notes(&mut self, other: &Self) {
        other.notes.iter().for_each(|(&ply, notes)| self.notes.entry(ply).or_default().join(notes));
    }

    /// Whether this says all that `other` does of the same board and rule, and goes no further. Only then can one of
    /// unknown origin join it: two puzzles may well start alike.
    pub(crate) fn repeats(&self, other: &Self) -> bool {
        let agrees = |theirs: Option<&Count>, ours: Option<&Count>| {
            theirs.is_none_or(|theirs| ours.is_some_and(|ours| theirs.stems_from(ours)))
        };
        let total = || self.total_up_to(self.last_ply).map(Count::from).or(self.stated_total.clone());
        (self.subject.board, self.subject.rule, self.last_ply)
            == (other.subject.board, other.subject.rule, other.last_ply)
            && (self.has_ended || self.subject.origin == Origin::Unknown)
            && other.counts.iter().all(|(ply, count)| agrees(Some(count), self.counts.get(ply)))
            && agrees(other.stated_total.as_ref(), total().as_ref())
            && agrees(other.subject.configs.as_ref(), self.subject.configs.as_ref())
    }

    /// Fails if it is at odds with the row of its swap.
    pub(crate) fn check_against(&self, row @ Row { facts, .. }: &Row) -> Result<()> {
        row.merged_with(Row::of_facts(row.subject.clone(), self.facts()))?;
        let fail = |cause: String| Err(self.contradiction(&cause));
        let plies = row.answer.plies();
        if let Some(goal) = self.goal.ply.filter(|&goal| plies.intersect(Bounds::exactly(goal)).is_none()) {
            return fail(format!("goal_ply is {goal}, but the fewest plies are {plies}"));
        }
        let reached = self.total_up_to(self.last_ply).unwrap_or_else(|| self.least_total());
        if let Some(reachable) = facts.reachable.as_ref().filter(|&reachable| *reachable < reached) {
            return fail(format!("reachable is {reachable}, but the census reaches {reached}"));
        }
        let Some(last_ply) = facts.max_ply else { return Ok(()) };
        let stated = Self {
            counts: facts.antipodes.iter().map(|count| (last_ply, count.clone().into())).collect(),
            last_ply,
            stated_total: facts.reachable.clone().map(Count::from),
            has_ended: true,
            ..Self::blank(self.subject.clone())
        };
        self.merged_with(&stated).map(drop)
    }
}
