//! Holds the searches to the rule book and to each other, and the reader to the writer.

use fastrand::Rng;
use num_bigint::BigUint;

use super::reverse::AnyKinds;
use super::walk::AllLines;
use super::*;
use crate::notation::{
    LineFormat as Format, LineOutcome, LineWriter, Naming, Solutions, Transcript, Verdict, judge, parse_puzzle,
};
use crate::puzzle::random_puzzle;
use crate::puzzle::{Move, Puzzle, Rule, Side};
use crate::solvers::hashed;
use crate::solvers::hashed::tests::levels_by_the_book;
use crate::system::control::Context;

fn context() -> Context<'static> {
    Context::with_memory(1 << 30)
}

fn verdict(puzzle: &Puzzle, text: &str) -> Verdict {
    let origin = Naming::default();
    judge(puzzle, &Transcript::parse(text, "line", puzzle, origin).unwrap(), origin).unwrap()
}

fn first_lines(all: &dyn AllLines, most: usize) -> Vec<Vec<Move>> {
    let mut lines = Vec::new();
    let mut keep = |line: &[Move]| {
        lines.push(line.to_vec());
        Ok(lines.len() < most)
    };
    all.visit(&context(), &mut keep).unwrap();
    lines
}

fn assert_read_back(puzzle: &Puzzle, lines: &[Vec<Move>], all: bool) {
    for format in [Format::Moves, Format::San, Format::Diagram, Format::Json] {
        let mut writer = LineWriter::new(puzzle, LineOutcome::Exact(&lines[0]), format, all);
        let mut text = writer.begin(crate::solvers::Method::Bfs, &Solutions::Exactly(lines.len().into()));
        text.extend(lines.iter().map(|line| writer.line(line)));
        text += writer.end();
        let verdict = verdict(puzzle, &text);
        let reason = verdict.failure.map(|failure| failure.reason);
        assert_eq!((reason, verdict.lines, verdict.plies), (None, lines.len(), lines[0].len()), "{puzzle:?}\n{text}");
        assert!(verdict.notes.iter().all(|note| !note.contains("ambiguous")), "{text}");
    }
}

/// Checks distance, count and lines against the rule book and the hash-set search. Says whether there is a line.
fn assert_solved_right(puzzle: &Puzzle, to_play: Option<Side>) -> bool {
    const LISTED: usize = 30;
    let expected = (0..).zip(levels_by_the_book(puzzle)).find_map(|(ply, mut level)| {
        let ways =
            level.remove(puzzle.goal().named()).filter(|_| to_play.is_none_or(|side| side == Side::to_play_after(ply)));
        ways.map(|ways| (ply as usize, ways))
    });
    let mut solution = Solution::find(puzzle, to_play, &context()).unwrap();
    let found = solution.as_mut().map(|solution| (solution.line().len(), solution.count(&context()).unwrap()));
    assert_eq!(found, expected, "{puzzle:?} {to_play:?}");

    let layers = hashed::Layers::search(puzzle, to_play, &context()).unwrap();
    assert_eq!(layers.is_some(), found.is_some(), "{puzzle:?}");
    let (Some(layers), Some(mut solution), Some((_, count))) = (layers, solution, found) else { return false };
    let independent = AnyKinds { puzzle: puzzle.clone(), layers };
    assert_eq!(independent.count("", &context()).unwrap(), count, "{puzzle:?}");

    let lines = first_lines(&independent, LISTED);
    assert_eq!(BigUint::from(lines.len()), count.min(LISTED.into()), "{puzzle:?}");
    assert!(lines.is_sorted_by(|a, b| a.iter().rev().lt(b.iter().rev())), "{puzzle:?}");
    assert_eq!(first_lines(solution.all(&context()).unwrap(), LISTED), lines, "{puzzle:?}");
    assert_read_back(puzzle, &[solution.line().to_vec()], false);
    assert_read_back(puzzle, &lines, true);
    true
}

#[test]
fn the_searches_agree_on_random_puzzles_and_their_lines_are_read_back() {
    let mut rng = Rng::with_seed(7);
    let mut solved = 0;
    for round in 0..400 {
        let one_kind = round % 4 != 0;
        let puzzle = random_puzzle(&mut rng, one_kind);
        if one_kind {
            let census = crate::solvers::bfs::census(&puzzle, &context()).unwrap();
            assert_eq!(census, hashed::census(&puzzle, &context()).unwrap(), "{puzzle:?}");
        }
        let to_play = [None, Some(Side::White), Some(Side::Black)][rng.usize(..3)];
        solved += usize::from(assert_solved_right(&puzzle, to_play.filter(|_| puzzle.rule() == Rule::Alternating)));
    }
    assert!((100..380).contains(&solved), "{solved} of 400 have a line");
}

#[test]
fn the_bounded_search_gives_the_same_lines_on_rook_swaps() {
    for board in ["2x2", "3x1", "3x2", "3x3", "4x2", "5x2"] {
        for (rule, to_play) in [
            (Rule::Free, None),
            (Rule::Alternating, None),
            (Rule::Alternating, Some(Side::White)),
            (Rule::Alternating, Some(Side::Black)),
        ] {
            assert_solved_right(&Puzzle::rook_swap(board.parse().unwrap(), rule).unwrap(), to_play);
        }
    }
}

#[test]
fn files_past_z_are_read_back() {
    let puzzle = parse_puzzle("rule = 'free'\nstart = 'R30n/32'\ngoal = '27R4/29n2'", "wide");
    assert!(assert_solved_right(&puzzle.unwrap(), None));
}

#[test]
fn each_broken_rule_is_named() {
    let puzzle = parse_puzzle("safe = true\nstart = '4/3r/#1N1/R1R1'\ngoal = '3r/4/#1N1/R1R1'", "p").unwrap();
    for (line, ply, reason) in [
        ("a1-a9", 1, "a9 is off the board, which runs from a1 to d4"),
        ("b1-b2", 1, "there is no piece on b1"),
        ("Na1-b1", 1, "is a rook, not a knight"),
        ("d3-d4", 1, "black moves first"),
        ("a1-b1 b1-a1", 2, "white moves again"),
        ("a1-b1 Ra1", 2, "white moves again"),
        ("a1-a1", 1, "nobody may pass"),
        ("a1-c1", 1, "c1 is occupied by a white rook"),
        ("a1-a2", 1, "a2 is a hole"),
        ("a1-a3", 1, "the hole on a2 is in the way"),
        ("c1-c3", 1, "the piece on c2 is in the way"),
        ("c2-c3", 1, "a knight cannot move from c2 to c3"),
        ("c1-d1", 1, "breaks the safe rule"),
        ("Qb1", 1, "no queen can reach b1"),
        ("....\n...r\n#...\nRRRN", 1, "not one move from the start: they differ on b1, d1, c2"),
    ] {
        let puzzle = puzzle.clone().with_safe(reason.contains("safe"));
        let failure = verdict(&puzzle, line).failure.unwrap();
        assert!(failure.ply == ply && failure.reason.contains(reason), "{line}: {} {}", failure.ply, failure.reason);
    }
}

#[test]
fn an_ambiguous_move_takes_the_reading_that_stays_legal() {
    let puzzle = parse_puzzle("rule = 'free'\nstart = '3/R1R'\ngoal = 'R2/1R1'", "p").unwrap();
    let verdict = verdict(&puzzle, "Rb1 Ra2");
    assert!(verdict.failure.is_none());
    assert_eq!(verdict.notes[0], "Ply 1, Rb1, is ambiguous, and was read as c1-b1.");
    assert!(verdict.notes[1].starts_with("No other reading"));
}

#[test]
fn a_line_with_too_many_readings_is_refused() {
    let puzzle = parse_puzzle("rule = 'free'\nstart = 'qqqqqqqq/8/8/8/8/8/8/QQQQQQQQ'", "p").unwrap();
    let text: String = puzzle.board().squares().skip(16).take(24).map(|square| format!("Q{square} ")).collect();
    let origin = Naming::default();
    let refusal = judge(&puzzle, &Transcript::parse(&text, "line", &puzzle, origin).unwrap(), origin).err().unwrap();
    assert!(refusal.to_string().contains("too many readings"));
}

#[test]
fn a_line_may_pass_through_the_goal_but_must_end_there() {
    let puzzle = parse_puzzle("rule = 'free'\nstart = 'R2'\ngoal = '1R1'", "p").unwrap();
    let through = verdict(&puzzle, "a1-b1\n\nb1-c1\n\nc1-b1");
    assert_eq!((through.failure.is_none(), through.lines, through.plies), (true, 1, 3));
    let beyond = verdict(&puzzle, "a1-b1 b1-c1").failure.unwrap();
    assert_eq!(beyond.ply, 3);
    assert!(beyond.reason.contains("does not end at the goal (not in place: c1); it was at the goal after ply 1"));
    let second_is_wrong = verdict(&puzzle, "a1-b1\n\na1-a2\n\na1-b1");
    assert_eq!((second_is_wrong.failure.unwrap().ply, second_is_wrong.lines), (1, 2));
}
