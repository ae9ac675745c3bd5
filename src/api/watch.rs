//! Watching a search, and ending it from outside.

use std::fmt;
use std::sync::Arc;

use crate::puzzle::{Puzzle, Swap};
use crate::system::control::{BoardStart, Level, Progress};

/// What [`Search::watch`](crate::Search::watch) is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A sweep takes up a swap. Cheap ones come first, and those that the table has are left out.
    #[non_exhaustive]
    Swap {
        /// Which.
        swap: Swap,
        /// From 1.
        number: usize,
        /// How many there are to do.
        total: usize,
    },
    /// A search starts. The text is for people, as in `4x6 alternating bfs`.
    Search(&'a str),
    /// The search has finished a level.
    #[non_exhaustive]
    Level {
        /// From 1.
        ply: u32,
        /// The configurations that it added.
        count: u64,
    },
    /// News for people, such as what a swap's row says.
    Note(&'a str),
    /// Something was skipped or has failed, and the work goes on.
    Warning(&'a str),
}

type Callback = dyn Fn(Event) + Send + Sync;

#[derive(Clone, Default)]
pub(super) struct Watcher(pub(super) Option<Arc<Callback>>);

impl Watcher {
    fn tell(&self, event: Event) {
        self.0.iter().for_each(|callback| callback(event));
    }
}

impl fmt::Debug for Watcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.is_some() { "Some(..)" } else { "None" })
    }
}

impl Progress for Watcher {
    fn begin_board(&self, puzzle: &Puzzle, BoardStart { number, total, .. }: BoardStart) {
        puzzle.swap().into_iter().for_each(|swap| self.tell(Event::Swap { swap, number, total }));
    }

    fn follows_every_search(&self) -> bool {
        self.0.is_some()
    }

    fn begin(&self, title: &str, _: Option<u32>) {
        self.tell(Event::Search(title));
    }

    fn end_level(&self, Level { ply, count, .. }: Level) {
        self.tell(Event::Level { ply, count });
    }

    fn note(&self, message: &str) {
        self.tell(Event::Note(message));
    }

    fn warn(&self, message: &str) {
        self.tell(Event::Warning(message));
    }
}
