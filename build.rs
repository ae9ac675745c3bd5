//! Sets `ROOKSWAP_VERSION`, which is like `0.2.0+1a2b3c4` where the commit is known.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

const COMMIT_DIGITS: usize = 7;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let commit = packaged_commit().or_else(checked_out_commit);
    let suffix = commit.and_then(|commit| Some(format!("+{}", commit.get(..COMMIT_DIGITS)?))).unwrap_or_default();
    println!("cargo::rustc-env=ROOKSWAP_VERSION={}{suffix}", env::var("CARGO_PKG_VERSION").unwrap_or_default());
}

/// What `cargo package` has recorded.
fn packaged_commit() -> Option<String> {
    let record = fs::read_to_string(".cargo_vcs_info.json").ok()?;
    Some(record.split_once("\"sha1\"")?.1.split('"').nth(1)?.to_owned())
}

fn checked_out_commit() -> Option<String> {
    let path_of = |name: &str| git(&["rev-parse", "--git-path", name]);
    // Cargo takes a missing file for a changed one, and a packed branch has none until its next commit.
    let branch = git(&["symbolic-ref", "--quiet", "HEAD"]).and_then(|branch| path_of(&branch));
    let branch = branch.as_ref().and_then(|file| Path::new(file).ancestors().find(|path| path.exists()));
    let others = ["HEAD", "reftable"].map(path_of);
    for path in others.iter().flatten().map(Path::new).chain(branch).filter(|path| path.exists()) {
        println!("cargo::rerun-if-changed={}", path.display());
    }
    git(&["rev-parse", "--verify", "HEAD"])
}

/// Asks this package's own repository, and never one that a copy of it lies in.
fn git(args: &[&str]) -> Option<String> {
    let output = Command::new("git").arg("--git-dir=.git").args(args).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
