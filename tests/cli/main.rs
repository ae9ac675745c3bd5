//! Tests of the real binary, one module for each command.

mod atlas;
mod census;
mod check;
#[cfg(feature = "mpi")]
mod cluster;
mod common;
mod credit;
mod damage;
mod default_folder;
mod docs;
mod files;
mod labels;
mod lists;
mod long_censuses;
mod losses;
mod outputs;
mod overnight;
mod paper;
mod pieces;
mod placements;
mod plot;
mod proofs;
mod puzzle_rows;
mod released;
mod requests;
mod results;
mod roll;
mod rules;
mod shards;
mod slurm;
mod solve;
mod sweep;
mod tables;
mod transcripts;
mod verify;
mod waits;
