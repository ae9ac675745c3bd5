//! Where results go: standard output, or a file that is replaced only on success.

pub(crate) mod destination;
mod distances;
pub(crate) mod list;
mod stream;

use std::fs::File;
use std::io::{self, BufReader, BufWriter, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

pub use destination::{Content, Image};
pub use distances::DistanceList;
use stream::Stream;

use crate::error::{Error, IoContext, Result};
use crate::search::Search;
use crate::system::control::{Silent, Waiter};
use crate::system::files::durable::Replacement;
use crate::system::files::place;

/// What a pipe holds.
const BUFFER_BYTES: usize = 64 << 10;

enum Sink<'a> {
    /// Standard output, a pipe or a device: nothing there can be replaced.
    Stream(Stream<'a>),
    /// The temporary file is made at the first write, so that a run killed before then leaves nothing behind.
    Unwritten(PathBuf),
    File(Replacement),
}

/// A stream, or a file that is replaced only by [`finish`](Self::finish), and never if it holds an input, a proof,
/// a puzzle or results of another kind. Open it before the work starts, so that a bad path costs no time.
///
/// ```
/// use rookswap::{Content, Output, Search};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("line.txt");
/// let search = Search::new();
/// let mut output = Output::open(&path, Content::Text, &[], &search)?;
/// output.print("a1-a3\n")?;
/// assert!(!path.exists());
/// output.finish()?;
/// assert!(Output::open("puzzles/guarini.toml".as_ref(), Content::Text, &[], &search).is_err());
/// # Ok::<(), rookswap::Error>(())
/// ```
pub struct Output<'a> {
    sink: BufWriter<Sink<'a>>,
    action: String,
    is_terminal: bool,
    pub(crate) waiter: Waiter<'a>,
}

impl<'a> Output<'a> {
    /// `-` is standard output. The `search` ends a wait for a pipe, and hears of it.
    ///
    /// # Errors
    /// If the file would be mislabelled, could not be written, or holds something that must not be lost.
    pub fn open(path: &Path, content: Content, inputs: &[PathBuf], search: &'a Search) -> Result<Self> {
        Self::open_within(path, content, inputs, search.waiter())
    }

    /// Whether a path is `-`, a pipe or a device: something that cannot be read back or replaced.
    pub fn is_stream(path: &Path) -> bool {
        place::is_stream(path)
    }

    /// Whether it is a name of standard output.
    pub fn is_standard(path: &Path) -> bool {
        path == Path::new("-")
            || path == Path::new("/dev/stdout")
            || place::descriptor(path).is_some_and(|name| name.ends_with("1"))
    }

    fn standard(mut waiter: Waiter<'a>) -> Result<Self> {
        // The reader is then most likely a pager, whose screen a message would spoil.
        if io::stderr().is_terminal() {
            waiter.progress = &Silent;
        }
        let stream = Stream::open("standard output", || Ok(Box::new(io::stdout())), waiter.clone());
        // mpirun gives its processes a pseudo-terminal even when its own output goes to a file.
        let is_terminal = io::stdout().is_terminal() && std::env::var_os("OMPI_COMM_WORLD_RANK").is_none();
        Self::new(stream.map(Sink::Stream), "write to standard output".to_owned(), is_terminal, waiter)
    }

    pub(crate) fn open_within(path: &Path, content: Content, inputs: &[PathBuf], waiter: Waiter<'a>) -> Result<Self> {
        if Self::is_standard(path) {
            return Self::standard(waiter);
        }
        destination::check(path, content, inputs)?;
        let (name, path) = (path.display().to_string(), path.to_owned());
        let sink = if place::is_stream(&path) {
            Stream::open(&name, move || stream::open_to_append(&path), waiter.clone()).map(Sink::Stream)
        } else {
            Ok(Sink::Unwritten(path))
        };
        Self::new(sink, format!("write {name}"), false, waiter)
    }

    fn new(sink: io::Result<Sink<'a>>, action: String, is_terminal: bool, waiter: Waiter<'a>) -> Result<Self> {
        let sink = sink.map_err(|error| failure(error, &action))?;
        Ok(Self { sink: BufWriter::with_capacity(BUFFER_BYTES, sink), action, is_terminal, waiter })
    }

    /// Whether a person reads it as it is written.
    pub fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// Lets `write` write, and names this output in any error.
    ///
    /// # Errors
    /// If `write` or the output fails.
    pub fn with(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        write(&mut self.sink).and_then(|()| self.sink.flush()).map_err(|error| failure(error, &self.action))
    }

    /// Writes these bytes.
    ///
    /// # Errors
    /// If the output fails, or a wait for it is stopped.
    pub fn print(&mut self, text: impl AsRef<[u8]>) -> Result<()> {
        self.with(|out| out.write_all(text.as_ref()))
    }

    /// The file that `finish` would replace, if there is one.
    pub fn replaced(&self) -> Option<&Path> {
        match self.sink.get_ref() {
            Sink::Stream(_) => None,
            Sink::Unwritten(path) => Some(path.as_path()),
            Sink::File(replacement) => Some(replacement.target()),
        }
        .filter(|path| path.is_file())
    }

    /// As `finish`, if what was printed begins with all that the old file has.
    ///
    /// # Errors
    /// Otherwise that file, which is `what`, stays, and the new text goes to standard output.
    pub fn finish_losing_nothing(self, what: &str) -> Result<()> {
        let Some(path) = self.replaced() else { return self.finish() };
        let new = || -> io::Result<Box<dyn Read>> {
            let Sink::File(replacement) = self.sink.get_ref() else { return Ok(Box::new(io::empty())) };
            Ok(Box::new(File::open(replacement.path())?))
        };
        let keeps_all = || -> io::Result<bool> {
            let (old, mut new) = (BufReader::new(File::open(path)?), BufReader::new(new()?).bytes());
            Ok(old.bytes().all(|byte| byte.is_ok_and(|byte| new.next().is_some_and(|it| it.ok() == Some(byte)))))
        };
        if keeps_all().on("read", path)? {
            return self.finish();
        }
        if Image::of(path).is_none() {
            Output::standard(self.waiter.clone())?.with(|out| io::copy(&mut new()?, out).map(drop))?;
        }
        Err(destination::would_be_lost(path, what))
    }

    /// Puts the file in its place.
    ///
    /// # Errors
    /// If it cannot be written. The old file then stays.
    pub fn finish(self) -> Result<()> {
        match self.sink.into_inner().map_err(|error| failure(error.into_error(), &self.action))? {
            Sink::Stream(_) => Ok(()),
            Sink::Unwritten(path) => Replacement::new(&path)?.commit(),
            Sink::File(replacement) => replacement.commit(),
        }
    }
}

/// One of our own errors that had to pass through [`Write`] comes out as it was.
fn failure(error: io::Error, action: &str) -> Error {
    error.downcast().unwrap_or_else(|cause| Error::io(action, cause))
}

impl Write for Sink<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            // In pieces, so that a slow reader is not taken for one that has stalled.
            Self::Stream(stream) => stream.write(&bytes[..bytes.len().min(BUFFER_BYTES)]),
            Self::Unwritten(path) => {
                *self = Self::File(Replacement::new(path).map_err(io::Error::other)?);
                self.write(bytes)
            }
            Self::File(replacement) => replacement.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_file_leaves_no_trace_until_there_is_something_to_write() {
    use std::fs;
    let folder = tempfile::tempdir().unwrap();
    let open = |path: &Path| Output::open_within(path, Content::Text, &[], Waiter::default());
    let path = folder.path().join("out.txt");
    for text in ["", "a1-a3\n"] {
        let mut output = open(&path).unwrap();
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
        output.print(text).and_then(|()| output.finish()).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
        fs::remove_file(&path).unwrap();
    }
    assert!(open(&folder.path().join("missing/out.txt")).is_err());
}
