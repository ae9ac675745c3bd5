//! A table as a list, a grid or a b-file.

use std::path::Path;

use super::filter::{Filter, advise_choosing};
use super::measure::Measure;
use super::sequence::{Along, Sequence};
use super::slice::Slice;
use crate::error::{Error, Result};
use crate::output::destination::would_be_lost;
use crate::output::{Content, Output};
use crate::puzzle::Rule;
use crate::search::Search;
use crate::system::files::place;
use crate::table::{self, Census, Column, Contents, Format, Origin, Schema, Table};

/// What to show of a table, and how.
///
/// ```
/// use rookswap::{Format, Table, View, ViewKind};
///
/// let mut view = View::new(ViewKind::Grid, Format::Markdown);
/// view.columns = vec!["w".into(), "b".into()];
/// view.filter.rows = Some(4..=4);
/// assert!(Table::published().view(&view)?.contains("18"));
/// # Ok::<(), rookswap::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct View {
    /// Its shape.
    pub kind: ViewKind,
    /// Its style. A b-file has its own.
    pub format: Format,
    /// Its rows.
    pub filter: Filter,
    /// Any numeric columns. With none, a list has all, and the others have `plies`, or `max_ply` of censuses.
    pub columns: Vec<String>,
    /// What stands for a term or a cell that is proved impossible.
    pub never: Option<i64>,
}

/// The shape of a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ViewKind {
    /// A line for each row.
    List,
    /// A cell for each board.
    Grid,
    /// An OEIS b-file, up to the first term that is not exact.
    BFile(Along),
}

impl Table {
    /// The text of a view, which is empty for a b-file with no exact term.
    ///
    /// # Errors
    /// If it has no such rows or columns, or the view would have to choose among several kinds of swap.
    pub fn view(&self, view: &View) -> Result<String> {
        view.render(self).map(|(text, _)| String::from_utf8_lossy(&text).into_owned())
    }

    /// Writes a view to an [`Output`], and says whether there was anything to write. A CSV list may replace its last
    /// copy, if that has no other results.
    ///
    /// # Errors
    /// As for [`view`](Self::view) and [`Output::open`].
    pub fn show(&self, view: &View, out: &Path, search: &Search) -> Result<bool> {
        let (all, progress) = (&self.contents, search.waiter().progress);
        let is_copy = (view.format, view.kind) == (Format::Csv, ViewKind::List)
            && !place::is_stream(out)
            && table::kind_at(out) == Some(all.schema());
        let mut output =
            Output::open(out, if is_copy { all.schema().into() } else { Content::Text }, &self.files, search)?;
        if is_copy && !all.has_results_of(out) {
            return Err(would_be_lost(out, &format!("{} with results that the inputs lack", all.schema())));
        }
        let (text, stop) = view.render(self)?;
        if text.is_empty() {
            let reason = stop.as_deref().unwrap_or("no board on that line has a solution in the table");
            progress.warn(&format!("the sequence has no exact term: {reason}"));
            return Ok(false);
        }
        stop.iter().for_each(|reason| progress.note(&format!("the sequence stops early: {reason}")));
        output.print(text)?;
        if let Some(backup) = is_copy.then(|| all.back_up_what_it_lacks(out)).transpose()?.flatten() {
            let backup = backup.display();
            progress.note(&format!("the old file has text of its own that the inputs lack, and is kept as {backup}"));
        }
        output.finish().map(|()| true)
    }
}

impl View {
    /// Of all rows, and the usual columns.
    pub fn new(kind: ViewKind, format: Format) -> Self {
        Self { kind, format, filter: Filter::default(), columns: Vec::new(), never: None }
    }

    /// With why a b-file stops early.
    fn render(&self, table: &Table) -> Result<(Vec<u8>, Option<String>)> {
        let (data, format) = (&self.filter.narrow(table), self.format);
        let text = match self.kind {
            ViewKind::BFile(along) => {
                let (title, Sequence { text, stop }) =
                    self.sequence(table, data, along, self.only_view(table, "a b-file")?)?;
                let text = if text.is_empty() { text } else { format!("# {}\n{text}", Format::Text.escape(&title)) };
                return Ok((text.into_bytes(), stop));
            }
            ViewKind::Grid => {
                let views = if format == Format::Csv {
                    vec![self.only_view(table, "a CSV grid")?]
                } else {
                    self.filter.views(table)?
                };
                let grid = |view| {
                    let (slice, measures) = self.slice_and_measures(table, data, view)?;
                    Ok(slice.grid(&measures, self.never, &table::published(), format))
                };
                views.into_iter().map(grid).collect::<Result<Vec<_>>>()?.join("\n").into_bytes()
            }
            ViewKind::List if self.columns.is_empty() && format == Format::Csv => data.csv()?,
            ViewKind::List if self.columns.is_empty() => data.render(format),
            ViewKind::List => data.list(&self.measures(data, false)?, format),
        };
        Ok((text, None))
    }

    fn measures(&self, data: &Contents, by_board: bool) -> Result<Vec<Measure>> {
        self.columns.iter().map(|name| data.measure(name, by_board)).collect()
    }

    fn only_view(&self, table: &Table, what: &str) -> Result<(Origin, Rule)> {
        let mut views = self.filter.views(table)?;
        let pieces = views.len();
        let error = || Error::input(format!("{what} shows one piece, and --piece names {pieces}"));
        views.pop().filter(|_| pieces == 1).ok_or_else(error)
    }

    fn slice_and_measures<'a>(
        &self,
        table: &Table,
        data: &'a Contents,
        (origin, rule): (Origin, Rule),
    ) -> Result<(Slice<'a>, Vec<Measure>)> {
        let slice = data.slices()?.into_iter().find(|slice| (&slice.origin, slice.rule) == (&origin, rule));
        let (slice, mut measures) = (slice.ok_or_else(|| self.filter.no_rows(table))?, self.measures(data, true)?);
        if measures.is_empty() {
            measures.push(data.usual_measure());
        }
        measures.iter().try_for_each(|measure| measure.check_rule(slice.rule))?;
        Ok((slice, measures))
    }

    /// With its title.
    fn sequence(
        &self,
        table: &Table,
        data: &Contents,
        along: Along,
        view: (Origin, Rule),
    ) -> Result<(String, Sequence)> {
        if along != Along::Plies {
            let (slice, measures) = self.slice_and_measures(table, data, view)?;
            let [measure] = &measures[..] else { return Err(Error::input("a b-file takes one --column")) };
            return Ok((
                format!("{}, along {along}", slice.title(&measures)),
                slice.sequence(measure, along, self.never)?,
            ));
        }
        let censuses = match data {
            Contents::Censuses(censuses) if censuses.schema() == Schema::ByPly => censuses.all(),
            _ => {
                return Err(Error::input(format!(
                    "--b-file plies needs a census by ply, and this is {}",
                    data.schema()
                )));
            }
        };
        if self.measures(data, false)?.iter().any(|measure| *measure != Measure::Ours(Column::Count)) {
            return Err(Error::input("--b-file plies writes the column count, and no other"));
        }
        let is_shown = |census: &&Census| (&census.subject.origin, census.subject.rule) == (&view.0, view.1);
        match censuses.iter().filter(is_shown).collect::<Vec<_>>()[..] {
            [census] => {
                let title = format!("count by ply: {} {}, {} rule", census.subject.board, view.0, view.1);
                Ok((title, census.sequence()))
            }
            ref several => {
                Err(advise_choosing(format_args!("a b-file takes one census, and there are {}", several.len())))
            }
        }
    }
}
