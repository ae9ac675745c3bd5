//! The hash search as a solver.

use std::time::Instant;

use super::expedition::Expedition;
use super::flood::Flood;
use super::listing::list;
use super::pace::Pace;
use super::packed::Packing;
use super::trace::Trace;
use crate::error::Result;
use crate::puzzle::Puzzle;
use crate::puzzle::answer::{Answer, Span};
use crate::solvers::solver::{Cost, Counts, Finding, Lines, Question, Solver};
use crate::system::control::Context;

pub(crate) struct Hashed;

impl Solver for Hashed {
    fn estimate(&self, puzzle: &Puzzle, _: &Question, context: &Context) -> Result<Cost> {
        Ok(if puzzle.is_stuck() { Cost::NOTHING } else { Cost { memory: context.memory, ..Cost::default() } })
    }

    fn run(&self, puzzle: &Puzzle, question: &Question, context: &Context) -> Result<Finding> {
        let started = Instant::now();
        let mut finding = Finding::new(Answer::unknown(puzzle.rule()), 0.0);
        context.progress.begin(&format!("{} hashed", puzzle.title()), question.census.filter(|&ply| ply < u32::MAX));
        finding.cut_short = search(puzzle, question, context, &mut finding).err();
        context.progress.end();
        Ok(Finding { seconds: started.elapsed().as_secs_f64(), ..finding })
    }
}

fn search(puzzle: &Puzzle, question: &Question, context: &Context, finding: &mut Finding) -> Result<()> {
    let (packing, rule) = (Packing::new(puzzle), puzzle.rule());
    let report = |flood: &Flood, complete, finding: &mut Finding| {
        let by_ply = flood.counts().iter().copied().filter(|&count| count > 0).collect();
        question.listing.map(|listing| list(puzzle, &packing, flood, listing, context)).transpose()?;
        finding.counts = question.census.map(|_| Counts { by_ply, complete });
        Ok(())
    };
    if !puzzle.allows(puzzle.start()) {
        finding.answer = Answer::by(rule, |_| Span::Impossible);
        return report(&Flood::new(&packing.pack(puzzle.start()), rule, 0), true, finding);
    }

    let mut pace = Pace::new(puzzle, &packing, question.effort, context);
    let mut expedition = Expedition::new(puzzle, &packing);
    let mut explore = || {
        if let Some(last_ply) = question.census {
            expedition.flood_to(last_ply, &mut pace)?;
            report(&expedition.forward, expedition.forward.front() == 0, finding)?;
        }
        expedition.settle(question, &mut pace)
    };
    let explored = explore();
    finding.answer = expedition.answer();
    explored?;

    let Some(plies) = question.plies_of_lines(finding.answer).filter(|_| question.lines != Lines::None) else {
        return Ok(());
    };
    let tail = expedition.tail(plies, context)?;
    let flood = expedition.forward;
    finding.take_lines(Box::new(Trace { packing, rule, plies, flood, tail }), context)
}
