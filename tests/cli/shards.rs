//! Splitting boards among machines with `--shard`.

use std::fs;

use tempfile::tempdir;

use crate::common::{column, run, run_in};

fn boards(csv: &str) -> Vec<(String, String)> {
    column(csv, "rows").into_iter().zip(column(csv, "cols")).collect()
}

/// The plan of each of `count` shards.
fn plans(args: &str, count: usize) -> Vec<String> {
    (0..count).map(|index| run(&format!("{args} --dry-run --shard {index}/{count}")).exits(0).stdout).collect()
}

#[test]
fn shards_cover_every_board_once() {
    for args in ["sweep --rows 3-7 --cols 2-6", "census --rows 3-4 --cols 2-3"] {
        let mut all = boards(&run(&format!("{args} --dry-run")).exits(0).stdout);
        all.sort();
        for count in [1, 2, 7] {
            let mut taken: Vec<_> = plans(args, count).iter().flat_map(|plan| boards(plan)).collect();
            taken.sort();
            assert_eq!(taken, all, "{args} in {count} shards");
        }
    }
}

#[test]
fn shards_are_balanced_by_cost() {
    let costs = |plan: &String| column(plan, "seconds").iter().map(|text| text.parse().unwrap()).collect::<Vec<f64>>();
    let shards = plans("census --published --threads 1 --memory 1T --kernel portable", 2);
    let [first, second] = [&shards[0], &shards[1]].map(costs);
    let (loads, total) = ([&first, &second].map(|costs| costs.iter().sum::<f64>()), first.iter().chain(&second));
    let costliest = total.copied().fold(0.0, f64::max);
    let best_possible = costliest.max((loads[0] + loads[1]) / 2.0);
    // The worst case of giving the costliest board to the lighter of two parts.
    assert!(loads[0].max(loads[1]) <= best_possible * 7.0 / 6.0, "{loads:?}");

    for plan in plans("sweep --rows 9-12 --cols 9-11 --method bound", 4) {
        assert_eq!(boards(&plan).len(), 3);
    }
}

#[test]
fn the_split_does_not_depend_on_the_machine() {
    for args in ["sweep --rows 3-7 --cols 2-6", "census --rows 5-7 --cols 3-3 --home-rows 2 --piece all"] {
        let split = |flags| -> Vec<_> {
            plans(&format!("{args} {flags}"), 2).iter().map(|plan| (boards(plan), column(plan, "piece"))).collect()
        };
        assert_eq!(split("--memory 16MiB --threads 1 --kernel portable"), split("--memory 1T --threads 16"));
    }
}

#[test]
fn shards_merge_to_the_whole_table_even_if_some_are_empty() {
    let (folder, sweep) = (tempdir().unwrap(), "sweep 3x2 3x3 4x3 9x9");
    let whole = run(sweep).exits(0).stdout;
    for count in [2, 6] {
        let parts: Vec<_> = (0..count).map(|index| format!("{index}-of-{count}.csv")).collect();
        for (index, part) in parts.iter().enumerate() {
            run_in(folder.path(), &format!("{sweep} --shard {index}/{count} --out {part}")).exits(0);
        }
        run_in(folder.path(), &format!("merge {} --out {count}.csv", parts.join(" "))).exits(0);
        let merged = fs::read_to_string(folder.path().join(format!("{count}.csv"))).unwrap();
        for name in ["rows", "cols", "w", "b", "plies", "status"] {
            assert_eq!(column(&merged, name), column(&whole, name), "{name} from {count} shards");
        }
    }
}

#[test]
fn a_bad_shard_is_refused() {
    run("sweep 3x3 --shard 4/4").exits(2).says("the last of 4 is 3/4");
    for text in ["0/0", "2", "a/b", "1/", "-1/4", "1/2/3", "0/99999999999999999999999"] {
        run(&format!("sweep 3x3 --shard={text}")).exits(2).says("write I/N");
    }
}

#[cfg(not(feature = "mpi"))]
#[test]
fn mpi_in_a_build_without_it_says_how_to_get_it() {
    for command in ["sweep", "census"] {
        run(&format!("{command} 3x3 --mpi")).exits(2).says("--features mpi");
    }
}
