//! Pieces and boards of one's own.

use std::fs;

use tempfile::tempdir;

use crate::common::{column, run, run_in};

const REFERENCE: &str = include_str!("../data/rules.csv");

#[test]
fn every_method_gives_the_facts_of_the_independent_program() {
    let cells = |name| column(REFERENCE, name);
    assert!(cells("rows").len() >= 40);
    for (at, line) in REFERENCE.lines().skip(1).enumerate() {
        let [rows, cols, piece, home_rows, wrap, safe, rule, ..] = line.split(',').collect::<Vec<_>>()[..] else {
            panic!()
        };
        let (wrap, safe) = (if wrap.is_empty() { "none" } else { wrap }, if safe == "true" { "--safe" } else { "" });
        let swap = format!("{rows}x{cols} --piece {piece} --home-rows {home_rows} --wrap {wrap} {safe} --rule {rule}");
        let method = ["bfs", "hashed", "both"][at % 3];
        let table = run(&format!("sweep {swap} --with census,solutions --method {method}")).exits(0).stdout;
        for fact in ["w", "b", "plies", "reachable", "max_ply", "antipodes", "solutions"] {
            assert_eq!(column(&table, fact), [cells(fact)[at].clone()], "{fact} of {swap}");
        }
        let census = run(&format!("census {swap} --method {}", ["hashed", "bfs", "bfs"][at % 3])).exits(0).stdout;
        assert_eq!(column(&census, "count").join(" "), cells("counts")[at], "{swap}");
    }
}

#[test]
fn toads_and_frogs_take_n_times_n_plus_two() {
    for n in 1..=10 {
        let table = run(&format!("sweep {}x1 --home-rows {n} --piece fWfjD --free", 2 * n + 1)).exits(0).stdout;
        assert_eq!(column(&table, "plies"), [(n * (n + 2)).to_string()]);
    }
}

#[test]
fn the_samples_have_their_answers() {
    for (name, plies, lines) in
        [("frogs-in-a-row", 21, 4), ("wheel", 19, 1), ("camels-and-kings", 16, 26_733_280), ("lettered-tiles", 23, 1)]
    {
        let solved = run(&format!("solve --puzzle puzzles/{name}.toml --count --format json")).exits(0);
        solved.says(&format!("\"plies\":{plies},")).says(&format!("\"solutions\":\"{lines}\""));
    }
    run("census --puzzle puzzles/wheel.toml --summary").exits(0).says(",720,720,26,");
    run("verify --puzzle puzzles/lettered-tiles.toml tests/data/lines/lettered-tiles-line.txt")
        .exits(0)
        .says("23 plies, optimal");
}

#[test]
fn wrapped_swaps_have_rows_and_proofs_of_their_own() {
    let folder = tempdir().unwrap();
    let (run, table) =
        (|args: &str| run_in(folder.path(), args), || fs::read_to_string(folder.path().join("t.csv")).unwrap());
    run("sweep 3x3 --piece WW,R,NA --out t.csv").exits(0);
    assert!(!table().contains("wrap"));
    for wrap in ["torus", "cylinder"] {
        run(&format!("sweep --rows 3-4 --cols 2-3 --wrap {wrap} --proofs p --out t.csv")).exits(0);
    }
    assert_eq!(column(&table(), "piece").iter().filter(|piece| *piece == "rook").count(), 9);
    assert_eq!(
        (&column(&table(), "wrap")[..2], &column(&table(), "piece")[9][..]),
        (&["", "cylinder"].map(String::from)[..], "AN")
    );
    run("check t.csv p/3x3-rook-torus-alternating.proof p/4x2-rook-cylinder-alternating.proof")
        .exits(0)
        .says("confirm 2 of 10");
    run("show t.csv --grid").exits(0).says("plies: rook, alternating");
    run("show t.csv --grid --wrap torus").exits(0).says("rook on a torus");
    run("plot t.csv --out t.svg").exits(0);
    assert!(!run("show t.csv --wrap none --format csv").exits(0).stdout.contains("wrap"));
    fs::write(folder.path().join("posted.txt"), run("show t.csv --format published").exits(0).stdout).unwrap();
    assert_eq!(column(&run("merge posted.txt").exits(0).stdout, "wrap"), column(&table(), "wrap"));
    fs::write(folder.path().join("typo.csv"), table().replace("torus", "tours")).unwrap();
    run("show typo.csv").exits(2).says("cylinder or torus");
}

#[test]
fn a_users_column_with_a_newly_taken_name_stays_theirs() {
    let folder = tempdir().unwrap();
    for (stored, command) in [
        (include_str!("../stored/table-v2.csv"), "sweep 3x2 --wrap cylinder"),
        (include_str!("../stored/table-v2.csv"), "sweep --puzzle p.toml"),
        (include_str!("../stored/census-v3.csv"), "census 3x2 --wrap cylinder"),
    ] {
        let is_table = command.starts_with("sweep");
        let [names, cells] =
            if is_table { ["wrap,puzzle,fingerprint", "torus,mine,p0123456789abcdef"] } else { ["wrap", "torus"] };
        let line = |(at, line): (usize, &str)| format!("{line},{}\n", if at == 0 { names } else { cells });
        fs::write(folder.path().join("t.csv"), stored.lines().enumerate().map(line).collect::<String>()).unwrap();
        fs::write(folder.path().join("p.toml"), "start = 'rr/2/RR'").unwrap();
        run_in(folder.path(), &format!("{command} --out t.csv")).exits(0).says("wrap is no result");
        let kept = run_in(folder.path(), "merge t.csv").exits(0).stdout;
        for (name, cell) in names.split(',').zip(cells.split(',')) {
            let notes = column(&kept, &format!("{name}_note"));
            assert_eq!(notes.iter().filter(|note| *note == cell).count(), stored.lines().count() - 1, "{kept}");
        }
        assert_eq!(kept.matches("torus").count(), stored.lines().count() - 1);
    }
}

#[test]
fn puzzles_with_one_diagram_share_no_work_and_no_census() {
    let folder = tempdir().unwrap();
    let mut fingerprints = Vec::new();
    for rules in [
        "labels = { R = 'X', r = 'x' }",
        "labels = { K = 'X', k = 'x' }",
        "labels = { R = 'X', r = 'x' }\nwrap = 'torus'",
        "labels = { R = 'X', r = 'x' }\nedges = '1-4 4-5 5-6 2-5 5-8 6-9 7-4'",
        "pieces = { X = 'W' }",
        "pieces = { X = 'WjD' }",
    ] {
        fs::write(folder.path().join("p.toml"), format!("{rules}\nstart = 'xx1/3/XX1'")).unwrap();
        let facts = |command: &str, name| {
            column(&run_in(folder.path(), &format!("{command} --puzzle p.toml")).exits(0).stdout, name)
        };
        assert_eq!(
            facts("census --method bfs --work-dir w", "count"),
            facts("census --method hashed", "count"),
            "{rules}"
        );
        assert_eq!(facts("sweep --method bound --work-dir w", "w"), facts("sweep --method hashed", "w"), "{rules}");
        fingerprints.push(facts("census", "fingerprint").remove(0));
    }
    fingerprints.sort();
    assert!(fingerprints.is_sorted_by(|a, b| a < b));
}

#[test]
fn lines_of_any_piece_are_drawn_and_judged() {
    let folder = tempdir().unwrap();
    let run = |args: &str| run_in(folder.path(), args);
    let swap = "5x1 --home-rows 2 --piece fWfjD --free";
    for format in ["moves", "san", "diagram", "json"] {
        fs::write(folder.path().join("line"), run(&format!("solve {swap} --format {format}")).exits(0).stdout).unwrap();
        run(&format!("verify {swap} line")).exits(0).says("8 plies, optimal");
    }
    run(&format!("solve {swap} --out line.png")).exits(0);
    for (line, reason) in
        [("a2-a4", "a4 is occupied"), ("a2-a3 a3-a2", "cannot move from a3 to a2"), ("a2-a3 a1-a3", "occupied")]
    {
        fs::write(folder.path().join("line"), line).unwrap();
        run(&format!("verify {swap} line")).exits(1).says(reason);
    }
    fs::write(folder.path().join("line"), "a1-a3").unwrap();
    run("verify 5x1 --piece jD line").exits(1).says("there is no piece on a2 to hop over");
}

#[test]
fn bad_rules_name_the_place_and_what_is_accepted() {
    run("sweep 3x3 --piece WX").exits(2).says("at character 2").says("W F D N A H C Z G");
    run("sweep 3x3 --wrap sphere").exits(2).says("cylinder, torus");
    run("solve --puzzle puzzles/wheel.toml --wrap torus").exits(2).says("is a graph");
    run("solve --puzzle tests/data/fifteen-as-numbers.toml")
        .exits(2)
        .says("line 3")
        .says("labels = { R = \"123456789ABCDEF\" } and start = \"FE16/9B4C/.A73/D852\"");
    let folder = tempdir().unwrap();
    for (key, cause) in [
        ("pieces = { C = 'sF' }", "sF has no move"),
        ("pieces = { C = 'pR' }", "the modifier 'p' is not supported"),
        ("pieces = { c = 'camel' }", "one capital letter"),
        ("pieces = 'camel'", "pieces is a table"),
        ("edges = '1-2 2-5'", "\"2-5\" leads nowhere: the squares run from 1 to 4"),
        ("edges = '1-3'", "the hole"),
        ("edges = '1-1'", "ends where it begins"),
        ("edges = '1-2-4'", "two numbers and a hyphen"),
        ("edges = ''", "no piece has a move"),
        ("edges = '1-2'\nwrap = 'torus'", "wrap means nothing"),
        ("edges = '1-2'\npieces = { C = 'C' }", "pieces means nothing"),
        ("wrap = 'ring'", "cylinder, torus"),
    ] {
        fs::write(folder.path().join("p.toml"), format!("start = 'R.#r'\n{key}")).unwrap();
        run_in(folder.path(), "solve --puzzle p.toml").exits(2).says("p.toml, line 2").says(cause);
    }
}
