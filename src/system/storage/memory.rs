//! Arrays in memory: all of them in one process, or an equal share in each of a team's.

use std::ops::Range;

use super::mapping::Words;
use super::{Buckets, Sources, Store, Stretch, Team, Traffic, Visitor, WORD_BYTES};
use crate::error::Result;

pub(crate) struct MemoryStore<'a> {
    buckets: Buckets,
    team: &'a dyn Team,
    /// The buckets of each process.
    shares: Vec<Range<usize>>,
    arrays: [Words; 2],
    /// Receives the buckets of other processes, a batch at a time.
    inbox: Words,
}

impl<'a> MemoryStore<'a> {
    /// In a team, no bucket may be larger than `inbox_words`.
    pub(crate) fn new(buckets: Buckets, team: &'a dyn Team, inbox_words: usize) -> Result<Self> {
        let shares: Vec<_> = (0..team.size()).map(|process| buckets.share(process, team.size())).collect();
        let words = buckets.span(&shares[team.process()]).len();
        let arrays = [Words::zeroed(words)?, Words::zeroed(words)?];
        Ok(Self { buckets, team, shares, arrays, inbox: Words::zeroed(inbox_words)? })
    }

    /// Where an own bucket lies in this process's arrays.
    fn local(&self, bucket: usize) -> Range<usize> {
        let (words, start) = (self.buckets.words(bucket), self.buckets.span(&self.own()).start);
        words.start - start..words.end - start
    }

    /// The batches in which `sender` passes on what `receiver` wants. Both work this out, so they need no headers.
    fn deliveries(&self, sender: usize, receiver: usize, visitor: &dyn Visitor) -> Vec<Vec<usize>> {
        let wanted = self.shares[sender].clone().filter(|&bucket| visitor.wants(&self.shares[receiver], bucket));
        self.buckets.batches(wanted, self.inbox.len())
    }

    /// Sends one batch to `receiver` while taking one from `sender`, and visits with what came.
    fn relay(
        &mut self,
        target: usize,
        (receiver, outgoing): (usize, &[usize]),
        (sender, incoming): (usize, &[usize]),
        visitor: &dyn Visitor,
    ) -> bool {
        let own = self.own();
        let outgoing: Vec<_> = outgoing.iter().map(|&bucket| self.local(bucket)).collect();
        let (targets, sources) = roles(&mut self.arrays, target);
        let outgoing: Vec<_> = outgoing.into_iter().map(|words| &sources[words]).collect();
        let mut free = &mut self.inbox[..];
        let mut slots: Vec<_> =
            incoming.iter().filter_map(|&bucket| free.split_off_mut(..self.buckets.words(bucket).len())).collect();
        self.team.exchange(receiver, &outgoing, sender, &mut slots);
        let windows = incoming
            .iter()
            .zip(&slots)
            .map(|(&bucket, words)| Stretch { start: self.buckets.words(bucket).start, words });
        incoming.is_empty() || visitor.visit(&own, targets, &Sources(windows.collect()))
    }
}

fn roles([even, odd]: &mut [Words; 2], target: usize) -> (&mut [u64], &[u64]) {
    if target == 0 { (even, odd) } else { (odd, even) }
}

impl Store for MemoryStore<'_> {
    fn own(&self) -> Range<usize> {
        self.shares[self.team.process()].clone()
    }

    fn shows_all_at_once(&self) -> bool {
        self.team.size() == 1
    }

    fn pass(&mut self, target: usize, visitor: &dyn Visitor) -> Result<Traffic> {
        let (own, me, size) = (self.own(), self.team.process(), self.team.size());
        let (targets, words) = roles(&mut self.arrays, target);
        let start = self.buckets.span(&own).start;
        let mut go_on = visitor.visit(&own, targets, &Sources(vec![Stretch { start, words }]));

        let mut traffic = Traffic::default();
        for distance in 1..size {
            let (receiver, sender) = ((me + distance) % size, (me + size - distance) % size);
            let (outgoing, incoming) = (self.deliveries(me, receiver, visitor), self.deliveries(sender, me, visitor));
            for turn in 0.. {
                // All processes take the same number of turns, so that all can end the pass at the same one.
                let [busy, stopped] = self.team.any([turn < outgoing.len(), !go_on]);
                if stopped {
                    return Ok(traffic);
                }
                if !busy {
                    break;
                }
                let [outgoing, incoming] =
                    [&outgoing, &incoming].map(|all| all.get(turn).map_or(&[][..], Vec::as_slice));
                go_on = self.relay(target, (receiver, outgoing), (sender, incoming), visitor);
                let bytes = |batch: &[usize]| -> u64 {
                    batch.iter().map(|&bucket| self.buckets.words(bucket).len() as u64 * WORD_BYTES).sum()
                };
                traffic.bytes_in += bytes(incoming);
                traffic.bytes_out += bytes(outgoing);
            }
        }
        Ok(traffic)
    }

    fn copy(&self, array: usize, start: usize, words: &mut [u64]) -> Result<()> {
        words.copy_from_slice(&self.arrays[array][start - self.buckets.span(&self.own()).start..][..words.len()]);
        Ok(())
    }

    fn read(&mut self, array: usize, bucket: usize, reader: &mut dyn FnMut(&[u64]) -> Result<()>) -> Result<()> {
        reader(&self.arrays[array][self.local(bucket)])
    }

    fn fill(&mut self, array: usize, bucket: usize, writer: &mut dyn FnMut(&mut [u64]) -> Result<()>) -> Result<()> {
        let words = self.local(bucket);
        writer(&mut self.arrays[array][words])
    }
}
