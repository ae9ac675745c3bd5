//! Lays out cells as CSV, aligned text, Markdown or LaTeX.

use std::fmt::Display;

/// How to lay out a table. [`View`](crate::View) has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Format {
    /// Comma-separated values, for programs
    Csv,
    /// Aligned columns
    Text,
    /// A Markdown table
    #[cfg_attr(feature = "cli", value(alias = "md"))]
    Markdown,
    /// A LaTeX tabular, which needs no package
    #[cfg_attr(feature = "cli", value(alias = "tex"))]
    Latex,
}

impl Format {
    /// Makes `text` mean only itself.
    pub(crate) fn escape(self, text: &str) -> String {
        let mut escaped = String::new();
        for c in text.chars() {
            match (self, c) {
                (Self::Csv, _) => escaped.push(c),
                _ if c.is_control() => escaped.push(' '),
                (Self::Markdown, '\\' | '|' | '*' | '_' | '`' | '[' | ']' | '<' | '>' | '&' | '~' | '$')
                | (Self::Latex, '&' | '%' | '$' | '#' | '_' | '{' | '}') => escaped.extend(['\\', c]),
                (Self::Latex, '\\') => escaped.push_str(r"\textbackslash{}"),
                (Self::Latex, '~') => escaped.push_str(r"\textasciitilde{}"),
                (Self::Latex, '^') => escaped.push_str(r"\textasciicircum{}"),
                (Self::Latex, '<' | '>' | '|') => escaped.extend(['$', c, '$']),
                _ => escaped.push(c),
            }
        }
        escaped
    }

    pub(super) fn between(self, min: u32, max: u32) -> String {
        match self {
            Self::Csv | Self::Text => format!("{min}..{max}"),
            Self::Markdown => format!("{min}–{max}"),
            Self::Latex => format!("{min}--{max}"),
        }
    }

    pub(super) fn at_least(self, min: impl Display) -> String {
        match self {
            Self::Csv | Self::Text => format!(">={min}"),
            Self::Markdown => format!("≥{min}"),
            Self::Latex => format!(r"$\geq${min}"),
        }
    }

    pub(super) fn bold(self, text: String) -> String {
        match self {
            Self::Csv | Self::Text => text,
            Self::Markdown => format!("**{text}**"),
            Self::Latex => format!(r"\textbf{{{text}}}"),
        }
    }

    /// Lays out cells that are escaped already. The first line is the header.
    ///
    /// # Panics
    /// If there is none, or a line is shorter than that.
    pub fn lay_out(self, lines: &[Vec<String>]) -> String {
        let (start, between, end) = match self {
            Self::Csv => return lines.iter().map(|cells| csv_line(cells)).collect(),
            Self::Text => ("", "  ", ""),
            Self::Markdown => ("| ", " | ", " |"),
            Self::Latex => ("", " & ", r" \\"),
        };
        let columns: Vec<_> = (0..lines[0].len()).map(|at| Alignment::fit(lines, at, self)).collect();
        let join = |cells: Vec<String>| format!("{start}{}{end}", cells.join(between)).trim_end().to_owned() + "\n";
        let line = |cells: &Vec<String>| {
            // Between spaces, an empty cell would let the next one pass for it.
            let shown = cells.iter().map(|cell| if cell.is_empty() && self == Self::Text { "-" } else { cell });
            join(shown.zip(&columns).map(|(cell, column)| column.pad(cell)).collect())
        };
        let (header, body) = (line(&lines[0]), lines[1..].iter().map(line).collect::<String>());
        match self {
            Self::Markdown => {
                let rule = |column: &Alignment| "-".repeat(column.width - 1) + if column.is_words { "-" } else { ":" };
                header + &join(columns.iter().map(rule).collect()) + &body
            }
            Self::Latex => {
                let alignment: String = columns.iter().map(|column| if column.is_words { 'l' } else { 'r' }).collect();
                format!(
                    "\\begin{{tabular}}{{{alignment}}}\n\\hline\n{header}\\hline\n{body}\\hline\n\\end{{tabular}}\n"
                )
            }
            Self::Csv | Self::Text => header + &body,
        }
    }
}

struct Alignment {
    width: usize,
    /// Words stand to the left, and numbers to the right.
    is_words: bool,
}

impl Alignment {
    /// One long note must not widen every line.
    const MAX_WIDTH: usize = 300;

    fn fit(lines: &[Vec<String>], at: usize, format: Format) -> Self {
        let cells = lines.iter().map(|cells| &cells[at]);
        let least = if format == Format::Markdown { 3 } else { 1 };
        Self {
            width: cells.clone().map(|cell| cell.chars().count()).max().unwrap_or(0).clamp(least, Self::MAX_WIDTH),
            is_words: cells.skip(1).any(|cell| cell.starts_with(char::is_alphabetic) && !cell.contains("never")),
        }
    }

    fn pad(&self, cell: &str) -> String {
        let width = self.width;
        if self.is_words { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
    }
}

pub(super) fn csv_bytes(cells: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer.write_record(cells).expect("writing to memory cannot fail");
    writer.into_inner().expect("writing to memory cannot fail")
}

pub(super) fn csv_line(cells: &[impl AsRef<[u8]>]) -> String {
    String::from_utf8_lossy(&csv_bytes(cells)).into_owned()
}
