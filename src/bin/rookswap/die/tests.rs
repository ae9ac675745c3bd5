//! Holds the search to an oracle that tracks three numbers by hand, and counts all walks of each length.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigUint;
use rookswap::{Board, Square};

use super::search::{Parity, State};
use super::*;

/// The row, the file, and the numbers on top, in front and on the right.
type Plain = (isize, isize, [u8; 3]);

fn tipped((row, col, [top, front, right]): Plain, letter: char) -> Plain {
    match letter {
        'u' => (row + 1, col, [front, 7 - top, right]),
        'd' => (row - 1, col, [7 - front, top, right]),
        'r' => (row, col + 1, [7 - right, front, top]),
        _ => (row, col - 1, [right, front, 7 - top]),
    }
}

fn numbers(faces: Faces) -> [u8; 3] {
    [faces.top, faces.front, faces.right].map(Option::unwrap)
}

fn plain(square: Square, faces: Faces) -> Plain {
    (square.row() as isize, square.col() as isize, numbers(faces))
}

/// The length and number of the shortest walks to a goal, and how many states any walk reaches.
fn walk(
    start: Plain,
    is_floor: impl Fn(Plain) -> bool,
    is_goal: impl Fn(Plain) -> bool,
) -> (Option<(usize, BigUint)>, usize) {
    let (mut walks, mut seen, mut best) = (BTreeMap::from([(start, BigUint::from(1u32))]), BTreeSet::new(), None);
    for length in 0.. {
        let arrived: BigUint = walks.iter().filter(|(state, _)| is_goal(**state)).map(|(_, count)| count).sum();
        best = best.or((arrived != BigUint::ZERO).then_some((length, arrived)));
        if walks.keys().filter(|&&state| seen.insert(state)).count() == 0 {
            break;
        }
        for (state, count) in std::mem::take(&mut walks) {
            for next in "udlr".chars().map(|letter| tipped(state, letter)).filter(|&next| is_floor(next)) {
                *walks.entry(next).or_default() += &count;
            }
        }
    }
    (best, seen.len())
}

#[test]
fn each_die_has_24_orientations_and_shares_none_with_its_mirror_image() {
    let [right, left] = [Hand::Right, Hand::Left].map(|hand| {
        let die = Die::new(hand);
        assert_eq!(die.orientations().len(), 24);
        die.orientations().map(|orientation| numbers(die.faces(orientation))).collect::<BTreeSet<_>>()
    });
    assert_eq!((right.len(), left.len()), (24, 24));
    assert!(right.contains(&[1, 2, 3]) && left.contains(&[1, 2, 4]) && right.is_disjoint(&left));
}

#[test]
fn parity_forbids_exactly_the_states_that_an_open_board_lacks() {
    let (floor, die) = (Ground::new(Board::new(8, 8).unwrap()), Die::new(Hand::Right));
    let parity = Parity::prove(&die).unwrap();
    let start = State { square: Square::new(2, 3), orientation: die.start(4, 1).unwrap() };
    let search = RollCounts::run(&floor, &die, start.square, start.orientation).unwrap();
    for square in floor.board().squares() {
        for orientation in die.orientations() {
            let expected = parity.separates(start, State { square, orientation }).then_some(Reason::Parity);
            assert_eq!(search.rolls_to(square, &[orientation]).unwrap().err(), expected);
        }
    }
}

#[test]
fn random_puzzles_match_the_oracle_and_their_paths_replay() {
    let mut random = fastrand::Rng::with_seed(24);
    let mut outcomes = [0; 3];
    for round in 0..400 {
        let board = Board::new(random.usize(1..=6), random.usize(1..=6)).unwrap();
        let [from, to] = [(); 2].map(|()| board.square(random.usize(..board.area())));
        let holes: Vec<_> = board.squares().filter(|&at| at != from && at != to && random.u8(..6) == 0).collect();
        let mut floor = Ground::new(board);
        holes.iter().for_each(|hole| floor.cut_holes(&hole.to_string()).unwrap());
        let die = Die::new(if random.bool() { Hand::Right } else { Hand::Left });
        let [start, end] = [(); 2].map(|()| Orientation(random.usize(..24)));
        let asked = numbers(die.faces(end)).map(|number| random.bool().then_some(number));
        let ends = die.ends(Faces { top: asked[0], front: asked[1], right: asked[2] }).unwrap();

        let is_at = |(row, col, _): Plain, square: Square| (row, col) == (square.row() as isize, square.col() as isize);
        let is_floor = |state| board.squares().any(|square| is_at(state, square) && !holes.contains(&square));
        let is_goal = |state: Plain| is_at(state, to) && (0..3).all(|at| asked[at].is_none_or(|n| n == state.2[at]));
        let mut state = plain(from, die.faces(start));
        let (best, reachable) = walk(state, is_floor, is_goal);

        let search = RollCounts::run(&floor, &die, from, start).unwrap();
        assert_eq!(search.reachable(), reachable, "round {round}");
        match search.solve(to, &ends).unwrap() {
            Ok(route) => {
                outcomes[0] += 1;
                assert_eq!(best, Some((route.rolls.len(), route.solutions)), "round {round}");
                for (roll, &square) in route.rolls.iter().zip(&route.squares[1..]) {
                    state = tipped(state, roll.letter());
                    assert!(is_floor(state) && is_at(state, square), "round {round}");
                }
                assert!(is_goal(state) && state == plain(to, die.faces(route.end)), "round {round}");
            }
            Err(reason) => {
                outcomes[if reason == Reason::Parity { 1 } else { 2 }] += 1;
                assert_eq!(best, None, "round {round}");
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 20), "{outcomes:?}");
}
