//! The one error type of the library.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use bytesize::ByteSize;

/// With this library's error.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a request was not answered. Each message names the cause and the place.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is wrong, missing, or past a stated limit.
    #[error("{0}")]
    Input(String),

    /// Two results cannot both be true.
    #[error("{0}")]
    Contradiction(String),

    /// The search does not fit its memory or its disk space.
    #[error("{0}")]
    TooLarge(String),

    /// The method cannot do that, whatever its budget.
    #[error("{0}")]
    Unsupported(String),

    /// The search was stopped before it finished.
    #[error("{0}")]
    Stopped(StopReason),

    /// Another living process is using the folder.
    #[error("{} is in use by another rookswap run; wait for it, or choose another work folder", .0.display())]
    Locked(PathBuf),

    /// Stored work cannot be trusted, and was not used.
    #[error("{}: {reason}", path.display())]
    #[non_exhaustive]
    Damaged {
        /// The file at fault.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },

    /// The operating system refused.
    #[error("cannot {action}: {cause}")]
    #[non_exhaustive]
    Io {
        /// What was being done, such as `write table.csv`.
        action: String,
        /// The system's own error.
        cause: io::Error,
    },
}

/// Why a search ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StopReason {
    /// The process received the signal with this number.
    Signal(u8),
    /// The time was up.
    TimeLimit,
    /// The program asked for it, through [`Cancel`](crate::Cancel).
    Cancelled,
}

impl fmt::Display for StopReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Signal(number) => write!(f, "stopped by signal {number}"),
            Self::TimeLimit => f.write_str("stopped at the time limit"),
            Self::Cancelled => f.write_str("cancelled"),
        }
    }
}

impl Error {
    /// The command's exit status for it: 1 for a contradiction, 2 for bad input, 128 + N for signal N, and else 3.
    pub fn exit_status(&self) -> u8 {
        const SIGPIPE: u8 = 13;
        match self {
            Self::Contradiction(_) => 1,
            Self::Input(_) => 2,
            Self::Stopped(StopReason::Signal(number)) => 128 + number,
            _ if self.is_broken_pipe() => 128 + SIGPIPE,
            _ => 3,
        }
    }

    /// An [`Error::Io`], for the callbacks of a program.
    pub fn io(action: &str, cause: io::Error) -> Self {
        Self::Io { action: action.to_owned(), cause }
    }

    /// Whether a method has declined, so that another may be tried.
    pub(crate) fn is_refusal(&self) -> bool {
        matches!(self, Self::TooLarge(_) | Self::Unsupported(_))
    }

    /// Whether a search was refused or stopped, but nothing failed.
    pub(crate) fn is_cut_short(&self) -> bool {
        self.is_refusal() || matches!(self, Self::Stopped(_))
    }

    /// An [`Error::Input`].
    pub fn input(message: impl Into<String>) -> Self {
        Self::Input(message.into())
    }

    pub(crate) fn damaged(path: &Path, reason: impl Into<String>) -> Self {
        Self::Damaged { path: path.to_owned(), reason: reason.into() }
    }

    /// A refusal with its subject, which such a message leaves out.
    pub(crate) fn about(self, subject: &str) -> Self {
        match self {
            Self::TooLarge(why) => Self::TooLarge(format!("{subject} {why}")),
            Self::Unsupported(why) => Self::Unsupported(format!("{subject} {why}")),
            other => other,
        }
    }

    /// Its message up to the remedy, for where the program applies that itself.
    pub(crate) fn without_advice(&self) -> String {
        self.to_string().split("; ").next().unwrap_or_default().to_owned()
    }

    /// Whether the reader of an output has gone, as `head` does once it has seen enough.
    pub fn is_broken_pipe(&self) -> bool {
        matches!(self, Self::Io { cause, .. } if cause.kind() == io::ErrorKind::BrokenPipe)
    }

    pub(crate) fn no_space(needed: u64, folder: &Path, free: u64) -> Self {
        Self::TooLarge(format!(
            "needs {} of disk space in {}, which has {} free",
            ByteSize(needed),
            folder.display(),
            ByteSize(free)
        ))
    }

    pub(crate) fn over_budget(needed: u64, budget: u64) -> Self {
        Self::TooLarge(format!("needs at least {} of memory, and the budget is {}", ByteSize(needed), ByteSize(budget)))
    }
}

/// Adds "what and where" to an I/O error.
pub(crate) trait IoContext<T> {
    fn doing(self, action: &str) -> Result<T>;
    fn on(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn doing(self, action: &str) -> Result<T> {
        self.map_err(|cause| Error::io(action, cause))
    }

    fn on(self, verb: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Io { action: format!("{verb} {}", path.display()), cause })
    }
}
