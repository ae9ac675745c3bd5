//! Lists in the shape of the published table: a `size` column, a group for each number of rows, and little else.

use super::Measure;
use crate::puzzle::{self, Variant};
use crate::table::{Cells, Column, Format, Note, Number, Schema, TableContents, cell, schema};

/// A column of such a list.
#[derive(Clone, Copy, PartialEq)]
enum Field<'a> {
    Size,
    /// Says what a line is of, or how it stands.
    Label(Column),
    Result(Column),
    Own(&'a Note),
}

impl Field<'_> {
    fn name(self, format: Format) -> String {
        match self {
            Self::Size => "size".to_owned(),
            Self::Result(Column::Configs) => format.escape("#") + " configs",
            Self::Label(column) | Self::Result(column) => format.escape(column.name()),
            Self::Own(name) => format.escape(&name.text()),
        }
    }

    fn write(self, cells: &Cells, format: Format) -> String {
        let (rows, cols) = (cells.rows.unwrap_or(0), cells.cols.unwrap_or(0));
        match self {
            Self::Size if format == Format::Latex => format!(r"${rows} \times {cols}$"),
            Self::Size => format!("{rows} x {cols}"),
            Self::Label(column) | Self::Result(column) => match column.number(cells) {
                number @ (Number::Whole(_) | Number::AtLeast(_)) => format.number(&number),
                _ => column.write(cells, format),
            },
            Self::Own(name) => cells.notes.0.get(name).map(|note| format.escape(&note.text())).unwrap_or_default(),
        }
    }

    fn is_words(self, lines: &[Cells]) -> bool {
        let is_word = |text: &str| cell::real(text.trim_start_matches('-')).is_none();
        match self {
            Self::Size => true,
            Self::Label(column) | Self::Result(column) => !column.is_numeric(),
            Self::Own(_) => lines.iter().any(|it| cell::content(&self.write(it, Format::Text)).is_some_and(is_word)),
        }
    }

    /// What it tells a reader who expects whole results for plain rooks under the alternating rule, if anything.
    fn news(self, cells: &Cells, format: Format) -> Option<String> {
        let (text, usual) = (self.write(cells, format), Variant::PLAIN_ROOKS);
        let (is_news, phrase) = match self {
            Self::Label(Column::Rule) => (cells.rule == Some(puzzle::Rule::Free), format!("{text} rule")),
            Self::Label(Column::Piece) => (cells.piece.is_some() && cells.variant() != usual, text),
            Self::Label(Column::HomeRows) => {
                (cells.variant().home_rows != usual.home_rows, format!("{text} home rows"))
            }
            Self::Label(Column::Wrap) => (true, format!("on a {text}")),
            Self::Label(Column::Safe) => (cells.variant().safe, "safe".to_owned()),
            Self::Label(Column::Complete) => (cells.complete == Some(false), "partial".to_owned()),
            Self::Label(Column::Status | Column::Method | Column::GoalPly) => (false, text),
            _ => (true, text),
        };
        is_news.then_some(phrase)
    }
}

impl TableContents {
    /// With these measures, or with none of them all results. `format` is one for papers.
    pub(crate) fn paper_list(&self, measures: &[Measure], format: Format) -> Vec<u8> {
        let mut lines = self.lines();
        if self.schema() == Schema::Table {
            lines.sort_by_key(|cells| (cells.puzzle.is_some(), cells.piece.map(|_| cells.variant()), cells.rule));
        }
        let (mut fields, mut title, mut comment) = (self.fields(measures, &lines, format), Vec::new(), Vec::new());
        fields.retain(|&field| match field {
            // The published form must read back: a table takes the usual for granted, and a census nothing.
            Field::Label(_) if format == Format::Published => {
                self.schema() != Schema::Table || lines.iter().any(|cells| field.news(cells, format).is_some())
            }
            Field::Size if format == Format::Published || self.schema() != Schema::ByPly => true,
            Field::Size | Field::Label(_) => {
                let is_constant =
                    |first: &&Cells| lines.iter().all(|it| field.write(it, format) == field.write(first, format));
                let Some(first) = lines.first().filter(is_constant) else { return true };
                match field.news(first, format) {
                    Some(phrase) => title.push(phrase),
                    None => comment.push(format!("{} {}", field.name(Format::Text), field.write(first, Format::Text))),
                }
                false
            }
            Field::Result(_) | Field::Own(_) => true,
        });

        let group = |cells: &Cells| {
            let ((rows, cols, rule, variant), puzzle, ply) = cells.key();
            // Each puzzle of a table has one row, and they stand together.
            (puzzle.0.is_none() || self.schema() != Schema::Table).then(|| (rows, ply.and(cols), rule, variant, puzzle))
        };
        let line = |cells: &Cells| fields.iter().map(|field| field.write(cells, format)).collect();
        let groups: Vec<Vec<_>> =
            lines.chunk_by(|a, b| group(a) == group(b)).map(|lines| lines.iter().map(line).collect()).collect();
        let header: Vec<_> = fields.iter().map(|field| (field.name(format), field.is_words(&lines))).collect();
        let comment = if comment.is_empty() { String::new() } else { format!("% {}\n", comment.join(", ")) };
        let groups: Vec<_> = groups.iter().map(Vec::as_slice).collect();
        (comment + &format.lay_out_groups(&title.join(", "), &header, &groups)).into_bytes()
    }

    /// All that the list may have, but for those that are empty and were not asked for.
    fn fields<'a>(&'a self, measures: &'a [Measure], lines: &[Cells], format: Format) -> Vec<Field<'a>> {
        use Column::*;
        let is_filled = |field: &Field| lines.iter().any(|cells| !field.write(cells, Format::Text).is_empty());
        let columns = self.schema().columns(self.with().for_lines(lines));
        let has = |wanted: &[Column]| wanted.iter().copied().filter(|it| columns.contains(it)).collect::<Vec<_>>();
        let naming = has(&[Piece, HomeRows, Wrap, Safe, Puzzle, Fingerprint, Rule]);
        let needs_fingerprints =
            schema::has_namesakes(lines) || (format, self.schema()) == (Format::Published, Schema::Table);
        let naming = naming.into_iter().filter(|&column| column != Fingerprint || needs_fingerprints);
        let mut fields: Vec<_> = [Field::Size].into_iter().chain(naming.map(Field::Label).filter(is_filled)).collect();
        fields.extend(has(&[Ply]).into_iter().map(Field::Result));

        let has_rule = |rule| lines.iter().any(|cells| cells.rule == Some(rule));
        let (has_free, has_turns) = (has_rule(puzzle::Rule::Free), has_rule(puzzle::Rule::Alternating));
        let is_result = |&column: &Column| match column {
            W | B => has_turns || !has_free,
            Plies => has_free,
            MaxPly if self.schema() == Schema::ByPly => false,
            Configs | Count => true,
            _ => is_filled(&Field::Result(column)),
        };
        let results = has(&[Configs, W, B, Plies, Count, Reachable, MaxPly, Antipodes, Solutions]);
        fields.extend(results.into_iter().filter(|it| measures.is_empty() && is_result(it)).map(Field::Result));
        for measure in measures {
            let field = match measure {
                Measure::Ours(column) => Field::Result(*column),
                Measure::Own(name, _) => Field::Own(name),
            };
            fields.extend((!fields.contains(&field)).then_some(field));
        }

        let is_whole = measures.is_empty() && format == Format::Latex;
        let standing = has(if is_whole { &[Complete, GoalPly, Status, Method] } else { &[Complete] });
        let notes = self.extras().own_columns.iter().filter(|_| is_whole).map(Field::Own);
        fields.extend(standing.into_iter().map(Field::Label).chain(notes).filter(is_filled));
        fields
    }
}
