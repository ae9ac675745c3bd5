//! The hash search as a solver.

use std::time::Instant;

use super::bidirectional::Bidirectional;
use super::codec::StateCodec;
use super::hash_bfs::HashBfs;
use super::layers::HashLayers;
use super::limiter::Limiter;
use super::listing::list;
use crate::error::Result;
use crate::puzzle::Puzzle;
use crate::puzzle::answer::{Answer, Bounds};
use crate::search::solver::{Cost, Counts, Finding, Lines, Question, Solver};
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
    let (codec, rule) = (StateCodec::new(puzzle), puzzle.rule());
    let report = |hash_bfs: &HashBfs, complete, finding: &mut Finding| {
        let by_ply = hash_bfs.counts().iter().copied().filter(|&count| count > 0).collect();
        question.listing.map(|listing| list(puzzle, &codec, hash_bfs, listing, context)).transpose()?;
        finding.counts = question.census.map(|_| Counts { by_ply, complete });
        Ok(())
    };
    if !puzzle.allows(puzzle.start()) {
        finding.answer = Answer::by(rule, |_| Bounds::Impossible);
        return report(&HashBfs::new(&codec.pack(puzzle.start()), rule, 0), true, finding);
    }

    let mut limiter = Limiter::new(puzzle, &codec, question.effort, context);
    let mut bidirectional = Bidirectional::new(puzzle, &codec);
    let mut explore = || {
        if let Some(last_ply) = question.census {
            bidirectional.search_to(last_ply, &mut limiter)?;
            report(&bidirectional.forward, bidirectional.forward.frontier() == 0, finding)?;
        }
        bidirectional.settle(question, &mut limiter)
    };
    let explored = explore();
    finding.answer = bidirectional.answer();
    explored?;

    let Some(plies) = question.plies_of_lines(finding.answer).filter(|_| question.lines != Lines::None) else {
        return Ok(());
    };
    let tail = bidirectional.tail(plies, context)?;
    let hash_bfs = bidirectional.forward;
    finding.take_lines(Box::new(HashLayers { codec, rule, plies, hash_bfs, tail }), context)
}
