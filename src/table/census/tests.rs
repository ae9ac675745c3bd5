use std::fs;

use super::*;
use crate::error::{Error, Result};
use crate::puzzle::{Kind, Puzzle, Rule, Side, Swap};
use crate::search::{Counts, Method};
use crate::system::control::Waiter;
use crate::system::files::faults::{Loss, fail_at};
use crate::table::Credit;
use crate::table::tests::csv;

const WHOLE: u32 = u32::MAX;
const SCHEMAS: [Schema; 2] = [Schema::ByPly, Schema::Summary];
const COUNTS: [u64; 5] = [1, 4, 12, 30, 7];

fn swap(piece: Kind) -> Swap {
    Swap::new("3x3".parse().unwrap(), piece, Rule::Alternating).unwrap()
}

fn kings() -> Subject {
    Subject::swap(swap(Kind::King))
}

fn census(subject: Subject, by_ply: &[u64], complete: bool) -> Census {
    let credit = Credit { method: Some(Method::Bfs), seconds: Some(1.5), version: Some("0.2.0+1a2b3c4".to_owned()) };
    Census::new(subject, &Counts { by_ply: by_ply.to_vec(), complete }).credited(credit)
}

fn of(schema: Schema, censuses: impl IntoIterator<Item = Census>) -> Result<Censuses> {
    let mut all = Censuses::new(schema);
    censuses.into_iter().try_for_each(|census| all.add(census)).map(|()| all)
}

fn text(schema: Schema, census: &Census) -> String {
    let with = ExtraColumns { puzzles: census.subject.as_swap().is_none(), ..ExtraColumns::default() };
    census_header(schema, with) + &census.csv_lines(schema, with)
}

fn read(text: &str) -> Result<Censuses> {
    let sheet = Sheet::parse(text, "c.csv")?;
    Censuses::from_sheet(&sheet, Schema::of(&sheet)?)
}

fn unnamed(counts: &[u64]) -> String {
    let lines = counts.iter().enumerate().map(|(ply, count)| format!("3,3,alternating,{ply},{count}\n"));
    "rows,cols,rule,ply,count\n".to_owned() + &lines.collect::<String>()
}

#[test]
fn a_census_has_a_line_for_each_ply_or_one_in_all() {
    let [whole, partial] = [true, false].map(|complete| census(kings(), &[1, 4], complete));
    assert_eq!(
        text(Schema::ByPly, &whole),
        "rows,cols,rule,ply,count,piece,home_rows,safe,puzzle,complete,max_ply,fingerprint,goal_ply,method,seconds,version\n\
         3,3,alternating,0,1,king,1,false,,true,1,,,bfs,1.500,0.2.0+1a2b3c4\n\
         3,3,alternating,1,4,king,1,false,,true,1,,,bfs,1.500,0.2.0+1a2b3c4\n"
    );
    assert_eq!(
        text(Schema::Summary, &whole) + &partial.csv_lines(Schema::Summary, ExtraColumns::default()),
        "rows,cols,rule,configs,reachable,max_ply,piece,home_rows,safe,puzzle,complete,antipodes,fingerprint,method,seconds,version\n\
         3,3,alternating,3360,5,1,king,1,false,,true,4,,bfs,1.500,0.2.0+1a2b3c4\n\
         3,3,alternating,3360,5,1,king,1,false,,false,,,bfs,1.500,0.2.0+1a2b3c4\n"
    );
}

#[test]
fn the_longest_census_wins_in_any_order_and_in_either_kind_of_file() {
    let all = [census(kings(), &COUNTS[..2], false), census(kings(), &COUNTS, false), census(kings(), &COUNTS, true)];
    for schema in SCHEMAS {
        for (a, b) in (0..3).flat_map(|a| (0..3).map(move |b| (a, b))) {
            let merged = read(&(text(schema, &all[a]) + &all[b].csv_lines(schema, ExtraColumns::default()))).unwrap();
            assert_eq!(csv(&merged), text(schema, &all[a.max(b)]));
            assert_eq!(csv(&of(schema, [all[a].clone(), all[b].clone()]).unwrap()), csv(&merged));
            let has = [1, 4, 5, WHOLE].map(|ply| merged.reaching(&kings(), ply).is_some());
            assert_eq!(has, [true, a.max(b) > 0, a.max(b) == 2, a.max(b) == 2]);
            assert!(merged.reaching(&Subject::swap(swap(Kind::Rook)), 0).is_none());
        }
    }
}

#[test]
fn censuses_that_differ_contradict_each_other() {
    for schema in SCHEMAS {
        for (counts, complete) in
            [(&[1, 4, 12, 31, 7][..], true), (&COUNTS[..4], true), (&[1, 4, 12, 30, 7, 2], false), (&[1, 90], false)]
        {
            let mut kept = read(&text(schema, &census(kings(), &COUNTS, true))).unwrap();
            let before = kept.clone();
            assert!(matches!(kept.add(census(kings(), counts, complete)), Err(Error::Contradiction(_))), "{counts:?}");
            assert_eq!(kept, before);
            kept.add(census(Subject::swap(swap(Kind::Queen)), counts, complete)).unwrap();
        }
    }
}

#[test]
fn a_file_that_was_cut_or_filtered_never_passes_for_whole() {
    for schema in SCHEMAS {
        let whole = text(schema, &census(kings(), &[1, 4, 12, 30, 50, 60, 70, 60, 50, 40, 30, 20, 17], true));
        // No number is lost with the last cell, which is empty, or with the credit after it.
        let end = whole.rfind(",,bfs").unwrap();
        let cuts = (0..end).map(|length| whole[..length].to_owned());
        let lines: Vec<_> = whole.split_inclusive('\n').collect();
        let gaps = (1..lines.len()).map(|at| [&lines[..at], &lines[at + 1..]].concat().concat());
        for damaged in cuts.chain(gaps) {
            let Ok(read) = read(&damaged) else { continue };
            if read.reaching(&kings(), WHOLE).is_some() || read.all.iter().any(|it| it.facts().has_census()) {
                assert_eq!(read.all[0].facts().reachable, Some(444_u32.into()), "{damaged}");
                assert_eq!(csv(&read), whole, "{damaged}");
            }
        }
    }
}

#[test]
fn a_rounded_count_is_searched_for_again_and_then_replaced() {
    let large = Subject::swap(Swap::new("6x6".parse().unwrap(), Kind::King, Rule::Free).unwrap());
    let exact = census(large.clone(), &[1, 123_456_789_012, 5], true);
    for (schema, count) in [(Schema::ByPly, "123456789012"), (Schema::Summary, "123456789018")] {
        let mut kept = read(&text(schema, &exact).replace(count, "1.23457E+11")).unwrap();
        assert!(kept.extras.warnings[0].contains("rounded"));
        assert!(read(&csv(&kept)).unwrap().reaching(&large, WHOLE).is_none());
        kept.add(exact.clone()).unwrap();
        assert_eq!(csv(&kept), text(schema, &exact));
    }
}

#[test]
fn a_count_that_truly_ends_in_zeros_is_not_searched_for_again() {
    let large = Subject::swap(Swap::new("6x6".parse().unwrap(), Kind::King, Rule::Free).unwrap());
    for schema in SCHEMAS {
        let written = csv(&of(schema, [census(large.clone(), &[1, 999_999, 123_456_000_000], true)]).unwrap());
        let kept = read(&written).unwrap();
        assert!(kept.reaching(&large, WHOLE).is_some() && kept.extras.warnings.is_empty() && csv(&kept) == written);
        let shortened = read(&written.replace("123456000000", "1.23456E+11")).unwrap();
        assert_eq!(csv(&shortened), written);
        let changed = read(&written.replace("123456000000", "123000000000")).unwrap_err();
        assert!(matches!(changed, Error::Contradiction(cause) if cause.contains("census_check")));
    }
}

#[test]
fn a_census_of_unknown_origin_joins_only_its_twin() {
    for (counts, complete, censuses) in
        [(&COUNTS[..], true, 1), (&COUNTS[..3], false, 2), (&[1, 4, 12, 30, 8], true, 2)]
    {
        let mut kept = read(&unnamed(&COUNTS)).unwrap();
        assert!(kept.reaching(&Subject::swap(swap(Kind::Rook)), 0).is_none());
        kept.add(census(kings(), counts, complete)).unwrap();
        let again = read(&csv(&kept)).unwrap();
        assert_eq!((again.all.len(), again.reaching(&kings(), WHOLE).is_some()), (censuses, complete));
        assert_eq!(csv(&again), csv(&kept));
    }
}

#[test]
fn a_puzzle_keeps_any_name_and_is_told_from_its_namesake() {
    let puzzle = swap(Kind::Knight).puzzle().with_safe(true);
    let rivals: [Puzzle; 2] = [swap(Kind::King).puzzle().with_safe(true), puzzle.clone().with_first(Side::Black)];
    for name in ["guarini", "NA", "-", "=1+1", "'q", "007", "a,\"b\"", "# x", "größe", "1\n3,3,free,0,1,,,"] {
        for schema in SCHEMAS {
            let written = text(schema, &census(Subject::of_census(&puzzle.clone().with_name(name)), &COUNTS, true));
            let kept = read(&written).unwrap();
            assert!(kept.reaching(&Subject::of_census(&puzzle.clone().with_name(name)), WHOLE).is_some(), "{written}");
            assert!(!written.contains(",="), "{written}");
            assert!(kept.reaching(&Subject::swap(swap(Kind::Knight).with_safe(true)), 0).is_none());
            assert!(
                rivals
                    .iter()
                    .all(|rival| kept.reaching(&Subject::of_census(&rival.clone().with_name(name)), 0).is_none())
            );
        }
    }
}

#[test]
fn appending_keeps_the_notes_and_refuses_the_other_kind() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("c.csv");
    fs::write(&path, b"rows,cols,rule,ply,count,complete\n3,3,alternating,0,1,\n3,3,alternating,1,4,caf\xe9\n")
        .unwrap();
    let waiter = &Waiter::default();
    let refusal = Censuses::new(Schema::Summary).read_to_extend(&path, waiter).unwrap_err();
    assert!(refusal.to_string().contains("is a census by ply"));
    let kept = of(Schema::ByPly, [census(kings(), &[1, 4], true)]).unwrap().merge_into(&path, waiter).unwrap();
    assert!(kept.extras.warnings[0].contains("complete_note"));
    assert!(
        fs::read(&path)
            .unwrap()
            .ends_with(b"3,3,alternating,1,4,king,1,false,,true,1,,,bfs,1.500,0.2.0+1a2b3c4,caf\xe9\n")
    );

    let mixed = [census(kings(), &[1, 5], true), census(Subject::swap(swap(Kind::Queen)), &[1, 3], false)];
    assert_eq!(of(Schema::ByPly, mixed).unwrap().merge_agreeing_into(&path, waiter, &mut None).unwrap().len(), 1);
    assert_eq!(Censuses::new(Schema::ByPly).read_to_extend(&path, waiter).unwrap().all.len(), 2);
}

#[test]
fn replacing_keeps_a_copy_of_whatever_it_drops() {
    let whole = census(kings(), &COUNTS, true);
    let new = of(Schema::ByPly, [whole.clone()]).unwrap();
    let spare =
        [String::new(), csv(&new), unnamed(&COUNTS), text(Schema::ByPly, &census(kings(), &COUNTS[..2], false))];
    let dear = [
        "my thesis".to_owned(),
        unnamed(&COUNTS[..4]),
        text(Schema::Summary, &whole),
        text(Schema::ByPly, &census(kings(), &[1, 5], false)),
        text(Schema::ByPly, &census(Subject::swap(swap(Kind::Rook)), &COUNTS, true)),
        csv(&new).replace('\n', ",mine\n"),
    ];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("c.csv");
    let replace = |old: &String| {
        fs::write(&path, old).unwrap();
        let backup = new.replace(&path, &Waiter::default()).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), csv(&new));
        backup
    };
    spare.iter().for_each(|old| assert_eq!(replace(old), None, "{old}"));
    let backups = dear.each_ref().map(|old| replace(old).unwrap());
    assert!(backups[0].ends_with("c.csv.bak") && backups[2].ends_with("c.csv.bak.2"));
    assert_eq!(backups.map(|backup| fs::read_to_string(backup).unwrap()), dear);
}

#[test]
fn a_failure_at_any_step_of_replacing_loses_nothing() {
    let (old, new) = (unnamed(&[1, 2]), of(Schema::ByPly, [census(kings(), &COUNTS, true)]).unwrap());
    for loss in [Loss::Nothing, Loss::UnsyncedData, Loss::UnsyncedRenames] {
        for step in 0.. {
            let folder = tempfile::tempdir().unwrap();
            let paths = ["c.csv", "c.csv.bak"].map(|name| folder.path().join(name));
            fs::write(&paths[0], &old).unwrap();
            let (_, failed) = fail_at(step, loss, || new.replace(&paths[0], &Waiter::default()));
            assert!(paths.iter().any(|path| fs::read_to_string(path).is_ok_and(|text| text == old)));
            if !failed {
                break;
            }
        }
    }
}
