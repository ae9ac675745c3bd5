//! Puzzle files in sweeps, tables and proofs.

use std::fs;
use std::path::Path;

use tempfile::{TempDir, tempdir};

use crate::common::{column, run, run_in};

const ORDERS: [&str; 6] = ["RNK", "RKN", "NRK", "NKR", "KRN", "KNR"];
const ALL: &str = "--puzzle RNK.toml RKN.toml NRK.toml --puzzle NKR.toml KRN.toml KNR.toml";

fn write_order(folder: &Path, name: &str, order: &str) {
    fs::write(folder.join(format!("{name}.toml")), format!("start = '{}/3/3/{order}'", order.to_lowercase())).unwrap();
}

fn orders() -> TempDir {
    let folder = tempdir().unwrap();
    ORDERS.iter().for_each(|order| write_order(folder.path(), order, order));
    folder
}

#[test]
fn a_family_is_swept_beside_swaps_and_only_an_edited_file_is_computed_again() {
    let folder = orders();
    let (run, table) =
        (|args: &str| run_in(folder.path(), args), || fs::read_to_string(folder.path().join("t.csv")).unwrap());
    run("sweep 3x3 --out t.csv").exits(0);
    assert!(!table().contains("fingerprint"));
    let sweep = format!("sweep {ALL} --proofs p --out t.csv");
    run(&format!("{sweep} --time-limit 0s")).exits(3);
    run(&format!("{sweep} --shard 0/2")).exits(0);
    run(&sweep).exits(0).says("3 of 6 boards are already");
    assert_eq!(column(&table(), "puzzle"), ["", "KNR", "KRN", "NKR", "NRK", "RKN", "RNK"]);
    assert_eq!(column(&table(), "piece"), ["rook", "", "", "", "", "", ""]);
    // Mirror images.
    assert_eq!(column(&table(), "plies")[1], column(&table(), "plies")[6]);

    let before = table();
    write_order(folder.path(), "KNR", "KQR");
    run(&sweep).exits(0).says("5 of 6 boards are already");
    assert!(before.lines().all(|line| table().contains(line)) && table().lines().count() == 9);
    let proofs =
        fs::read_dir(folder.path().join("p")).unwrap().map(|it| format!("p/{}", it.unwrap().file_name().display()));
    run(&format!("check t.csv {}", proofs.collect::<Vec<_>>().join(" "))).exits(0).says("the proofs confirm 7 of 8");
    let proof = folder.path().join(format!("p/RNK-{}.proof", column(&before, "fingerprint")[6]));
    let text = fs::read_to_string(&proof).unwrap();
    fs::write(&proof, text.replacen("by line\n", "by line\na1-a2", 1)).unwrap();
    run(&sweep).exits(0).says("is to be made again");
    assert_eq!(fs::read_to_string(&proof).unwrap(), text);
    run("check t.csv").exits(3).says("give its file with --puzzle");
    run(&format!("check t.csv {ALL}")).exits(3).says("\"KNR\"");

    run("show t.csv --grid").exits(0).says("plies: rook");
    run("show t.csv --grid --puzzle KNR").exits(2).says("two puzzles have that name");
    run("plot t.csv --out t.svg").exits(0);
    for format in ["csv", "published", "markdown"] {
        fs::write(folder.path().join("copy"), run(&format!("show t.csv --format {format}")).exits(0).stdout).unwrap();
        let merged = run("merge copy t.csv").exits(0).stdout;
        assert_eq!(column(&merged, "fingerprint"), column(&table(), "fingerprint"), "{format}");
    }
}

#[test]
fn a_changed_number_or_a_lost_name_of_a_puzzles_row_is_found() {
    let folder = orders();
    let table = run_in(folder.path(), "sweep --puzzle RNK.toml --with census,solutions").exits(0).stdout;
    let check = |table: &str| {
        fs::write(folder.path().join("t.csv"), table).unwrap();
        run_in(folder.path(), "check t.csv --puzzle RNK.toml")
    };
    check(&table).exits(0);
    let (header, row) = table.split_once('\n').unwrap();
    let with = |name: &str, text: &str| {
        let cells =
            header.split(',').zip(row.trim().split(',')).map(|(column, cell)| if column == name { text } else { cell });
        format!("{header}\n{}\n", cells.collect::<Vec<_>>().join(","))
    };
    for name in ["configs", "w", "b", "plies", "reachable", "max_ply", "antipodes", "solutions"] {
        check(&with(name, &(column(&table, name)[0].parse::<u64>().unwrap() + 2).to_string())).exits(1);
    }
    check(&with("puzzle", "")).exits(2).says("puzzle is gone");
    check(&with("fingerprint", "")).exits(2).says("fingerprint is gone");
}

#[test]
fn where_black_moves_first_w_is_odd() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("b.toml"), "first = 'black'\nstart = 'rrr/3/RRR'").unwrap();
    let run = |args: &str| run_in(folder.path(), args);
    run("sweep --puzzle b.toml --proofs p --out t.csv").exits(0);
    let table = run("merge t.csv t.csv").exits(0).stdout;
    assert_eq!(["w", "b", "plies"].map(|name| column(&table, name).remove(0)), ["17", "16", "16"]);
    let proof = format!("p/b-{}.proof", column(&table, "fingerprint")[0]);
    run(&format!("check t.csv {proof}")).exits(0).says("w 17, b 16").says("confirm 1 of 1");
    run("check t.csv --puzzle b.toml").exits(0);
    fs::write(
        folder.path().join("t.csv"),
        table.replacen(",w,b,", ",b,w,", 1).replace("w_m", "x").replace("b_m", "w_m").replace("x", "b_m"),
    )
    .unwrap();
    assert_ne!(run("check t.csv --puzzle b.toml").code, 0);
}

#[test]
fn censuses_take_many_files_and_another_start() {
    let folder = orders();
    let summary =
        run_in(folder.path(), &format!("census {ALL} --rule alternating,free --summary --max-ply 2")).exits(0);
    assert_eq!(column(&summary.stdout, "puzzle").len(), 12);
    let moved = run("census 3x3 --from rrr/R2/1RR --first b --max-ply 1").exits(0).stdout;
    assert_eq!(column(&moved, "count"), ["1", "2"]);
    assert_eq!(column(&moved, "puzzle"), ["rook from rrr/R2/1RR"; 2]);
    assert_eq!(run("census 3x3 --from rrr/3/RRR").exits(0).stdout, run("census 3x3").stdout);
    run("census 3x3 --from rrr/3/RR1").exits(2).says("--from");
}

#[test]
fn stored_rows_and_proofs_of_puzzles_and_wrapped_swaps_still_hold() {
    run("check tests/stored/table-v4.csv tests/stored/three.proofs").exits(0).says("the proofs confirm 4 of 4");
    run("check tests/stored/census-v6.csv --puzzle puzzles/wheel.toml").exits(0);
}

#[test]
fn puzzles_that_differ_only_in_their_goals_are_told_apart() {
    let folder = tempdir().unwrap();
    let (run, path) = (|args: &str| run_in(folder.path(), args), |name: &str| folder.path().join(name));
    fs::create_dir(path("other")).unwrap();
    for (name, goal) in [("near", "n1n/1N1/N2"), ("far", "N1N/3/n1n"), ("other/far", "n1N/3/N1n")] {
        fs::write(path(&format!("{name}.toml")), format!("start = 'n1n/3/N1N'\ngoal = '{goal}'\nrule = 'free'"))
            .unwrap();
    }
    run("census --puzzle far.toml other/far.toml").exits(2).says("differ only in their goals");
    run("census --puzzle far.toml near.toml --out c.csv").exits(0);
    fs::write(path("c.md"), run("show c.csv --format markdown").exits(0).stdout.clone()).unwrap();
    for files in ["far.toml near.toml", "near.toml far.toml"] {
        run(&format!("check c.md --puzzle {files}")).exits(0);
    }
    run("check c.md --puzzle other/far.toml far.toml near.toml").exits(3);
    let lines = fs::read_to_string(path("c.csv")).unwrap().lines().count();
    assert_eq!(run("merge c.csv c.md").exits(0).stdout.lines().count(), lines);
}

#[test]
fn a_puzzles_row_reads_back_from_every_form_under_any_name() {
    let folder = tempdir().unwrap();
    let (run, path) = (|args: &str| run_in(folder.path(), args), |name: &str| folder.path().join(name));
    ["NA", "007", "12"].into_iter().zip(ORDERS).for_each(|(name, order)| write_order(folder.path(), name, order));
    run("sweep --puzzle NA.toml 007.toml 12.toml --out t.csv").exits(0);
    let table = fs::read_to_string(path("t.csv")).unwrap();
    assert_eq!(column(&table, "puzzle"), ["'007", "12", "'NA"]);
    fs::write(path("t.csv"), table.replace(",12,p", ",a b,p")).unwrap();
    for format in ["text", "markdown"] {
        fs::write(path("shown"), run(&format!("show t.csv --format {format}")).exits(0).stdout.clone()).unwrap();
        assert_eq!(column(&run("merge shown").exits(0).stdout, "puzzle"), ["'007", "'NA", "a b"]);
    }
}
