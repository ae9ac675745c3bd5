//! A fact and a census say what made them.

use std::fs;

use crate::common::{column, run, run_in};
use crate::labels::without;
use crate::results::TABLE;
use crate::tables::folder_with;

const CREDITED_TABLE: &str = include_str!("../stored/table-v3.csv");
const CREDITED_CENSUS: &str = include_str!("../stored/census-v5.csv");

#[test]
fn files_with_credit_open_whole() {
    let summary = include_str!("../stored/summary-v3.csv");
    for (name, text) in [("table-v3", CREDITED_TABLE), ("census-v5", CREDITED_CENSUS), ("summary-v3", summary)] {
        let merged = run(&format!("merge tests/stored/{name}.csv tests/stored/{name}.csv")).exits(0);
        assert_eq!((&merged.whole_stdout[..], &merged.stderr[..]), (text, ""));
    }
}

#[test]
fn each_fact_has_its_own_credit_and_two_methods_make_both() {
    let folder = folder_with(&[]);
    let sweep = |args: &str| {
        run_in(folder.path(), &format!("sweep 3x2 {args} --out t.csv")).exits(0);
        fs::read_to_string(folder.path().join("t.csv")).unwrap()
    };
    let methods =
        |table: &str| ["method", "census_method", "solutions_method"].map(|name| column(table, name).concat());
    let lengths = sweep("--method bound");
    assert!(!lengths.contains("census_") && !lengths.contains("solutions_"), "{lengths}");
    assert!(column(&lengths, "version")[0].starts_with(env!("CARGO_PKG_VERSION")));
    let table = sweep("--method bound --with census,solutions");
    assert_eq!(methods(&table), ["bound", "bfs", "bound"]);
    assert_eq!(column(&table, "seconds"), column(&lengths, "seconds"));
    assert!(["census_seconds", "solutions_seconds"].iter().all(|name| column(&table, name)[0].parse::<f64>().is_ok()));
    assert_eq!(methods(&sweep("--method both --with solutions")), ["both", "bfs", "both"]);
    assert_eq!(methods(&sweep("--method hashed --with census --recompute")), ["both"; 3]);
}

#[test]
fn only_a_source_that_says_it_all_gets_the_credit() {
    let header = "size,plies,reachable,max_ply,antipodes,census_method,census_seconds\n";
    let row = |cells: &str| format!("{header}3x2,12,{cells}\n");
    for (other, credit) in [
        ("176,13,16,hashed,2", "both 3.000"),
        ("176,13,16,bfs,2", "bfs 2.000"),
        ("176,13,16,,", "bfs 1.000"),
        ("176,,,hashed,2", "bfs 1.000"),
        (",,,hashed,2", "bfs 1.000"),
    ] {
        let folder = folder_with(&[("a.csv", &row("176,13,16,bfs,1")), ("b.csv", &row(other))]);
        let merged = run_in(folder.path(), "merge a.csv b.csv").exits(0).stdout;
        assert_eq!(["census_method", "census_seconds"].map(|name| column(&merged, name).concat()).join(" "), credit);
    }
    for kind in ["", "--summary"] {
        let folder = folder_with(&[]);
        let census = |args: &str| {
            run_in(folder.path(), &format!("census 3x2 {kind} {args} --out c.csv")).exits(0);
            fs::read_to_string(folder.path().join("c.csv")).unwrap()
        };
        census("--method bfs --max-ply 2");
        let whole = census("--method hashed");
        assert!(column(&whole, "method").iter().all(|method| method == "hashed"), "{whole}");
        assert_eq!(column(&whole, "version")[0], env!("ROOKSWAP_VERSION"));
        assert_eq!(census(""), whole);
        assert_eq!(column(&census("--method bfs --recompute"), "method")[0], "both");
    }
}

#[test]
fn a_users_column_with_a_name_of_credit_is_kept_and_is_no_credit() {
    let with = |stored: &str, names: &str, cells: &str| {
        let (header, rest) = stored.split_once('\n').unwrap();
        format!("{header},{names}\n{}", rest.replace('\n', &format!(",{cells}\n")))
    };
    let census = include_str!("../stored/census-v3.csv");
    for (stored, names, cells) in [
        (TABLE, "census_method", "bfs"),
        (TABLE, "solutions_method,solutions_seconds", "by hand,12"),
        (include_str!("../stored/table-v1.csv"), "census_method,census_seconds", "bfs,12"),
        (&without(TABLE, &["solutions", "solutions_check"]), "solutions_method,solutions_seconds", "bfs,12"),
        (census, "method,seconds", "bfs,12"),
        (census, "method,seconds,version", "bfs,12,draft"),
        (census, "method,seconds,version", "bfs,12,0.1.0"),
    ] {
        let folder = folder_with(&[("f.csv", &with(stored, names, cells))]);
        let merged = run_in(folder.path(), "merge f.csv").exits(0).says("is no result").whole_stdout;
        for (name, cell) in names.split(',').zip(cells.split(',')) {
            assert!(column(&merged, &format!("{name}_note")).iter().all(|kept| kept == cell));
            assert!(merged.lines().next().unwrap().split(',').all(|ours| ours != name), "{merged}");
        }
    }
}

#[test]
fn a_file_with_no_room_for_credit_is_refused_before_the_work() {
    let names: String = (0..973).map(|at| format!(",a{at}")).collect();
    let folder = folder_with(&[("t.csv", &format!("rows,cols,w{names}\n3,3,16\n"))]);
    let refused = run_in(folder.path(), "sweep 3x2 --with census,solutions --out t.csv --verbose").exits(2);
    assert!(!refused.says("limit of 1000 columns").stderr.contains("ply 1"));
}
