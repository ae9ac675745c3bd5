//! What `docs/results.md` says of `results/`.

use std::collections::BTreeSet;

use crate::common::{column, run};

const PAGE: &str = include_str!("../../docs/results.md");
const ATLAS: &str = include_str!("../../results/atlas.csv");

#[test]
fn the_page_has_each_pieces_table() {
    for piece in ["knight", "bishop", "queen", "king"] {
        let columns = if piece == "knight" { "plies" } else { "w,b" };
        let flags = format!("--piece {piece} --rows 3-8 --cols 2-8 --column {columns}");
        let grid = run(&format!("show results/atlas.csv {flags} --grid --format markdown")).exits(0).stdout;
        let rows: Vec<&str> = grid.lines().filter(|line| line.starts_with('|')).collect();
        assert!(rows.len() == 8 && PAGE.replace('\r', "").contains(&rows.join("\n")), "{grid}");
    }
}

#[test]
fn the_conjectures_fit_every_row() {
    let [rows, cols, rule, piece, home_rows, safe, plies] =
        ["rows", "cols", "rule", "piece", "home_rows", "safe", "plies"].map(|name| column(ATLAS, name));
    let mut fitted = BTreeSet::new();
    for at in (0..rows.len()).filter(|&at| safe[at] == "false") {
        let [n, m] = [&rows[at], &cols[at]].map(|side| side.parse::<u32>().unwrap());
        let (name, is_free) = ((&piece[at][..], &home_rows[at][..]), rule[at] == "free");
        let expected = match name {
            ("king", "1") => 2 * m * (n - 1),
            ("king", "2") => 4 * m * (n - 2),
            ("knight", "1") if n >= 6 && m >= 3 => 2 * m * (n / 2) + 2 * u32::from(m % 2 == 1 && (n + 1) % 4 < 2),
            ("bishop", "1") if is_free && n == m && n >= 4 => 4 * n - 2,
            ("queen", "1") if is_free && m + 1 >= n => 2 * m + n - 1,
            _ => continue,
        };
        assert_eq!(plies[at], expected.to_string(), "{n}x{m} {name:?} {}", rule[at]);
        fitted.insert(name);
    }
    assert_eq!(fitted.len(), 5);
}

#[test]
fn no_rook_configuration_is_farther_than_the_goal() {
    let [piece, home_rows, safe, w, b, plies, max_ply] =
        ["piece", "home_rows", "safe", "w", "b", "plies", "max_ply"].map(|name| column(ATLAS, name));
    let is_counted =
        |&at: &usize| [&piece[at], &home_rows[at], &safe[at]] == ["rook", "1", "false"] && !max_ply[at].is_empty();
    let counted: Vec<usize> = (0..piece.len()).filter(is_counted).collect();
    assert!(counted.len() > 50 && counted.iter().all(|&at| [&w[at], &b[at], &plies[at]].contains(&&max_ply[at])));
}

#[test]
fn the_rooks_counts_are_those_of_the_atlas_and_of_the_bit_array() {
    let [rows, cols, rule, piece, home_rows, safe, solutions] =
        ["rows", "cols", "rule", "piece", "home_rows", "safe", "solutions"].map(|name| column(ATLAS, name));
    let is_counted =
        |&at: &usize| [&piece[at], &home_rows[at], &safe[at]] == ["rook", "1", "false"] && !solutions[at].is_empty();
    for (name, flag) in [("alternating", ""), ("free", "--free")] {
        let is_narrow = |&at: &usize| rule[at] == name && cols[at].parse::<u32>().unwrap() <= 4;
        let counted: Vec<usize> = (0..rows.len()).filter(is_counted).filter(is_narrow).collect();
        let boards: Vec<String> = counted.iter().map(|&at| format!("{}x{}", rows[at], cols[at])).collect();
        let counts = |boards: &str, method| {
            let table = run(&format!("sweep {boards} {flag} --method {method} --with solutions")).exits(0).stdout;
            let [rows, cols, solutions] = ["rows", "cols", "solutions"].map(|name| column(&table, name));
            rows.into_iter().zip(cols).zip(solutions).collect::<BTreeSet<_>>()
        };
        let expected = counted.iter().map(|&at| ((rows[at].clone(), cols[at].clone()), solutions[at].clone()));
        assert!(boards.len() > 14);
        assert_eq!(counts(&boards.join(" "), "bound"), expected.collect());
        assert_eq!(counts("8x2 6x3", "bound"), counts("8x2 6x3", "bfs"));
    }
}

#[test]
fn the_tallest_board_is_counted_in_little_memory() {
    let table = run("sweep 64x3 64x4 --with solutions --memory 16MiB").exits(0).stdout;
    let (three, four) = (62 * 61 * 60 / 6, 62 * 61 * 60 * 59 / 24);
    assert_eq!(column(&table, "solutions"), [10 * three, 240 * three + 576 * four].map(|count: u64| count.to_string()));
}
