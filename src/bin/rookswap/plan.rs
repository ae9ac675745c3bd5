//! What `--dry-run` prints.

use bytesize::ByteSize;
use rookswap::{Estimate, Format, Result, Wrap};

use crate::exit::Exit;
use crate::run::Run;

const COLUMNS: [&str; 14] = [
    "rows",
    "cols",
    "rule",
    "configs",
    "method",
    "memory",
    "disk",
    "seconds",
    "note",
    "piece",
    "home_rows",
    "safe",
    "wrap",
    "puzzle",
];
/// The later ones are there only if some line fills them.
const ALWAYS: usize = 12;

pub(crate) fn print(estimates: &[Estimate], format: Option<Format>, run: &Run) -> Result<Exit> {
    let mut output = run.standard_output()?;
    let format = format.unwrap_or(if output.is_terminal() { Format::Text } else { Format::Csv });
    let size = |bytes: u64| if format == Format::Csv { bytes.to_string() } else { ByteSize(bytes).to_string() };
    // In CSV the column stays numeric, and the note has the word.
    let unknown = if format == Format::Csv { "" } else { "unknown" };
    let mut lines = vec![COLUMNS.map(|name| format.escape(name)).to_vec()];
    for estimate in estimates {
        let (puzzle, swap) =
            (estimate.puzzle(), estimate.puzzle().swap().filter(|_| estimate.puzzle().name().is_none()));
        let cells = [
            puzzle.board().rows().to_string(),
            puzzle.board().cols().to_string(),
            puzzle.rule().to_string(),
            puzzle.configurations().to_string(),
            estimate.method().map(|method| method.to_string()).unwrap_or_default(),
            size(estimate.memory()),
            size(estimate.disk()),
            estimate.seconds().map_or(unknown.to_owned(), |seconds| format!("{seconds:.2}")),
            estimate.note(),
            swap.map(|swap| swap.piece().to_string()).unwrap_or_default(),
            swap.map(|swap| swap.home_rows().to_string()).unwrap_or_default(),
            puzzle.is_safe().to_string(),
            if puzzle.wrap() == Wrap::Plain { String::new() } else { puzzle.wrap().to_string() },
        ];
        let name = format.escape_name(puzzle.name().unwrap_or_default());
        lines.push(cells.iter().map(|cell| format.escape(cell)).chain([name]).collect());
    }
    for column in (ALWAYS..COLUMNS.len()).rev() {
        if lines[1..].iter().all(|line| line[column].is_empty()) {
            lines.iter_mut().for_each(|line| drop(line.remove(column)));
        }
    }
    output.print(format.lay_out(&lines))?;
    run.reporter.note(&Estimate::total(estimates));
    output.finish().map(|()| Exit::ANSWERED)
}
