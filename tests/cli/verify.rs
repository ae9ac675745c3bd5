//! `rookswap verify`.

use std::fs::{self, File};
use std::path::Path;

use serde_json::{Value, json};

use crate::common::{Run, command, run, run_in};

fn verify(sample: &str, flags: &str) -> Run {
    run(&format!("verify 4x4 {flags} tests/data/lines/4x4-{sample}.txt"))
}

fn fields(run: Run, names: &[&str]) -> Value {
    let object: Value = serde_json::from_str(&run.stdout).unwrap();
    names.iter().map(|&name| object[name].clone()).collect()
}

#[test]
fn right_lines_are_measured_against_the_optimum() {
    for (sample, flags, plies, rating) in [
        ("diagrams", "", 18, "optimal"),
        ("numbered", "", 19, "1 over the optimum of 18"),
        ("out-of-turn", "--free", 19, "1 over the optimum of 18"),
        ("rows-from-top", "--rows-from-top", 19, "1 over the optimum of 18"),
        ("san", "--origin e1", 24, "6 over the optimum of 18"),
    ] {
        verify(sample, flags).exits(0).says(&format!("valid: {plies} plies, {rating}"));
        let run = verify(sample, &format!("{flags} --format json")).exits(0);
        assert_eq!(fields(run, &["valid", "plies", "optimum"]), json!([true, plies, 18]));
    }
}

#[test]
fn boxes_underscores_numbered_squares_and_pgn_comments_are_read() {
    for sample in ["underscores.txt", "boxed.txt", "numbered-squares.txt", "comments.pgn"] {
        let verdict = run(&format!("verify 3x3 tests/data/lines/3x3-{sample}")).exits(0).stdout;
        assert_eq!(verdict, "valid: 16 plies, optimal\n", "{sample}");
    }
    run("verify 3x3 tests/data/lines/3x3-other-start.pgn")
        .exits(2)
        .says("line 2: its FEN tag is not the puzzle's start");
}

#[test]
fn a_line_is_judged_from_the_position_and_the_side_given() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("line"), "1. Kc3").unwrap();
    let verify = |fen: &str, flags: &str| {
        let mut command = command(folder.path(), &format!("verify 3x3 --piece king line {flags}"));
        Run::from(command.args(["--from", fen]).output().unwrap())
    };
    verify("KK1/2K/kkk", "").exits(0).says("valid: 1 ply, optimal");
    verify("KK1/2K/kkk w - - 0 1", "--first w").exits(0);
    verify("KK1/2K/kkk b", "--free").exits(0);
    verify("KK1/2K/kkk", "--first b").exits(1).says("it is black's turn").says("or with --first w");
    verify("KK1/2K/kkk b - - 0 1", "").exits(1).says("it is black's turn");
    verify("KK1/2K/kkk b - - 0 1", "--first w")
        .exits(2)
        .says("--first gives white the move, and --from gives it to black");
    verify("KK1/2K/kkk", "--safe").exits(1).says("the start breaks the safe rule");
}

#[test]
fn wrong_lines_name_the_ply_the_reason_and_what_would_make_them_right() {
    for (sample, flags, ply, reason, hint) in [
        ("out-of-turn", "", 2, "white moves again", "would be right under --free"),
        ("rows-from-top", "", 1, "black moves first", "would be right with the rows numbered from the top"),
        ("san", "", 1, "g3 is off the board", "would be right with --origin e1"),
        ("san-wrong", "--origin e1", 7, "g1 is occupied", "Under every reading the line fails"),
    ] {
        verify(sample, flags).exits(1).says(&format!("wrong at ply {ply}:")).says(reason).says(hint);
        let run = verify(sample, &format!("{flags} --format json")).exits(1).says(reason);
        assert_eq!(fields(run, &["valid", "failed_ply"]), json!([false, ply]));
    }
}

#[test]
fn a_wrong_line_shows_the_position_in_the_writers_coordinates() {
    let run = verify("san-wrong", "--origin e1").says("Ply 5, Re2, is ambiguous").says("Ply 6, Rh3, is ambiguous");
    run.says("   1  . . R .\n      e f g h\n");
}

#[test]
fn a_line_comes_from_standard_input_and_a_puzzle_from_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let line = folder.path().join("line.txt");
    fs::write(&line, run("solve --puzzle puzzles/knights-and-rooks.toml --format san").exits(0).stdout).unwrap();
    let mut verify = command(Path::new(env!("CARGO_MANIFEST_DIR")), "verify --puzzle puzzles/knights-and-rooks.toml -");
    Run::from(verify.stdin(File::open(line).unwrap()).output().unwrap()).exits(0).says("valid: 44 plies, optimal");
}

#[test]
fn the_optimum_is_null_where_it_is_out_of_reach() {
    let folder = tempfile::tempdir().unwrap();
    let puzzle = "start = 'rnbqkbnr/8/8/8/8/8/8/RNBQKBNR'\ngoal = '1nbqkbn1/8/7r/r7/R7/7R/8/1NBQKBN1'";
    fs::write(folder.path().join("p.toml"), puzzle).unwrap();
    fs::write(folder.path().join("line.pgn"), "1. Ra4 Ra5 2. Rh3 Rh6").unwrap();
    fs::write(folder.path().join("long.pgn"), "1. Ra3 Ra6 2. Ra4 Ra5 3. Rh3 Rh6").unwrap();
    for (args, expected) in
        [("line.pgn --memory 1M", json!([true, 4, 4])), ("long.pgn --time-limit 0s", json!([true, 6, null]))]
    {
        let run = run_in(folder.path(), &format!("verify --puzzle p.toml {args} --format json")).exits(0);
        assert_eq!(fields(run, &["valid", "plies", "optimum"]), expected);
    }
}

#[test]
fn what_is_no_line_is_bad_input() {
    let folder = tempfile::tempdir().unwrap();
    for (text, cause) in [("", "holds no moves"), ("a1-a3\nd4-", "line.txt, line 2"), (&" ".repeat(9 << 20), "limit")] {
        fs::write(folder.path().join("line.txt"), text).unwrap();
        run_in(folder.path(), "verify 4x4 line.txt").exits(2).says(cause);
    }
    for (args, cause) in [("4x4", "holds the line"), ("line.txt", "name a board"), ("4x4 no.txt", "cannot read")] {
        run_in(folder.path(), &format!("verify {args}")).exits(2).says(cause);
    }
}

#[test]
fn a_line_that_goes_on_past_the_goal_is_told_where_it_was_there() {
    let folder = tempfile::tempdir().unwrap();
    let line = run_in(folder.path(), "solve 3x3 --to-play w").exits(0).stdout;
    for extra in ["a3-a2", "a3-a1"] {
        std::fs::write(folder.path().join("line"), format!("{line}{extra}")).unwrap();
        run_in(folder.path(), "verify 3x3 line").exits(1).says("it was at the goal after ply 16");
    }
}
