//! Censuses through files.
