//! A work folder: its lock and its room.
//!
//! The lock gives it to one run at a time. It is the operating system's lock on an open file, so it ends with the process, however that ends.

use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::time::Duration;
use std::{process, thread};

use super::team::Team;
use crate::error::{Error, IoContext, Result};
use crate::system::control::{Context, Progress};
use crate::system::files::durable::{self, TEMPORARY_PREFIX};
use crate::system::{files, platform};

const LOCK_NAME: &str = "rookswap.lock";

/// Of the free space, a fiftieth is left for others, but no more than this.
const MOST_MARGIN: u64 = 2 << 30;

/// The bytes that a search may have in the work folder, where `own` are its already. The folder need not exist yet.
pub(crate) fn room(context: &Context, own: u64) -> u64 {
    let Some(folder) = context.work_dir.as_deref().and_then(|folder| std::path::absolute(folder).ok()) else {
        return u64::MAX;
    };
    let free = folder.ancestors().find_map(platform::free_space);
    let free = free.map_or(u64::MAX, |free| free - (free / 50).min(MOST_MARGIN) + own);
    context.disk.map_or(free, |cap| {
        let files = fs::read_dir(&folder).into_iter().flatten().flatten().filter_map(|entry| entry.metadata().ok());
        free.min(cap.saturating_sub(files.map(|file| file.len()).sum::<u64>().saturating_sub(own)))
    })
}

/// Fails in every process unless all see the leader's work folder, or none has one.
pub(crate) fn check_shared(folder: Option<&Path>, team: &dyn Team) -> Result<()> {
    if team.size() == 1 {
        return Ok(());
    }
    let name = format!("{TEMPORARY_PREFIX}{:x}", team.collect(RandomState::new().hash_one(0))[0]);
    let token = folder.map(|folder| folder.join(name));
    let leaders = token.as_ref().filter(|_| team.is_leader());
    leaders.map(|token| fs::write(token, "").on("write", token)).transpose()?;
    team.wait();
    let views = team.collect(token.as_ref().map_or(0, |token| 1 + u64::from(token.exists())));
    leaders.map(|token| durable::remove(token)).transpose()?;
    match views.iter().position(|&view| view != views[0]) {
        Some(process) => Err(Error::input(format!(
            "processes 0 and {process} see different work folders; give every process the same one, on a shared file system"
        ))),
        None => Ok(()),
    }
}

pub(crate) struct Lock {
    file: File,
}

impl Lock {
    /// Creates the folder if need be, locks it, and clears away the half-written files of a dead run.
    pub(crate) fn acquire(folder: &Path, progress: &dyn Progress) -> Result<Self> {
        fs::create_dir_all(folder).on("create the folder", folder)?;
        let path = folder.join(LOCK_NAME);
        let file = File::options().write(true).create(true).truncate(false).open(&path).on("create", &path)?;
        // `is_held` takes the lock for a moment, and that must not turn a run away.
        for _ in 0..10 {
            match files::lock::try_lock(&file, &path, progress) {
                Ok(()) => {
                    remove_leftovers(folder);
                    return Ok(Self { file });
                }
                Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(30)),
                Err(TryLockError::Error(error)) => return Err(error).on("lock", &path),
            }
        }
        Err(Error::Locked(folder.to_owned()))
    }

    pub(crate) fn activity(&self) -> Result<Activity> {
        let activity = Activity(self.file.try_clone().doing("share the work folder's lock")?);
        activity.set("starting");
        Ok(activity)
    }

    /// What the living run that holds the folder is doing, if there is one.
    pub(crate) fn holder(folder: &Path) -> Option<String> {
        // Windows does not let others read a locked file.
        Self::is_held(folder).then(|| fs::read_to_string(folder.join(LOCK_NAME)).unwrap_or_default().trim().to_owned())
    }

    fn is_held(folder: &Path) -> bool {
        File::open(folder.join(LOCK_NAME))
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }
}

/// One line in the lock file that says what the run is doing.
pub(crate) struct Activity(File);

impl Activity {
    pub(crate) fn set(&self, doing: &str) {
        // Of one width, so that it replaces the last line in one write. It is only for show, so it may fail.
        let _ = platform::write_at(
            &self.0,
            format!("{:<239}\n", format!("{doing} (process {})", process::id())).as_bytes(),
            0,
        );
    }
}

fn remove_leftovers(folder: &Path) {
    // Another command may be writing its `--out` in this folder just now, so only old files go.
    const CERTAINLY_DEAD: Duration = Duration::from_secs(7 * 24 * 3600);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = entry.metadata().ok().as_ref().and_then(files::age);
        if entry.file_name().to_string_lossy().starts_with(TEMPORARY_PREFIX) && age > Some(CERTAINLY_DEAD) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
