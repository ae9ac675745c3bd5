//! Printing in the order asked for, while the work goes cheapest first.

use std::collections::BTreeMap;

use super::output::Output;
use crate::error::Result;

/// Prints each numbered text as soon as all before it have come.
pub(super) struct InOrder<'a> {
    output: Output<'a>,
    next: usize,
    waiting: BTreeMap<usize, String>,
}

impl<'a> InOrder<'a> {
    pub(super) fn new(mut output: Output<'a>, header: &str) -> Result<Self> {
        output.print(header)?;
        Ok(Self { output, next: 0, waiting: BTreeMap::new() })
    }

    pub(super) fn print(&mut self, number: usize, text: String) -> Result<()> {
        self.waiting.insert(number, text);
        while let Some(text) = self.waiting.remove(&self.next) {
            self.output.print(text)?;
            self.next += 1;
        }
        Ok(())
    }

    /// Prints what still waits, whatever is missing before it.
    pub(super) fn finish(mut self) -> Result<()> {
        self.waiting.into_values().try_for_each(|text| self.output.print(text))?;
        self.output.finish()
    }
}
