//! Runs work on another thread, so that this one can let go of the interpreter's lock, hear Ctrl-C and show progress.

use std::io;
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use pyo3::prelude::*;
use rookswap::{Cancel, Event};

use crate::convert::guarded;

const SIGNAL_CHECK: Duration = Duration::from_millis(50);

enum Message {
    /// What a watcher is called with: a kind, a text, and the share that is done.
    News(&'static str, String, f64),
    Done,
}

/// What the work is given.
pub(crate) struct Task {
    pub(crate) cancel: Cancel,
    sender: mpsc::Sender<Message>,
}

impl Task {
    /// The same search, which this task ends and listens to.
    pub(crate) fn attach(&self, search: &rookswap::Search) -> rookswap::Search {
        let sender = self.sender.clone();
        search.clone().cancel_by(&self.cancel).verbose(false).watch(move |event| {
            let _ = sender.send(match event {
                Event::Progress { text, permille, .. } => {
                    Message::News("progress", text.into(), f64::from(permille) / 1e3)
                }
                Event::Note(text) => Message::News("note", text.into(), 0.0),
                Event::Warning(text) => Message::News("warning", text.into(), 0.0),
                _ => return,
            });
        })
    }
}

/// An exception from a signal handler or from `watcher` stops the work, and is raised once that has saved what it can.
pub(crate) fn run<T: Send>(
    py: Python<'_>,
    watcher: Option<&Py<PyAny>>,
    work: impl FnOnce(&Task) -> rookswap::Result<T> + Send,
) -> PyResult<T> {
    let (sender, messages) = mpsc::channel();
    let (task, messages) = (&Task { cancel: Cancel::new(), sender }, Mutex::new(messages));
    thread::scope(|scope| {
        let worker = thread::Builder::new().spawn_scoped(scope, || {
            let outcome = guarded(|| work(task));
            let _ = task.sender.send(Message::Done);
            outcome
        })?;
        let mut raised = None;
        loop {
            let next =
                || messages.lock().map_or(Err(RecvTimeoutError::Disconnected), |it| it.recv_timeout(SIGNAL_CHECK));
            let told = match (py.detach(next), watcher) {
                (Ok(Message::Done) | Err(RecvTimeoutError::Disconnected), _) => break,
                (Ok(Message::News(kind, text, share)), Some(watcher)) => {
                    watcher.call1(py, (kind, text, share)).map(drop)
                }
                _ => Ok(()),
            };
            if let Err(error) = told.and_then(|()| py.check_signals()) {
                task.cancel.cancel();
                raised.get_or_insert(error);
            }
        }
        let outcome = worker.join().map_err(|_| io::Error::other("the search's thread has failed"))?;
        raised.map_or(outcome, Err)
    })
}
