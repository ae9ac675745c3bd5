//! One hash search: a search from the start, and for each length that is wanted, one from the goal to meet it.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::codec::{StateCodec, Way};
use super::hash_bfs::{HashBfs, Limiter};
use crate::error::{Error, Result};
use crate::puzzle::answer::{Answer, Bounds, Length};
use crate::puzzle::{Move, Puzzle, Rule};
use crate::search::Method;
use crate::search::Request;
use crate::search::lines::Layers;
use crate::system::control::Context;

/// The search for the even lines, the odd ones, or under the free rule all.
struct BackwardSearch {
    length: Length,
    span: Bounds,
    /// From the goal, backwards. A goal with open squares has none: the search from the start goes all the way.
    back: Option<HashBfs>,
    /// Where the shortest lines pass from one search to the other, and at which ply.
    middle: (u32, Keys),
}

pub(super) struct Bidirectional<'a> {
    puzzle: &'a Puzzle,
    codec: &'a StateCodec,
    pub(super) forward: HashBfs,
    meetings: Vec<BackwardSearch>,
    /// The goal, and the bits of a key that it is about.
    goal: (Vec<u64>, Vec<u64>),
}

impl BackwardSearch {
    fn back_ply(&self) -> u32 {
        self.back.as_ref().map_or(0, HashBfs::ply)
    }
}

impl<'a> Bidirectional<'a> {
    /// The start must keep the `safe` rule.
    pub(super) fn new(puzzle: &'a Puzzle, codec: &'a StateCodec) -> Self {
        let (rule, goal) = (puzzle.rule(), puzzle.goal());
        let key = codec.pack(goal.named());
        let meeting = |&length: &Length| {
            let is_barred = puzzle.rules_out(length) || goal.position().is_some_and(|goal| !puzzle.allows(goal));
            // Backwards, black moves first where black moved last.
            let back = goal.position().map(|_| HashBfs::new(&key, rule, u32::from(length == Length::W), Way::Back));
            let span = if is_barred { Bounds::Impossible } else { Bounds::UNKNOWN };
            BackwardSearch { length, span, back, middle: Default::default() }
        };
        let meetings = Length::under(rule).iter().map(meeting).collect();
        let forward = HashBfs::new(&codec.pack(puzzle.start()), rule, 0, Way::Forward);
        let goal = (key, codec.mask(|square| goal.wants(square).is_some()));
        let mut bidirectional = Self { puzzle, codec, forward, meetings, goal };
        bidirectional.look();
        bidirectional
    }

    pub(super) fn answer(&self) -> Answer {
        let meeting = |length| self.meetings.iter().find(|meeting| meeting.length == length);
        Answer::by(self.puzzle.rule(), |length| meeting(length).map_or(Bounds::UNKNOWN, |meeting| meeting.span))
    }

    fn bytes(&self) -> u64 {
        self.forward.bytes() + self.meetings.iter().flat_map(|meeting| &meeting.back).map(HashBfs::bytes).sum::<u64>()
    }

    /// Takes the search from the start as far as `last_ply`, or until it runs dry.
    pub(super) fn search_to(&mut self, last_ply: u32, limiter: &mut Limiter) -> Result<()> {
        while self.forward.ply() < last_ply && self.forward.frontier() > 0 {
            let to_go = last_ply - self.forward.ply();
            limiter.advance(&mut self.forward, to_go, 0)?;
            self.look();
        }
        Ok(())
    }

    /// Widens the smaller front, one ply at a time, until the request's lengths are settled.
    pub(super) fn settle(&mut self, request: &Request, limiter: &mut Limiter) -> Result<()> {
        let lengths = request.wanted(self.answer().rule());
        while !request.lengths_are_settled_by(self.answer()) {
            let is_wanted = |length| lengths.iter().any(|&wanted| wanted == length || wanted == Length::Plies);
            let held = self.bytes();
            let open =
                self.meetings.iter_mut().filter(|meeting| is_wanted(meeting.length) && !meeting.span.is_settled());
            let Some(meeting) = open.min_by_key(|meeting| meeting.span.min()) else { break };
            let least = request.hint.and_then(|hint| meeting.length.of(hint)?.min()).unwrap_or(0);
            let to_go = least.saturating_sub(self.forward.ply() + meeting.back_ply());
            let (hash_bfs, to_go) = match &mut meeting.back {
                Some(back) if back.frontier() < self.forward.frontier() => (back, to_go / 2),
                Some(_) => (&mut self.forward, to_go / 2),
                None => (&mut self.forward, to_go),
            };
            limiter.advance(hash_bfs, to_go, held - hash_bfs.bytes())?;
            self.look();
        }
        Ok(())
    }

    /// Looks for the lines that are as long as two searches together. All shorter ones have been looked for, since each
    /// level adds one ply. A shortest line has its position at any ply in that very level of each search.
    fn look(&mut self) {
        let Self { forward, goal: (goal, mask), .. } = self;
        for meeting in self.meetings.iter_mut().filter(|meeting| !meeting.span.is_settled()) {
            let plies = forward.ply() + meeting.back_ply();
            if forward.frontier() == 0 || meeting.back.as_ref().is_some_and(|back| back.frontier() == 0) {
                meeting.span = Bounds::Impossible;
                continue;
            }
            if meeting.length.admits(plies) && meeting.span.min() <= Some(plies) {
                let shared = |smaller: &HashBfs, larger: &HashBfs| -> Keys {
                    let keys = smaller.level(smaller.ply());
                    keys.filter(|key| larger.reaches(key, larger.ply())).map(Box::from).collect()
                };
                let is_goal =
                    |key: &&[u64]| key.iter().zip(&*mask).map(|(word, mask)| word & mask).eq(goal.iter().copied());
                let middle = match &meeting.back {
                    Some(back) if back.frontier() < forward.frontier() => shared(back, forward),
                    Some(back) => shared(forward, back),
                    None => forward.level(plies).filter(is_goal).map(Box::from).collect(),
                };
                if !middle.is_empty() {
                    (meeting.span, meeting.middle) = (Bounds::exactly(plies), (forward.ply(), middle));
                    continue;
                }
            }
            meeting.span = Bounds::at_least(meeting.length.round_up(plies + 1));
        }
    }

    /// The positions on the lines of `plies` plies, which were found, from where the searches met to the goal.
    pub(super) fn tail(&mut self, plies: u32, context: &Context) -> Result<Vec<Keys>> {
        let (held, rule): (u64, Rule) = (self.bytes(), self.puzzle.rule());
        let Some(meeting) = self.meetings.iter_mut().find(|meeting| meeting.length.admits(plies)) else {
            return Ok(Vec::new());
        };
        let (middle_ply, middle) = std::mem::take(&mut meeting.middle);
        let (mut tail, mut scratch) = (vec![middle], self.codec.scratch());
        for (ply, back) in (middle_ply..plies).zip(meeting.back.iter().cycle()) {
            let mut next = Keys::default();
            for key in &tail[tail.len() - 1] {
                context.stop.check()?;
                self.codec.each_move(key, (rule.movers(ply), Way::Forward), &mut scratch, |_, _, after| {
                    if back.reaches(after, plies - ply - 1) && !next.contains(after) {
                        next.insert(after.into());
                    }
                });
            }
            tail.push(next);
            let needed = held + bytes_of(&tail, self.codec);
            if needed > context.memory {
                return Err(Error::over_budget(needed, context.memory));
            }
        }
        Ok(tail)
    }
}

pub(super) type Keys = FxHashSet<Box<[u64]>>;

pub(super) struct HashLayers {
    pub(super) codec: StateCodec,
    pub(super) rule: Rule,
    pub(super) plies: u32,
    /// From the start. It reaches at least as far as where `tail` takes over.
    pub(super) hash_bfs: HashBfs,
    /// The positions on shortest lines, for each of the last plies. The last set has the goals.
    pub(super) tail: Vec<Keys>,
}

/// A key in a set: its words, the allocator's share, and its slot in a table that is at least half full.
pub(super) fn bytes_of(sets: &[Keys], codec: &StateCodec) -> u64 {
    sets.iter().map(|set| (set.len() * (8 * codec.words() + 48)) as u64).sum()
}

impl Layers for HashLayers {
    type State = Box<[u64]>;

    fn plies(&self) -> u32 {
        self.plies
    }

    fn goals(&self) -> Vec<Self::State> {
        let mut goals: Vec<_> = self.tail.last().into_iter().flatten().cloned().collect();
        goals.sort_by_cached_key(|key| self.codec.position(key));
        goals
    }

    fn bytes(&self) -> u64 {
        self.hash_bfs.bytes() + bytes_of(&self.tail, &self.codec)
    }

    fn state_heap_bytes(&self) -> usize {
        8 * self.codec.words()
    }

    fn encoding(&self) -> Option<(Method, String)> {
        Some((Method::Hashed, String::new()))
    }

    fn words(key: &Self::State) -> Vec<u64> {
        key.to_vec()
    }

    fn state(words: &[u64]) -> Option<Self::State> {
        Some(words.into())
    }

    fn steps_back(&self, ply: u32, key: &Self::State) -> Result<Vec<(Move, Self::State)>> {
        let on_lines = self.tail.iter().nth_back((self.plies - ply + 1) as usize);
        let mut steps = Vec::new();
        self.codec.each_move(
            key,
            (self.rule.movers(ply - 1), Way::Back),
            &mut self.codec.scratch(),
            |to, from, before| {
                if on_lines.map_or_else(|| self.hash_bfs.reaches(before, ply - 1), |keys| keys.contains(before)) {
                    steps.push((self.codec.step(from, to), before.into()));
                }
            },
        );
        Ok(steps)
    }
}
