//! What `--out` refuses to replace.

use std::fs;

use crate::common::run_in;

#[test]
fn no_other_command_writes_over_a_sweeps_table_or_its_own_input() {
    let folder = tempfile::tempdir().unwrap();
    let run = |args: &str| run_in(folder.path(), args);
    fs::write(folder.path().join("p.toml"), include_str!("../stored/puzzle-1.toml")).unwrap();
    for args in ["sweep 3x3 --out t.csv", "sweep 3x2 --out u.csv", "solve 3x3 --out l.txt", "census 3x2 --out c.csv"] {
        run(args).exits(0);
    }
    let over_the_table = ["census 3x3", "solve 3x3", "verify 3x3 l.txt", "placements 4", "roll --from a1 --to b2"];
    let views = ["show u.csv --grid", "show c.csv", "show t.csv"];
    let over_inputs =
        [("verify 3x3 l.txt", "l.txt"), ("solve --puzzle p.toml", "./p.toml"), ("census --puzzle p.toml", "p.toml")];
    for (args, out) in over_the_table.into_iter().chain(views).map(|args| (args, "t.csv")).chain(over_inputs) {
        let before = fs::read(folder.path().join(out)).unwrap();
        run(&format!("{args} --out {out}")).exits(2).says("would be lost");
        assert_eq!(fs::read(folder.path().join(out)).unwrap(), before, "{args}");
    }
}

#[test]
fn a_command_replaces_what_it_wrote_before() {
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), "sweep 3x3 --out t.csv").exits(0);
    for args in [
        "census 3x2 --out a.csv",
        "census 3x2 --summary --out b.csv",
        "show t.csv --out c.csv",
        "show t.csv --out d.md",
        "show t.csv --out e.txt",
        "show t.csv --grid --column w,b --out f.csv",
        "placements 4 --out g.csv",
    ] {
        run_in(folder.path(), args).exits(0);
        run_in(folder.path(), args).exits(0);
    }
}

#[test]
fn a_damaged_table_and_a_proof_are_spared_too() {
    let folder = tempfile::tempdir().unwrap();
    let proof = include_str!("../stored/3x3-alternating.proof");
    for text in
        [proof.as_bytes(), b"rows,cols,w,b,note\n3,3,16,17,\"open\n4,4,18,19,\n", b"rows,cols,w,b\n3,3,16,17\n\0\0"]
    {
        fs::write(folder.path().join("kept"), text).unwrap();
        run_in(folder.path(), "solve 3x2 --out kept").exits(2).says("would be lost");
        assert_eq!(fs::read(folder.path().join("kept")).unwrap(), text);
    }
}

#[test]
fn no_file_is_named_like_another_format() {
    let folder = tempfile::tempdir().unwrap();
    let run = |args: &str| run_in(folder.path(), args);
    run("sweep 3x2 --out t.csv").exits(0);
    run("solve 3x2 --out l.txt").exits(0);
    for args in [
        "solve 3x2 --out line.eps",
        "solve 3x2 --out line.docx",
        "solve 3x2 --out line.json",
        "show t.csv --out a.xlsx",
        "show t.csv --format csv --out a.XLSX",
        "merge t.csv --out a.md",
        "census 3x2 --out a.ods",
        "census 3x2 --list 1 --list-out a.json",
        "verify 3x2 l.txt --out a.svg",
        "placements 4 --out a.png",
        "roll --from a1 --to b2 --out a.csv.gz",
    ] {
        run(args).exits(2).says("name");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2, "{args}");
    }
    for args in ["solve 3x2 --format json --out a.json", "solve 3x2 --out a.svg", "sweep 3x2 --format csv --out a.xls"]
    {
        run(args).exits(0);
    }
}

#[test]
fn show_refreshes_its_copy_and_replaces_no_other_results() {
    let folder = tempfile::tempdir().unwrap();
    let (run, read) =
        (|args| run_in(folder.path(), args), |name| fs::read_to_string(folder.path().join(name)).unwrap());
    let write = |name, text| fs::write(folder.path().join(name), text).unwrap();
    run("sweep 3x3 --out night.csv").exits(0);
    run("show night.csv --out copy.csv").exits(0);
    run("sweep 3x2 --out night.csv").exits(0);
    assert_eq!(run("show night.csv --out copy.csv").exits(0).stderr, "");
    let night = read("night.csv");
    assert_eq!(read("copy.csv"), night);

    for other in ["rows,cols,w,b\n4,4,18,19\n", "rows,cols,w,b\n3,2,,\n3,3,,\n"] {
        write("other.csv", other);
        run("show other.csv --out night.csv").exits(2).says("would be lost");
        assert_eq!(read("night.csv"), night);
    }

    let annotated = "rows,cols,w,b,note\n3,3,16,17,mine\n";
    write("copy.csv", annotated);
    run("show night.csv --out copy.csv").exits(0).says("kept as copy.csv.bak");
    assert_eq!([read("copy.csv"), read("copy.csv.bak")], [&night, annotated]);
}
