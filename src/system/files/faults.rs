//! A model of a machine that fails at a chosen file operation, for tests.
//!
//! It follows the calling thread only.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::{fs, io};

use super::durable::Operation;

/// What is lost along with the failing step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Loss {
    /// The step reports an error, and the machine goes on.
    Nothing,
    /// Power cut: data that was not synced is lost, though renames and removals reached the disk.
    UnsyncedData,
    /// Power cut: renames since the folder was last synced are undone, though removals reached the disk.
    UnsyncedRenames,
}

struct Machine {
    steps_left: usize,
    loss: Loss,
    failed: bool,
    synced: Vec<PathBuf>,
    /// Each with the length that it is sure to keep.
    unsynced: Vec<(PathBuf, u64)>,
    /// Each target of a rename that may yet be undone, with what it held before.
    undo: Vec<(PathBuf, Option<Vec<u8>>)>,
}

thread_local! {
    static MACHINE: RefCell<Option<Machine>> = const { RefCell::new(None) };
    static REFUSAL: Cell<Option<Refusal>> = const { Cell::new(None) };
}

/// Which steps fail, and with what error number.
type Refusal = (fn(Operation) -> bool, i32);

/// Runs `work` on a system that answers each step that `is_refused` with `error`.
#[cfg(unix)]
pub(super) fn refusing<T>(is_refused: fn(Operation) -> bool, error: io::Error, work: impl FnOnce() -> T) -> T {
    REFUSAL.set(error.raw_os_error().map(|number| (is_refused, number)));
    let result = work();
    REFUSAL.set(None);
    result
}

/// Runs `work` with a failure at its file operation number `step`. Also says whether it got that far.
pub(crate) fn fail_at<T>(step: usize, loss: Loss, work: impl FnOnce() -> T) -> (T, bool) {
    let (synced, unsynced, undo) = Default::default();
    MACHINE.set(Some(Machine { steps_left: step, loss, failed: false, synced, unsynced, undo }));
    let result = work();
    let machine = MACHINE.take().unwrap();
    match loss {
        Loss::UnsyncedData => machine.unsynced.iter().rev().for_each(|(path, length)| {
            _ = fs::File::options().write(true).open(path).and_then(|file| file.set_len(*length));
        }),
        Loss::UnsyncedRenames if machine.failed => {
            for (path, before) in machine.undo.into_iter().rev() {
                let _ = before.map_or_else(|| fs::remove_file(&path), |bytes| fs::write(&path, bytes));
            }
        }
        _ => {}
    }
    (result, machine.failed)
}

pub(super) fn before(step: Operation) -> io::Result<()> {
    if let Some((_, number)) = REFUSAL.get().filter(|(is_refused, _)| is_refused(step)) {
        return Err(io::Error::from_raw_os_error(number));
    }
    if matches!(step, Operation::FullSync) {
        return Ok(());
    }
    MACHINE.with_borrow_mut(|machine| {
        let Some(machine) = machine else { return Ok(()) };
        let fails = if machine.failed { machine.loss != Loss::Nothing } else { machine.steps_left == 0 };
        if fails {
            machine.failed = true;
            return Err(io::Error::other("injected failure"));
        }
        machine.steps_left = machine.steps_left.saturating_sub(1);
        match step {
            Operation::Append(path, length) => machine.unsynced.push((path.to_owned(), length)),
            Operation::Sync(path) => {
                machine.unsynced.retain(|(written, _)| written != path);
                machine.synced.push(path.to_owned());
            }
            Operation::Rename { from, to } => {
                if !machine.synced.iter().any(|path| path == from) {
                    machine.unsynced.push((to.to_owned(), 0));
                }
                machine.undo.push((to.to_owned(), fs::read(to).ok()));
            }
            Operation::SyncFolder => machine.undo.clear(),
            Operation::Remove(path) => machine.unsynced.retain(|(written, _)| written != path),
            Operation::Write | Operation::FullSync => {}
        }
        Ok(())
    })
}
