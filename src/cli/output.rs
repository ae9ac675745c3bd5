//! Where results go: standard output, or a file that is replaced only on success.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, IoContext, Result};
use crate::system::files::durable::Replacement;
use crate::table::Schema;

enum Sink {
    /// Standard output, a pipe or a device: nothing there can be replaced.
    Stream(Box<dyn Write + Send>),
    /// The temporary file is made at the first write, so that a run killed before then leaves nothing behind.
    Unwritten(PathBuf),
    File(Replacement),
}

/// Open it before the work starts, so that a bad path costs no time. Nothing is replaced until `finish`.
pub(super) struct Output {
    sink: BufWriter<Sink>,
    action: String,
    is_terminal: bool,
}

impl Output {
    pub(super) fn open(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path.filter(|path| !is_standard_output(path)) else {
            return Ok(Self {
                sink: BufWriter::new(Sink::Stream(Box::new(io::stdout()))),
                action: "write to standard output".to_owned(),
                // mpirun gives its processes a pseudo-terminal even when its own output goes to a file.
                is_terminal: io::stdout().is_terminal() && std::env::var_os("OMPI_COMM_WORLD_RANK").is_none(),
            });
        };
        let sink = if is_stream(path) {
            Sink::Stream(Box::new(File::options().write(true).open(path).on("write", path)?))
        } else {
            Replacement::new(path).map(|_trial| Sink::Unwritten(path.to_owned()))?
        };
        Ok(Self { sink: BufWriter::new(sink), action: format!("write {}", path.display()), is_terminal: false })
    }

    /// Like `open`, but refuses a file that is one of the inputs, or results that may have taken nights to fill.
    pub(super) fn open_sparing(path: Option<&Path>, inputs: &[impl AsRef<Path>]) -> Result<Self> {
        spare_inputs(path, inputs)?;
        spare_results(path, |_| true)?;
        Self::open(path)
    }

    pub(super) fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// Lets `write` write, and names this output in any error.
    pub(super) fn with(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        write(&mut self.sink).and_then(|()| self.sink.flush()).doing(&self.action)
    }

    pub(super) fn print(&mut self, text: impl AsRef<[u8]>) -> Result<()> {
        self.with(|out| out.write_all(text.as_ref()))
    }

    pub(super) fn finish(self) -> Result<()> {
        match self.sink.into_inner().map_err(io::IntoInnerError::into_error).doing(&self.action)? {
            Sink::Stream(_) => Ok(()),
            Sink::Unwritten(path) => Replacement::new(&path)?.commit(),
            Sink::File(replacement) => replacement.commit(),
        }
    }
}

pub(super) const NO_INPUTS: &[&Path] = &[];

pub(super) fn spare_inputs(out: Option<&Path>, inputs: &[impl AsRef<Path>]) -> Result<()> {
    let is_input = |out: &Path| inputs.iter().any(|input| fs::canonicalize(input).is_ok_and(|input| input == out));
    match out.filter(|out| out.is_file() && fs::canonicalize(out).is_ok_and(|out| is_input(&out))) {
        Some(out) => Err(would_be_lost(out, "an input")),
        None => Ok(()),
    }
}

/// Refuses a file that holds results of a kind that `is_precious`.
pub(super) fn spare_results(out: Option<&Path>, is_precious: impl Fn(Schema) -> bool) -> Result<()> {
    let kept = out.filter(|out| out.is_file()).and_then(|out| Some((out, Schema::kept_at(out)?)));
    kept.filter(|&(_, schema)| is_precious(schema))
        .map_or(Ok(()), |(out, schema)| Err(would_be_lost(out, &schema.to_string())))
}

fn would_be_lost(out: &Path, what: &str) -> Error {
    Error::input(format!("{} is {what}, and would be lost; choose another --out", out.display()))
}

/// In lower case, and empty if there is none.
pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn is_standard_output(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

/// Whether `path` names something that can be written to but not read back or replaced.
pub(super) fn is_stream(path: &Path) -> bool {
    is_standard_output(path) || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stream(stream) => stream.write(bytes),
            Self::Unwritten(path) => {
                *self = Self::File(Replacement::new(path).map_err(io::Error::other)?);
                self.write(bytes)
            }
            Self::File(replacement) => replacement.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Stream(stream) => stream.flush(),
            Self::Unwritten(_) | Self::File(_) => Ok(()),
        }
    }
}

#[test]
fn a_file_leaves_no_trace_until_there_is_something_to_write() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.txt");
    for text in ["", "a1-a3\n"] {
        let mut output = Output::open(Some(&path)).unwrap();
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
        output.print(text).and_then(|()| output.finish()).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
        fs::remove_file(&path).unwrap();
    }
    assert!(Output::open(Some(&folder.path().join("missing/out.txt"))).is_err());
}
