//! Tables of distances against the rule book.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::time::Duration;

use super::*;
use crate::proof::tests::roomy;
use crate::puzzle::{Kind, Rule, Swap};
use crate::search::tests::varied_puzzle;
use crate::search::{Event, Request};
use crate::system::control::Cancel;

fn swap(board: &str, piece: &str, rule: Rule) -> Puzzle {
    Swap::new(board.parse().unwrap(), piece.parse::<Kind>().unwrap(), rule).unwrap().puzzle()
}

fn table_by(solver: &BfsSolver, puzzle: &Puzzle, context: &Context) -> Distances {
    let index = DistanceIndex::new(puzzle).unwrap();
    Filling::new(solver, &index, context).unwrap().run(index, u32::MAX, false).unwrap()
}

fn all_plies(table: &Distances) -> Vec<Option<u32>> {
    (0..table.configurations()).map(|index| table.plies(index).unwrap()).collect()
}

/// By a queue, on the graph of the rule book's moves.
fn by_the_rule_book(table: &Distances) -> Vec<Option<u32>> {
    let puzzle = &table.puzzle().clone().with_first(Side::White);
    let all: Vec<_> = (0..table.configurations()).map(|index| table.configuration(index).unwrap()).collect();
    let numbers: HashMap<_, _> = all.iter().cloned().zip(0..).collect();
    assert_eq!(puzzle.configurations(), numbers.len().into());
    let mut before = vec![Vec::new(); all.len()];
    for (number, (position, to_play)) in all.iter().enumerate() {
        for step in puzzle.moves(position, u32::from(*to_play == Some(Side::Black))) {
            before[numbers[&(position.after(step), to_play.map(Side::other))]].push(number);
        }
    }
    let mut plies: Vec<_> = all.iter().map(|(position, _)| puzzle.is_solved_by(position).then_some(0)).collect();
    let mut queue: VecDeque<usize> = (0..all.len()).filter(|&number| plies[number].is_some()).collect();
    while let Some(after) = queue.pop_front() {
        for &number in &before[after] {
            if plies[number].is_none() {
                plies[number] = plies[after].map(|plies| plies + 1);
                queue.push_back(number);
            }
        }
    }
    plies
}

fn listed(table: &Distances, selection: Selection, sample: Option<Sample>) -> Vec<(u32, u64)> {
    let mut all = Vec::new();
    let take = |found: &crate::ListedPosition| {
        all.push((found.ply.unwrap(), table.index(&found.position, found.to_play.unwrap_or(Side::White)).unwrap()));
        Ok(true)
    };
    table.list(selection, sample, &Cancel::new(), take).map(|()| all).unwrap()
}

#[test]
fn every_distance_of_random_puzzles_is_the_rule_books_by_any_layout() {
    let (rng, mut tried) = (&mut fastrand::Rng::with_seed(29), 0);
    let swaps = [("3x3", "rook"), ("4x2", "fWfjD"), ("3x3", "fFsW")];
    let mut swaps = swaps.into_iter().flat_map(|it| [Rule::Alternating, Rule::Free].map(|rule| swap(it.0, it.1, rule)));
    while tried < 250 {
        let puzzle = swaps.next().unwrap_or_else(|| varied_puzzle(rng));
        if puzzle.configurations() > 4000_u32.into() || puzzle.start().pieces().next().is_none() {
            continue;
        }
        tried += 1;
        let table = table_by(&BfsSolver::default(), &puzzle, &roomy());
        let expected = by_the_rule_book(&table);
        assert!(all_plies(&table) == expected, "{puzzle}");
        for _ in 0..2 {
            let other = table_by(&BfsSolver::random(rng), &puzzle, &roomy());
            assert!(other.entries().unwrap() == table.entries().unwrap() && other.counts == table.counts, "{puzzle}");
        }
        let mut nearest_first: Vec<_> = expected.iter().zip(0..).filter_map(|(it, at)| Some(((*it)?, at))).collect();
        nearest_first.sort_unstable();
        assert_eq!(listed(&table, Selection::All, None), nearest_first, "{puzzle}");
        nearest_first.retain(|found| Some(found.0) == expected.iter().flatten().max().copied());
        assert_eq!(listed(&table, Selection::Hardest, None), nearest_first, "{puzzle}");
    }
}

#[test]
fn distances_agree_with_a_search_from_random_positions() {
    let (rng, search, mut tried) = (&mut fastrand::Rng::with_seed(30), Search::new(), 0);
    let mut swaps = [("4x4", "rook"), ("4x3", "knight"), ("7x2", "fRbF")].into_iter();
    while tried < 40 {
        let puzzle = swaps.next().map_or_else(|| varied_puzzle(rng), |it| swap(it.0, it.1, Rule::Alternating));
        let Ok(table) = search.clone().memory(16 << 20).distances(&puzzle) else { continue };
        tried += 1;
        for index in [(); 4].map(|()| rng.u64(..table.configurations())) {
            let (start, to_play) = table.configuration(index).unwrap();
            let from = puzzle.clone().with_start(start).unwrap().with_first(to_play.unwrap_or(Side::White));
            let report = search.run(&from, &Request::shortest()).and_then(|report| report.completed()).unwrap();
            assert_eq!(table.plies(index).unwrap(), report.plies(), "{from}");
        }
    }
}

#[test]
fn the_quick_reader_of_positions_agrees_with_the_general_one() {
    let rng = &mut fastrand::Rng::with_seed(31);
    let digits = ["labels = { R = '12' }\nstart = '1./#2'\ngoal = '2./#1'", "start = 'B10b'"];
    let mut unusual = digits.into_iter().map(|text| text.parse::<Puzzle>().unwrap());
    for _ in 0..150 {
        let puzzle = unusual.next().unwrap_or_else(|| varied_puzzle(rng));
        let Ok(index) = DistanceIndex::new(&puzzle) else { continue };
        for _ in 0..100 {
            let (position, _) = index.configuration(rng.u64(..index.len()));
            let mut text = puzzle.fen(&position) + ["", "", " w", " b"][rng.usize(..4)];
            for _ in 0..rng.u8(..3) {
                let (at, letter) =
                    (rng.usize(..text.len()), rng.choice(format!("{text}012./#").chars().collect::<Vec<_>>()).unwrap());
                text.replace_range(at..at + rng.usize(..2), &letter.to_string());
            }
            let general = puzzle.read_fen(&text).ok().and_then(|it| index.of(&it.0, it.1.unwrap_or(Side::White)));
            assert_eq!(index.of_fen(&text, None).ok(), general, "{text}\n{puzzle}");
        }
    }
}

#[test]
fn entries_take_two_bytes_past_254_plies() {
    // Each of five pieces in a row has to walk 51 squares.
    let corridor: Puzzle = "rule = 'free'\npieces = { W = 'W' }\nstart = '51WWWWW'\ngoal = 'WWWWW51'".parse().unwrap();
    let table = Search::new().distances(&corridor).unwrap();
    let Entries::U16(entries) = table.entries().unwrap() else { panic!("255 is no line in a byte") };
    assert_eq!(listed(&table, Selection::Hardest, None), [(255, table.index(corridor.start(), Side::White).unwrap())]);
    for index in (0..entries.len()).step_by(997) {
        let columns: usize = table.configuration(index as u64).unwrap().0.pieces().map(|it| it.0.col()).sum();
        assert_eq!(usize::from(entries[index]), columns - 10);
    }
}

/// The statistic of Pearson's test that each of `kinds` outcomes is as likely as any other.
fn chi_squared(outcomes: impl Iterator<Item = Vec<(u32, u64)>>, kinds: usize) -> f64 {
    let mut times = BTreeMap::new();
    outcomes.for_each(|outcome| *times.entry(outcome).or_insert(0.0) += 1.0);
    let expected = times.values().sum::<f64>() / kinds as f64;
    times.values().map(|times| (times - expected).powi(2) / expected).sum::<f64>()
        + (kinds - times.len()) as f64 * expected
}

#[test]
fn every_sample_is_as_likely_as_any_other() {
    let table = Search::new().distances(&swap("3x3", "rook", Rule::Alternating)).unwrap();
    let draw = |selection, size, seed| listed(&table, selection, Some(Sample::new(size, seed).unwrap()));
    // The 28 pairs of 8. One test in a thousand passes 55.5 with 27 degrees of freedom.
    assert_eq!(table.count(Selection::Within(1)).unwrap(), 8);
    let pairs = || (0..2800).map(|seed| draw(Selection::Within(1), 2, seed));
    assert!(pairs().all(|pair| pair[0] < pair[1]) && chi_squared(pairs(), 28) < 55.5);
    let less_often_the_goal = pairs().enumerate().filter(|(at, pair)| pair[0].0 > 0 || at % 3 > 0).map(|it| it.1);
    assert!(chi_squared(less_often_the_goal, 28) > 55.5);

    // Across blocks and halves. The limit is four standard deviations.
    let kinds = table.count(Selection::At(8)).unwrap() as usize;
    let singles = (0..200).flat_map(|seed| draw(Selection::At(8), 10, seed)).map(|found| vec![found]);
    assert!(chi_squared(singles, kinds) < kinds as f64 + 4.0 * (2.0 * kinds as f64).sqrt());
    assert_eq!(draw(Selection::At(8), 1 << 20, 0), listed(&table, Selection::At(8), None));
}

#[test]
fn a_stopped_table_says_only_what_it_knows_and_goes_on_from_its_file() {
    let black_differs: Puzzle = "start = 'rrk/3/3/RRK'\ngoal = 'RKR/3/3/rrk'".parse().unwrap();
    for puzzle in [swap("4x3", "rook", Rule::Alternating), swap("4x3", "king", Rule::Free), black_differs] {
        let (folder, whole) = (tempfile::tempdir().unwrap(), Search::new().distances(&puzzle).unwrap());
        let search = Search::new().work_dir(folder.path());
        for last in [0, 3, 4, 9] {
            let cancel = Cancel::new();
            let stopping = search.clone().cancel_by(&cancel);
            let stopping = stopping.watch(move |event| {
                _ = matches!(event, Event::Level { ply, .. } if ply == last).then(|| cancel.cancel())
            });
            let table = stopping.distances_to(&puzzle, u32::MAX).unwrap();
            assert_eq!((table.stop(), table.counts()), (Some(StopReason::Cancelled), &whole.counts[..=last as usize]));
            assert!(table.entries().is_err() && table.count(Selection::Hardest).is_err());
            assert_eq!(listed(&table, Selection::At(last), None), listed(&whole, Selection::At(last), None));
            let is_right =
                |index| table.plies(index).ok() == whole.plies(index).unwrap().filter(|&it| it <= last).map(Some);
            assert!((0..table.configurations()).step_by(7).all(is_right));
        }
        let resumed = search.clone().watch(|event| assert!(!matches!(event, Event::Level { ply: ..=9, .. })));
        assert!(resumed.distances(&puzzle).unwrap().entries().unwrap() == whole.entries().unwrap());
        let loaded = search.watch(|event| assert!(!matches!(event, Event::Level { .. }))).distances(&puzzle).unwrap();
        assert!(loaded.entries().unwrap() == whole.entries().unwrap() && loaded.counts == whole.counts);
    }
    let at_once = Search::new().time_limit(Duration::ZERO).distances_to(&swap("3x3", "rook", Rule::Free), 9).unwrap();
    assert!(at_once.counts().is_empty() && at_once.plies(0).is_err());
}

#[test]
fn a_table_that_exceeds_the_memory_needs_a_folder() {
    let (puzzle, folder) = (swap("4x4", "rook", Rule::Alternating), tempfile::tempdir().unwrap());
    let cramped = Search::new().memory(1 << 20);
    assert!(matches!(cramped.distances(&puzzle), Err(Error::TooLarge(why)) if why.contains("4x4")));
    let in_folder = cramped.work_dir(folder.path());
    assert!(matches!(in_folder.clone().disk(1 << 20).distances(&puzzle), Err(Error::TooLarge(_))));
    assert!(
        in_folder.distances(&puzzle).unwrap().entries().unwrap()
            == Search::new().distances(&puzzle).unwrap().entries().unwrap()
    );
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}
