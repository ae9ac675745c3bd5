mod swaps;
mod text;

use std::path::Path;
use std::{fs, slice, thread};

use super::*;
use crate::error::{Error, Result};
use crate::puzzle::answer::{Answer, Bounds};
use crate::puzzle::{Kind, Rule, Swap};
use crate::search::Method;
use crate::system::control::Waiter;
use crate::system::files::faults::{Loss, fail_at};

fn rooks(board: &str, rule: Rule) -> Swap {
    Swap::new(board.parse().unwrap(), Kind::Rook, rule).unwrap()
}

fn between(min: u32, max: u32) -> Bounds {
    Bounds::Between { min, max: Some(max) }
}

fn row(w: Bounds, b: Bounds, method: Method) -> Row {
    Row::new(rooks("4x4", Rule::Alternating), Answer::Alternating { w, b }, method, 1.5, 2)
}

fn settled(method: Method) -> Row {
    row(Bounds::exactly(18), Bounds::exactly(19), method)
}

fn unanswered(status: Status) -> Row {
    Row::unanswered(rooks("4x4", Rule::Alternating), status, Method::Bound)
}

fn parse(text: &str) -> Result<RowTable> {
    RowTable::parse(text, "t.csv")
}

fn table_of(rows: &[&Row]) -> RowTable {
    let mut table = RowTable::default();
    rows.iter().for_each(|&row| table.merge_row(row.clone()).unwrap());
    table
}

fn first_row(table: &RowTable) -> &Row {
    table.rows().next().unwrap()
}

fn merged(rows: &[&Row]) -> Row {
    first_row(&table_of(rows)).clone()
}

fn only_row(text: &str) -> Result<Row> {
    Ok(first_row(&parse(text)?).clone())
}

/// As a sweep prints them.
fn streamed(rows: &[Row], with: ExtraColumns) -> String {
    rows.iter().fold(csv_header(with), |text, row| text + &row.csv_line(with))
}

pub(super) fn render(contents: &(impl Clone + Into<TableContents>), format: Format) -> Vec<u8> {
    contents.clone().into().render(format)
}

pub(super) fn csv(contents: &(impl Clone + Into<TableContents>)) -> String {
    String::from_utf8(render(contents, Format::Csv)).unwrap()
}

#[test]
fn the_published_table_is_whole_and_has_the_counts_of_the_formula() {
    let table = published();
    assert_eq!((table.rows().len(), table.extras.warnings.len()), (24, 0));
    assert!(table.extras.refuted.is_empty());
    assert!(table.rows().all(|row| row.status == Status::Exact && row.method.is_none()));
    assert_eq!(rooks("2x3", Rule::Free).configurations().to_string(), "20");
    assert_eq!(rooks("64x64", Rule::Alternating).configurations().to_string().len(), 284);
}

#[test]
fn both_means_that_each_method_settled_the_board_by_itself() {
    let (bfs, bound, both) = (settled(Method::Bfs), settled(Method::Bound), settled(Method::Both));
    let anonymous = Row { method: None, ..bfs.clone() };
    let lower_bound = row(Bounds::at_least(18), Bounds::at_least(19), Method::Bfs);
    let upper_bound = row(between(16, 18), between(17, 19), Method::Bound);
    for (a, b, method) in [
        (&bfs, &bound, Some(Method::Both)),
        (&bfs, &both, Some(Method::Both)),
        (&bfs, &bfs, Some(Method::Bfs)),
        (&bfs, &upper_bound, Some(Method::Bfs)),
        (&bfs, &anonymous, Some(Method::Bfs)),
        (&anonymous, &upper_bound, None),
        (&lower_bound, &upper_bound, None),
    ] {
        for joined in [merged(&[a, b]), merged(&[b, a])] {
            assert_eq!((joined.answer, joined.status, joined.method), (bfs.answer, Status::Exact, method));
        }
    }
}

#[test]
fn a_weaker_row_changes_nothing() {
    let bounded = row(between(16, 20), Bounds::at_least(17), Method::Bfs);
    let weaker = [
        unanswered(Status::Skipped),
        unanswered(Status::Failed),
        row(Bounds::at_least(4), Bounds::at_least(5), Method::Both),
    ];
    for strong in [settled(Method::Bfs), bounded] {
        for weak in &weaker {
            assert_eq!(merged(&[&strong, weak]), strong);
            assert_eq!(merged(&[weak, &strong]), strong);
        }
    }
}

/// Merges random true statements about one board, through CSV, in two orders.
#[test]
fn merging_keeps_the_tightest_bounds_in_any_order() {
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..300 {
        let mut bounds = |truth: u32| Bounds::Between {
            min: truth - 2 * random.u32(..3),
            max: random.bool().then(|| truth + 2 * random.u32(..3)),
        };
        let rows = [Method::Bfs, Method::Bound, Method::Bfs].map(|method| row(bounds(18), bounds(19), method));
        let read = |rows: &[Row]| only_row(&streamed(rows, ExtraColumns::default()));
        assert_eq!(read(&rows[..1]).unwrap(), rows[0]);
        let forward = read(&rows).unwrap();
        assert_eq!(forward.answer, merged(&[&rows[2], &rows[1], &rows[0]]).answer);
        let all_bounds = rows.each_ref().map(|row| row.answer.leaving(crate::Side::White).unwrap());
        let tightest = Bounds::Between {
            min: all_bounds.iter().filter_map(|bounds| bounds.min()).max().unwrap(),
            max: all_bounds.iter().filter_map(|bounds| bounds.max()).min(),
        };
        assert_eq!(forward.answer.leaving(crate::Side::White), Some(tightest));
        let each_settled = rows[1].answer.is_settled() && (rows[0].answer.is_settled() || rows[2].answer.is_settled());
        assert_eq!(forward.method == Some(Method::Both), each_settled);
    }
}

#[test]
fn every_kind_of_row_survives_the_file() {
    for row in [
        row(Bounds::Impossible, Bounds::Impossible, Method::Bfs),
        row(Bounds::Impossible, Bounds::exactly(3), Method::Bfs),
        row(Bounds::at_least(18), Bounds::exactly(17), Method::Bound),
        Row::new(rooks("64x64", Rule::Free), Answer::Free(between(200, 210)), Method::Bound, 0.0, 1),
        Row::new(rooks("2x2", Rule::Free), Answer::Free(Bounds::Impossible), Method::Both, 0.25, 1),
        unanswered(Status::Skipped),
        unanswered(Status::Failed),
    ] {
        assert_eq!(only_row(&streamed(slice::from_ref(&row), ExtraColumns::default())).unwrap(), row);
        for format in [Format::Text, Format::Markdown] {
            let read = only_row(str::from_utf8(&render(&table_of(&[&row]), format)).unwrap()).unwrap();
            assert_eq!((read.answer, read.status), (row.answer, row.status), "{format:?}");
        }
    }
}

#[test]
fn a_missing_column_or_cell_proves_nothing() {
    let answer = |text| only_row(text).unwrap().answer.to_string();
    assert_eq!(answer("rows,cols,plies,status\n4,4,18,exact"), "w 18, b at least 19");
    assert_eq!(answer("rows,cols,w,b\n4,4,18,"), "w 18, b at least 1");
    assert_eq!(answer("rows,cols,w,b,status\n4,4,18,,exact"), "w 18, b impossible");
    assert_eq!(answer("rows,cols,w,w_min,w_max\n4,4,,17,21"), "w 18 to 20, b at least 1");
}

#[test]
fn a_row_at_odds_with_itself_is_a_contradiction() {
    for (text, cause) in [
        ("rows,cols,w,b\n4,4,19,19", "w is 19, but w is always even"),
        ("rows,cols,w,w_max\n4,4,18,16", "w is 18, w_max is 16"),
        ("rows,cols,w,b,plies\n4,4,18,19,19", "plies must be the lesser"),
        ("rows,cols,w,b,plies\n4,4,18,19,17", "plies must be the lesser"),
        ("rows,cols,w,b,status\n4,4,18,19,unreachable", "status is unreachable"),
        ("rows,cols,w,b,status\n4,4,,,exact", "no length is given"),
        ("rows,cols,w,rule\n4,4,18,free", "no turns"),
        ("rows,cols,configs,w\n4,4,1801801,18", "the board has 1801800"),
        ("rows,cols,w\n4,4,18\n\n\n4,4,20", "line 5: 4x4 alternating"),
    ] {
        let error = only_row(text).unwrap_err();
        assert!(matches!(&error, Error::Contradiction(message) if message.contains(cause)), "{text}: {error}");
    }
}

#[test]
fn a_malformed_table_names_the_cause_and_the_place() {
    for (text, cause) in [
        ("", "t.csv is empty"),
        ("name,age\nx,3", "not a table"),
        ("rows,cols,rule,ply,count\n3,2,free,0,1", "a census"),
        ("title\nrows,cols,w\n\n4,4,18.5", "line 4: w is \"18.5\""),
        ("rows,cols,w,b\n4,4,18", "line 2: the line has 3 cells"),
        ("rows,cols,configs,w\n4,4,1,801,800,18", "line 2: the line has 6 cells"),
        ("rows,cols,w,W\n4,4,18,18", "two columns named w"),
        ("rows,cols,w,note\n4,4,18,\"open\n3,3,16,", "line 2: a quote opens here"),
        ("rows,cols,w\n,4,18", "rows is empty"),
        ("rows,cols,w\n#REF!,4,18", "rows is \"#REF!\""),
        ("rows,cols,w\n1,4,18", "one row"),
        ("rows,cols,w\n65,4,18", "too large"),
        ("rows,cols,w,rule\n4,4,18,", "rule is empty"),
        ("rows,cols,w,status\n4,4,18,done", "status is \"done\""),
    ] {
        let error = only_row(text).unwrap_err();
        assert!(matches!(&error, Error::Input(message) if message.contains(cause)), "{text}: {error}");
    }
}

#[test]
fn saving_keeps_the_users_columns_and_leaves_no_litter() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.csv");
    assert_eq!(RowTable::default().read_to_extend(&path, &Waiter::default()).unwrap(), RowTable::default());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);

    let before = ";Note;rows;cols;w;b;todo\n0;\"NA; \"\"x\"\"\n 007\";4;4;18;;\n";
    fs::write(&path, before).unwrap();
    assert_eq!(RowTable::default().read_to_extend(&path, &Waiter::default()).unwrap().rows().len(), 1);
    assert_eq!(fs::read_to_string(&path).unwrap(), before);

    save(&path, settled(Method::Bfs)).unwrap();
    let own = |line: String, cells: &str| line.replace('\n', cells);
    let expected = own(csv_header(ExtraColumns::default()), ",Note,todo\n")
        + &own(settled(Method::Bfs).csv_line(ExtraColumns::default()), ",\"NA; \"\"x\"\"\n 007\",\n");
    assert_eq!(fs::read_to_string(&path).unwrap(), expected);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn saving_touches_no_file_that_it_refuses() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.csv");
    for before in ["my thesis\n", "| size | w |\n| 4x4 | 18 |\n", "rows,cols,w,b\n4,4,20,19\n"] {
        fs::write(&path, before).unwrap();
        assert!(save(&path, settled(Method::Bfs)).is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), before);
    }
    assert!(RowTable::default().read_to_extend(&folder.path().join("missing/t.csv"), &Waiter::default()).is_err());
}

#[test]
fn a_failure_at_any_step_leaves_the_old_table_or_the_new() {
    for loss in [Loss::Nothing, Loss::UnsyncedData, Loss::UnsyncedRenames] {
        for step in 0.. {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("t.csv");
            fs::write(&path, "rows,cols,w,b\n3,3,16,17\n").unwrap();
            let (result, failed) = fail_at(step, loss, || save(&path, settled(Method::Bfs)));
            let table = RowTable::read(&path).unwrap();
            assert!(table.get(&rooks("3x3", Rule::Alternating).into()).is_some());
            assert_eq!(result.is_err(), failed);
            if !failed {
                assert_eq!(table.rows().len(), 2);
                break;
            }
        }
    }
}

#[test]
fn writers_at_the_same_time_lose_no_row() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("t.csv");
    thread::scope(|scope| {
        for rows in 2..10 {
            scope.spawn(move || {
                for cols in 1..=8 {
                    let swap = rooks(&format!("{rows}x{cols}"), Rule::Alternating);
                    save(path, Row { subject: swap.into(), ..unanswered(Status::Skipped) }).unwrap();
                }
            });
        }
    });
    assert_eq!(RowTable::read(path).unwrap().rows().len(), 64);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

/// As a sweep saves a row.
fn save(path: &Path, row: Row) -> Result<()> {
    table_of(&[&row]).merge_agreeing_into(path, &Waiter::default(), &mut None)?.pop().map_or(Ok(()), Err)
}
