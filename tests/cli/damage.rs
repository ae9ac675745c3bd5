//! Damaged checkpoints and failing disks: an error that names the file, and never a wrong number.

use std::fs;
use std::path::Path;

use tempfile::{TempDir, tempdir};

use crate::common::{column, run, run_in};

const MANIFEST: &str = "3x4-alternating-census.checkpoint";
const BITS: &str = "3x4-alternating-census.a.0.bits";
const CENSUS: &str = "census 3x4 --work-dir . --verbose";

/// A work folder in the middle of a folded search, as format version 1 wrote it.
fn stored_folder() -> TempDir {
    let (folder, stored) = (tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored"));
    for name in [MANIFEST, BITS] {
        fs::copy(stored.join("checkpoint-v1").join(name), folder.path().join(name)).unwrap();
    }
    folder
}

fn edit(path: &Path, change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = fs::read(path).unwrap();
    change(&mut bytes);
    fs::write(path, &bytes).unwrap();
    bytes
}

#[track_caller]
fn assert_refused(name: &str, reason: &str, damage: impl FnOnce(&mut Vec<u8>)) {
    let folder = stored_folder();
    let damaged = edit(&folder.path().join(name), damage);
    let refused = run_in(folder.path(), CENSUS).exits(3).says(name).says(reason);
    assert_eq!(column(&refused.stdout, "count"), [""; 0]);
    assert_eq!(fs::read(folder.path().join(name)).unwrap(), damaged, "the evidence stays");
}

#[test]
fn a_stored_checkpoint_resumes_with_any_kernel() {
    let expected = run("census 3x4 --method hashed").exits(0).stdout;
    for flags in ["", "--kernel portable --threads 1"] {
        let folder = stored_folder();
        run_in(folder.path(), "status .").exits(0).says("3x4 alternating census: checkpoint at ply 9");
        let resumed = run_in(folder.path(), &format!("{CENSUS} {flags}")).exits(0);
        assert!(!resumed.stderr.contains("ply 9:"), "{}", resumed.stderr);
        assert_eq!(resumed.says("resuming from the checkpoint at ply 9").stdout, expected);
    }
}

#[test]
fn a_flipped_bit_is_found_anywhere() {
    let mut random = fastrand::Rng::with_seed(1);
    for name in [MANIFEST, BITS].repeat(20) {
        assert_refused(name, "", |bytes| {
            let at = random.usize(..bytes.len());
            bytes[at] ^= 1 << random.u8(..8);
        });
    }
}

#[test]
fn a_short_or_missing_file_is_found() {
    for name in [MANIFEST, BITS] {
        assert_refused(name, "damaged", Vec::clear);
        assert_refused(name, "damaged", |bytes| bytes.truncate(bytes.len() - 1));
    }
    let folder = stored_folder();
    fs::remove_file(folder.path().join(BITS)).unwrap();
    run_in(folder.path(), CENSUS).exits(3).says(BITS).says("is missing");
}

#[test]
fn a_newer_format_is_refused() {
    assert_refused(MANIFEST, "has format version 4", |bytes| bytes["rookswap checkpoint ".len()] = b'4');
}

#[test]
fn another_puzzles_checkpoint_fails_one_board_and_not_the_sweep() {
    let (folder, name) = (stored_folder(), "4x3-alternating-shortest.checkpoint");
    fs::rename(folder.path().join(MANIFEST), folder.path().join(name)).unwrap();
    let found = run_in(folder.path(), "sweep 4x3 4x4 --method bfs --work-dir .")
        .exits(3)
        .says(name)
        .says("another puzzle")
        .stdout;
    assert_eq!(column(&found, "status"), ["failed", "exact"]);
    assert_eq!(column(&found, "w"), ["", "18"]);
}

#[test]
fn the_advice_for_a_damaged_checkpoint_works() {
    let folder = stored_folder();
    edit(&folder.path().join(BITS), |bytes| bytes.fill(0xff));
    run_in(folder.path(), CENSUS).exits(3).says("remove").says(MANIFEST);
    edit(&folder.path().join(MANIFEST), Vec::clear);
    run_in(folder.path(), "status .").exits(3).says(MANIFEST);
    fs::remove_file(folder.path().join(MANIFEST)).unwrap();
    assert_eq!(run_in(folder.path(), CENSUS).exits(0).stdout, run("census 3x4").stdout);
}

#[test]
fn only_the_searchs_own_arrays_are_removed() {
    let folder = stored_folder();
    let foreign = ["notes.txt", "mine.bits", "3x4-alternating-census.a.0.bits.bak", "3x4-alternating-census.c.0.bits"];
    foreign.iter().for_each(|name| fs::write(folder.path().join(name), name).unwrap());
    run_in(folder.path(), CENSUS).exits(0);
    run_in(folder.path(), &format!("{CENSUS} --recompute")).exits(0);
    for name in foreign {
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), name);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), foreign.len() + 1, "the manifest stays");
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_checkpoint_and_the_table_whole() {
    let folder = stored_folder();
    let with_small_files = |args: &str| {
        let mut shell = std::process::Command::new("sh");
        shell.current_dir(&folder).args(["-c", "ulimit -f 1 && exec \"$0\" \"$@\"", env!("CARGO_BIN_EXE_rookswap")]);
        crate::common::Run::from(shell.args(args.split(' ')).output().unwrap()).exits(3)
    };
    run_in(folder.path(), "sweep --rows 2 --cols 1-20 --out t.csv").exits(0);
    let contents = || [MANIFEST, BITS, "t.csv"].map(|name| fs::read(folder.path().join(name)).unwrap());
    let before = contents();

    with_small_files(&format!("{CENSUS} --checkpoint-every 0s")).says("cannot write");
    let rescued = with_small_files("sweep 3x3 --out t.csv").says("cannot write t.csv").stdout;
    assert_eq!(column(&rescued, "w"), ["16"]);
    assert_eq!(contents(), before);
    assert_eq!(run_in(folder.path(), CENSUS).exits(0).says("resuming").stdout, run("census 3x4").stdout);
}

/// Searches that ran out of disk space within a level, as format version 2 wrote them.
const TILED: [&str; 3] =
    ["census 5x4", "census 5x4 --piece bishop --method bfs", "sweep 5x4 --piece knight --free --method bfs"];

#[test]
fn stored_tiles_resume_with_any_kernel() {
    let results = |csv: &str| column(csv, if csv.contains("count") { "count" } else { "plies" });
    for (args, flags) in TILED.into_iter().zip(["", "--kernel portable", "--threads 1"]) {
        let folder = crate::released::copy_of(&["checkpoint-v2"]);
        let resumed = run_in(folder.path(), &format!("{args} {flags} --work-dir .")).exits(0).says("resuming from");
        assert_eq!(results(&resumed.stdout), results(&run(args).exits(0).stdout), "{args}");
    }
}

/// Likewise with regions, as version 3 wrote them: with the mirror, and with both parities.
const BY_REGIONS: [&str; 2] = ["census 3x6 --max-ply 12", "census --puzzle eight.toml"];

#[test]
fn stored_regions_resume_with_any_kernel() {
    for (args, flags) in BY_REGIONS.into_iter().zip(["--kernel portable", "--threads 3"]) {
        let folder = crate::released::copy_of(&["checkpoint-v3"]);
        let run = |more: &str| run_in(folder.path(), &format!("{args} {more}")).exits(0);
        let resumed = run(&format!("{flags} --method bfs --work-dir .")).says("resuming from");
        assert_eq!(column(&resumed.stdout, "count"), column(&run("--method hashed").stdout, "count"), "{args}");
    }
}

#[test]
fn damaged_tiles_are_named_and_never_used() {
    assert_damage_is_named("checkpoint-v2", "5x4-alternating", TILED[0]);
}

#[test]
fn damaged_regions_are_named_and_never_used() {
    assert_damage_is_named("checkpoint-v3", "3x6", &format!("{} --method bfs", BY_REGIONS[0]));
}

fn assert_damage_is_named(stored: &str, prefix: &str, census: &str) {
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..12 {
        let folder = crate::released::copy_of(&[stored]);
        let names = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<_> = names.filter(|name| name.starts_with(prefix) && name.ends_with(".tiles")).collect();
        names.sort();
        let name = names.swap_remove(random.usize(..names.len()));
        let path = folder.path().join(&name);
        match round {
            0 => fs::remove_file(&path).unwrap(),
            1 => drop(edit(&path, |bytes| bytes.truncate(bytes.len() - 1))),
            2 => drop(fs::copy(folder.path().join(&names[0]), &path).unwrap()),
            // Half of these hit the first record's length or checksum.
            _ => drop(edit(&path, |bytes| {
                let at = random.usize(..if round % 2 == 0 { 16 } else { bytes.len() });
                bytes[at] ^= 1 << random.u8(..8);
            })),
        }
        let refused = run_in(folder.path(), &format!("{census} --work-dir .")).exits(3).says(&name).says("remove");
        assert_eq!(column(&refused.stdout, "count"), [""; 0]);
        assert!(round == 0 || path.exists(), "the evidence stays");
    }
}
