//! The text side, held to the rule book and to real files. No search runs here.

mod common;
mod judging;
mod puzzle_files;
mod reading;
mod writing;
