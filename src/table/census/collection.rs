//! The censuses of one file, or of several.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::read::CensusFile;
use super::subject::{Origin, Subject};
use super::tally::Census;
use crate::error::{Error, Result};
use crate::puzzle::{Board, Rule};
use crate::system::control::Waiter;
use crate::table::column::Cells;
use crate::table::notes::Margin;
use crate::table::schema::{self, Schema, With};
use crate::table::sheet::Sheet;
use crate::table::store::{self, Stored};
use crate::table::style::Format;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Censuses {
    schema: Schema,
    /// In the order of their subjects. Only those of unknown origin can share one.
    all: Vec<Census>,
    pub(in crate::table) margin: Margin,
}

impl Censuses {
    /// None yet, to be written by ply or as a summary.
    pub(crate) fn new(schema: Schema) -> Self {
        Self { schema, all: Vec::new(), margin: Margin::default() }
    }

    pub(in crate::table) fn from_sheet(sheet: &Sheet, schema: Schema) -> Result<Self> {
        let CensusFile { censuses, faults, gaps, mut margin, .. } = CensusFile::read(sheet, schema)?;
        faults.into_iter().next().map_or(Ok(()), Err)?;
        margin.warnings.extend(gaps);
        let mut read = Self { margin, ..Self::new(schema) };
        censuses.into_iter().try_for_each(|census| read.add(census)).map(|()| read)
    }

    pub(crate) fn schema(&self) -> Schema {
        self.schema
    }

    pub(crate) fn all(&self) -> &[Census] {
        &self.all
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// What the reader passed over or mended, for the user to hear of.
    pub(crate) fn warnings(&self) -> &[String] {
        &self.margin.warnings
    }

    pub(in crate::table) fn retain(&mut self, is_wanted: impl Fn(&Subject) -> bool) {
        self.all.retain(|census| is_wanted(&census.subject));
    }

    fn places(&self, key: (&Origin, Board, Rule)) -> Range<usize> {
        self.all.partition_point(|it| it.subject.key() < key)..self.all.partition_point(|it| it.subject.key() <= key)
    }

    /// Whether it has the census of `subject` as far as `max_ply`, which for a whole one is `u32::MAX`. Fails if it has
    /// that of another puzzle of the same name.
    pub(crate) fn has(&self, subject: &Subject, max_ply: u32) -> Result<bool> {
        let Some(census) = self.all[self.places(subject.key())].first() else { return Ok(false) };
        let named = |error| Error::Contradiction(format!("{error} in {}; rename the puzzle file", census.source));
        census.subject.merged_with(subject).map_err(named)?;
        Ok(subject.origin != Origin::Unknown && census.reaches(max_ply, self.schema))
    }

    /// After an `Error::Contradiction` all is as it was.
    pub(crate) fn add(&mut self, mut census: Census) -> Result<()> {
        let places = self.places(census.subject.key());
        if census.subject.origin == Origin::Unknown {
            if let Some(known) = self.all.iter_mut().find(|known| known.repeats(&census)) {
                known.take_notes(&census);
                return Ok(());
            }
        } else if !places.is_empty() {
            census = self.all[places.start].merged_with(&census)?;
            self.all.remove(places.start);
        }
        let unknown = self.places((&Origin::Unknown, census.subject.board, census.subject.rule));
        let joined: Vec<_> = self.all.extract_if(unknown, |unknown| census.repeats(unknown)).collect();
        joined.iter().for_each(|unknown| census.take_notes(unknown));
        self.all.insert(self.places(census.subject.key()).end, census);
        Ok(())
    }

    pub(in crate::table) fn lines(&self) -> Vec<Cells> {
        self.all.iter().flat_map(|census| census.cells(self.schema)).collect()
    }

    /// In CSV the user's notes have the bytes that they had. All else is UTF-8.
    pub(crate) fn render(&self, format: Format) -> Vec<u8> {
        let lines = self.lines();
        let columns = self.schema.columns_for(With::default(), &lines, format);
        schema::render(&columns, &self.margin.own_columns, &lines, format)
    }

    /// Fails if no file could tell two of them apart.
    pub(crate) fn check_distinct(&self) -> Result<()> {
        let Some([one, other]) = self.all.array_windows().find(|[a, b]| a.subject.key() == b.subject.key()) else {
            return Ok(());
        };
        Err(one.contradiction(&format!("{} and {} differ, and one file cannot hold both", one.source, other.source)))
    }

    /// Writes these in place of the file at `path`. If that drops anything, gives the name that the old file is kept under.
    pub(crate) fn replace(&self, path: &Path, waiter: &Waiter) -> Result<Option<PathBuf>> {
        store::replace(path, self, waiter, |old| {
            let mut both = self.clone();
            old.all.into_iter().all(|census| census.notes.is_empty() && both.add(census).is_ok())
                && both.render(Format::Csv) == self.render(Format::Csv)
        })
    }
}

impl Stored for Censuses {
    fn like(&self, sheet: Option<&Sheet>) -> Result<Self> {
        sheet.map_or_else(|| Ok(Self::new(self.schema)), |sheet| Self::from_sheet(sheet, self.schema))
    }

    fn absorb(&mut self, other: &Self) -> Vec<Error> {
        self.margin.join(&other.margin);
        other.all.iter().filter_map(|census| self.add(census.clone()).err()).collect()
    }

    fn len(&self) -> usize {
        self.all.len()
    }

    fn margin(&mut self) -> &mut Margin {
        &mut self.margin
    }

    fn csv(&self) -> Result<Vec<u8>> {
        self.check_distinct().map(|()| self.margin.marked(self.render(Format::Csv)))
    }
}
