//! What other file systems refuse, by injected errors.

use std::fs::{self, File};
use std::io::Read;
use std::sync::Mutex;

use rustix::io::Errno;

use super::durable::{self, Overwrite};
use super::faults::refusing;
use super::lock::EditLock;
use super::operation::Operation;
use crate::system::control::{Progress, Waiter};
use crate::system::storage::work_dir::Lock;

#[derive(Default)]
struct Warnings(Mutex<Vec<String>>);

impl Progress for Warnings {
    fn warn(&self, message: &str) {
        self.0.lock().unwrap().push(message.to_owned());
    }
}

#[test]
fn a_file_system_without_locks_gets_one_warning_and_other_errors_stay_errors() {
    for (errno, goes_on) in [(Errno::NOSYS, true), (Errno::NOLCK, true), (Errno::NOTSUP, true), (Errno::IO, false)] {
        let (folder, warnings) = (tempfile::tempdir().unwrap(), Warnings::default());
        let waiter = Waiter { progress: &warnings, ..Waiter::default() };
        let edit = || EditLock::acquire(&folder.path().join("t.csv"), &waiter).is_ok();
        let work = || Lock::acquire(&folder.path().join("work"), &warnings).is_ok();
        let outcomes = refusing(|step| matches!(step, Operation::Lock), errno.into(), || [edit(), edit(), work()]);
        assert_eq!(outcomes, [goes_on; 3], "{errno}");
        let warnings = warnings.0.into_inner().unwrap();
        assert_eq!(warnings.len(), if goes_on { 2 } else { 0 }, "{warnings:?}");
        assert!(warnings.iter().all(|warning| warning.contains("cannot be locked")));
    }
}

#[test]
fn a_refused_full_sync_falls_back_and_a_failed_one_does_not() {
    for (errno, goes_on) in [(Errno::NOTSUP, true), (Errno::NOTTY, true), (Errno::INVAL, true), (Errno::IO, false)] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("t.csv");
        fs::write(&path, "old").unwrap();
        let both = || [durable::replace(&path, b"new").is_ok(), Overwrite::open(&path).unwrap().sync().is_ok()];
        assert_eq!(refusing(|step| matches!(step, Operation::FullSync), errno.into(), both), [goes_on; 2], "{errno}");
        assert_eq!(fs::read_to_string(&path).unwrap(), if goes_on { "new" } else { "old" });
    }
}

#[test]
fn a_file_is_replaced_while_a_reader_has_it_open() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rookswap.agenda");
    fs::write(&path, "old").unwrap();
    let (mut reader, mut seen) = (File::open(&path).unwrap(), String::new());
    durable::replace(&path, b"new").unwrap();
    reader.read_to_string(&mut seen).unwrap();
    assert_eq!([seen, fs::read_to_string(&path).unwrap()], ["old", "new"]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}
