//! The columns of a table, for programs and for people.

use super::count::approximate;
use super::style::csv_line;
use super::{Format, Row, Table, configs};
use crate::puzzle::answer::{Answer, Length, Span};

#[rustfmt::skip]
pub(super) const COLUMNS: [&str; 19] = [
    "rows", "cols", "configs", "w", "b", "plies", "rule", "status",
    "w_min", "w_max", "b_min", "b_max", "plies_min", "plies_max",
    "log10_configs", "method", "seconds", "threads", "version",
];

/// People read a range in the length's own column.
const COLUMNS_FOR_PEOPLE: [&str; 10] =
    ["rows", "cols", "configs", "w", "b", "plies", "rule", "status", "method", "seconds"];

/// With its newline.
pub(crate) fn csv_header() -> String {
    csv_line(&COLUMNS)
}

impl Row {
    /// With its newline, and without the columns that the user added.
    pub(crate) fn csv_line(&self) -> String {
        csv_line(&self.cells(Format::Csv))
    }

    fn cells(&self, format: Format) -> Vec<String> {
        fn or_empty(value: Option<impl ToString>) -> String {
            value.map(|value| value.to_string()).unwrap_or_default()
        }
        let rule = self.answer.rule();
        let configs = configs(self.board, rule);
        let is_known = self.answer != Answer::unknown(rule);
        let spans = Length::ALL.map(|length| length.of(self.answer).filter(|_| is_known));
        let mut cells = vec![self.board.rows().to_string(), self.board.cols().to_string(), configs.to_string()];
        cells.extend(spans.map(|span| match format {
            Format::Csv => or_empty(span.and_then(Span::value)),
            _ => or_empty(span.map(|span| format.span(span))),
        }));
        cells.extend([rule.to_string(), self.status.to_string()]);
        let (method, seconds) = (or_empty(self.method), or_empty(self.seconds.map(|seconds| format!("{seconds:.3}"))));
        if format == Format::Csv {
            cells.extend(
                spans.iter().flat_map(|span| [span.and_then(Span::min), span.and_then(Span::max)]).map(or_empty),
            );
            cells.push(format!("{:.4}", approximate(&configs).log10()));
            cells.extend([method, seconds, or_empty(self.threads), or_empty(self.version.as_ref())]);
        } else {
            cells.extend([method, seconds]);
        }
        cells
    }
}

impl Table {
    pub(crate) fn render(&self, format: Format) -> String {
        let ours: &[&str] = if format == Format::Csv { &COLUMNS } else { &COLUMNS_FOR_PEOPLE };
        let names = ours.iter().copied().chain(self.own_columns.iter().map(String::as_str));
        let mut lines = vec![names.map(|name| format.escape(name)).collect::<Vec<_>>()];
        for row in self.rows() {
            let own_cell = |name| row.own_cells.get(name).map(|text| format.escape(text)).unwrap_or_default();
            lines.push(row.cells(format).into_iter().chain(self.own_columns.iter().map(own_cell)).collect());
        }
        format.lay_out(&lines)
    }
}
