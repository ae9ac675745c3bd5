//! Going on from what earlier releases stored.

use std::fs;
use std::path::Path;

use tempfile::{TempDir, tempdir};

use crate::common::{column, run, run_in};

/// A folder with these files and folders of `tests/stored`, all side by side.
pub fn copy_of(names: &[&str]) -> TempDir {
    let (folder, stored) = (tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored"));
    for path in names.iter().map(|name| stored.join(name)) {
        let files =
            fs::read_dir(&path).map_or(vec![path.clone()], |all| all.map(|entry| entry.unwrap().path()).collect());
        files.iter().for_each(|file| _ = fs::copy(file, folder.path().join(file.file_name().unwrap())).unwrap());
    }
    folder
}

#[test]
fn a_table_grows_by_other_pieces_and_facts_and_still_fits_its_proof() {
    let folder = copy_of(&["table-v1.csv", "3x3-alternating.proof"]);
    let run = |args| run_in(folder.path(), args).exits(0);
    run("sweep 3x3 --piece rook,king --with solutions --out table-v1.csv");
    let table = fs::read_to_string(folder.path().join("table-v1.csv")).unwrap();
    assert_eq!(column(&table, "plies")[..7], column(include_str!("../stored/table-v1.csv"), "plies"));
    assert_eq!((&column(&table, "solutions")[1][..], &column(&table, "piece")[7][..]), ("48", "king"));
    run("check table-v1.csv 3x3-alternating.proof").says("the proofs confirm 1 of");
}

#[test]
fn a_census_of_unknown_origin_lets_no_board_be_skipped() {
    let folder = copy_of(&["census-v1.csv"]);
    let log = run_in(folder.path(), "census 3x2 --append --out census-v1.csv").exits(0).stderr;
    assert!(!log.contains("already"), "{log}");
    let census = fs::read_to_string(folder.path().join("census-v1.csv")).unwrap();
    assert_eq!(column(&census, "count"), column(include_str!("../stored/census-v1.csv"), "count"));
}

/// That search did not look for the goal, so its running dry must not pass for "unreachable".
#[test]
fn a_census_checkpoint_gives_the_facts_and_another_search_the_lengths() {
    let folder = copy_of(&["checkpoint-v1"]);
    for _ in 0..2 {
        let table = run_in(folder.path(), "sweep 3x4 --with census,solutions --work-dir .").exits(0).stdout;
        assert_eq!(
            ["w", "b", "max_ply", "solutions"].map(|name| column(&table, name).concat()),
            ["20", "19", "20", "232"]
        );
    }
}

#[test]
fn a_swap_resumes_from_the_checkpoint_of_its_puzzle_file() {
    let folder = copy_of(&["checkpoint-v1-knights"]);
    let resumed = run_in(folder.path(), "census 4x4 --piece knight --method bfs --work-dir .").exits(0);
    assert_eq!(resumed.says("resuming from the checkpoint").stdout, run("census 4x4 --piece knight").stdout);
}

#[test]
fn a_journal_resumes_and_a_puzzle_file_is_solved() {
    let folder = copy_of(&["3x3-alternating.bound", "puzzle-1.toml"]);
    let table = run_in(folder.path(), "sweep 3x3 --method bound --work-dir .").exits(0).says("resuming").stdout;
    assert_eq!(column(&table, "b"), ["17"]);
    for method in ["hashed", "bound"] {
        run_in(folder.path(), &format!("solve --puzzle puzzle-1.toml --method {method}")).exits(0).says("unreachable");
    }
}

/// The release ran these from disk. One slab of tiles takes more.
#[test]
fn a_budget_too_small_for_tiles_still_runs_from_disk() {
    let folder = tempdir().unwrap();
    let budgets = "--method bfs --memory 200KiB --disk 5MiB --work-dir w";
    let tight = |args: &str| run_in(folder.path(), &format!("{args} {budgets}")).exits(0);
    tight("census 5x4 --max-ply 7 --checkpoint-every 0s");
    assert_eq!(tight("census 5x4").says("resuming").stdout, run("census 5x4").stdout);
    assert_eq!(column(&tight("sweep 5x4").stdout, "b"), ["17"]);
    run_in(folder.path(), "census 5x4 --memory 200KiB --disk 1MiB --work-dir v").exits(3).says("needs");
}

#[test]
fn a_stored_count_of_lines_goes_on_and_a_damaged_one_is_named() {
    for method in ["bfs", "bound", "hashed"] {
        let args = format!("solve 4x4 --piece king --count --format json --method {method} --work-dir .");
        let (folder, name) = (copy_of(&["ways-v1"]), format!("4x4-king-alternating-count.{method}.ways"));
        let whole = fs::read(folder.path().join(&name)).unwrap();
        fs::write(folder.path().join(&name), &whole[..whole.len() - 1]).unwrap();
        run_in(folder.path(), &args).exits(3).says(&name).says("damaged");
        fs::write(folder.path().join(&name), whole).unwrap();
        run_in(folder.path(), &args).exits(0).says("count: resuming from ply").says("60765788415844");
        assert!(!folder.path().join(&name).exists());
    }
}

#[test]
fn a_table_of_distances_goes_on_from_its_file() {
    let whole = run("distances 4x3 --piece knight").exits(0).stdout;
    let (folder, name) = (copy_of(&["distances-v1"]), "4x3-knight-alternating-distances.plies");
    let (path, args) = (folder.path().join(name), "distances 4x3 --piece knight --work-dir .");
    let saved = fs::read(&path).unwrap();
    run_in(folder.path(), "status .").exits(0).says("4x3 knight alternating distances: checkpoint");
    fs::write(&path, [&saved[..saved.len() - 1], &[!saved[saved.len() - 1]]].concat()).unwrap();
    run_in(folder.path(), args).exits(3).says(name).says("damaged");
    fs::write(&path, saved).unwrap();
    assert_eq!(run_in(folder.path(), args).exits(0).says("has 6 plies of distances").stdout, whole);
}
