//! A file of positions: a FEN on each line, or CSV with the columns `position` and perhaps `to_play`.

use std::path::Path;

use super::typography::error_at;
use crate::error::{Error, Result};
use crate::puzzle::Side;
use crate::system::control::Cancel;
use crate::system::files::text;

const MAX_BYTES: u64 = 256 << 20;
/// A title or some comments may stand above the header.
const MAX_TITLE_LINES: usize = 100;
const LIKE_TO_PLAY: [&str; 8] = ["side", "turn", "toplay", "to_move", "side_to_move", "player", "colour", "color"];

/// What `read` makes of each position's text and side to play, in the file's order.
pub(crate) fn read<T>(path: &Path, stop: &Cancel, read: impl Fn(&str, Option<Side>) -> Result<T>) -> Result<Vec<T>> {
    let (text, name) = (&text::read(path, MAX_BYTES)?, &text::name(path));
    let (mut all, refuse) =
        (Vec::new(), |line, cause: String| error_at(name, line + 1, cause + &text::encoding_advice(text)));
    // A position may start with a hole.
    let mut take = |line: usize, written: &str, outcome: Result<T>| {
        match outcome {
            Ok(position) => all.push(position),
            Err(_) if is_comment(written) => {}
            Err(error)
                if all.is_empty()
                    && written.starts_with(|letter: char| letter.is_alphabetic())
                    && !written.contains('/') =>
            {
                return Err(refuse(line, format!("{error}; a header needs the column position")));
            }
            Err(error) => return Err(refuse(line, error.to_string())),
        }
        if line.is_multiple_of(1024) { stop.check() } else { Ok(()) }
    };
    let Some((start, delimiter, names)) = header(text) else {
        for (line, written) in text.lines().map(str::trim).enumerate().filter(|(_, written)| !written.is_empty()) {
            let unquoted = written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
            take(line, written, read(written, None).or_else(|error| unquoted.map_or(Err(error), |it| read(it, None))))?;
        }
        return Ok(all);
    };
    let place = |wanted: &str| match names.iter().filter(|name| *name == wanted).count() {
        0 | 1 => Ok(names.iter().position(|name| name == wanted)),
        _ => Err(refuse(start, format!("two columns are named {wanted}; rename or remove one"))),
    };
    let (position, to_play) = (place("position")?, place("to_play")?);
    if let Some(name) = names.iter().find(|name| to_play.is_none() && LIKE_TO_PLAY.contains(&name.as_str())) {
        return Err(refuse(
            start,
            format!("if {name} is the side to play, name it to_play, and otherwise {name}_note"),
        ));
    }
    for (line, cells) in records(text, delimiter).filter(|(line, _)| *line > start) {
        let cell = |at: Option<usize>| at.and_then(|at| cells.get(at)).unwrap_or_default().trim();
        if cells.iter().all(|cell| cell.trim().is_empty()) || names.iter().cloned().eq(cells.iter().map(key)) {
            continue;
        }
        let outcome = match (cell(position), cell(to_play)) {
            _ if cells.len() != names.len() => {
                Err(Error::input(format!("the line has {} cells, and the header has {}", cells.len(), names.len())))
            }
            ("", _) => Err(Error::input("position is empty")),
            (position, "" | "NA") => read(position, None),
            (position, side) => side.parse().and_then(|side| read(position, Some(side))),
        };
        take(line, cell(Some(0)), outcome)?;
    }
    Ok(all)
}

fn is_comment(written: &str) -> bool {
    written == "#" || written.starts_with("# ")
}

/// A column's name, spelt one way.
fn key(name: &str) -> String {
    name.trim().to_lowercase().replace([' ', '-', '.'], "_")
}

/// Its line, its delimiter and its names.
fn header(text: &str) -> Option<(usize, u8, Vec<String>)> {
    let mut lines = text.lines().enumerate().take(MAX_TITLE_LINES + 1).filter(|(_, line)| !is_comment(line));
    lines.find_map(|(number, line)| {
        b",;\t".iter().find_map(|&delimiter| {
            let names: Vec<_> = records(line, delimiter).next()?.1.iter().map(key).collect();
            names.iter().any(|name| name == "position").then_some((number, delimiter, names))
        })
    })
}

/// Each with its line, from 0.
fn records(text: &str, delimiter: u8) -> impl Iterator<Item = (usize, csv::StringRecord)> {
    let reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    // A flexible reader of text in memory has no errors. Its positions lie before any empty lines.
    reader.into_records().flatten().map(move |cells| {
        let (line, start) = cells.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        (line - 1 + text[start..].bytes().take_while(|&byte| byte == b'\n').count(), cells)
    })
}
