//! Reasons that rule out a length at once, with no search.

use super::move_gen::{PieceClass, piece_classes};
use crate::proof::Impossibility;
use crate::puzzle::answer::Length;
use crate::puzzle::{Puzzle, Rule, Side};

/// The simple reason why no line of this length exists, as a clause for people. Either side may move first.
pub(crate) fn infeasibility(puzzle: &Puzzle, length: Length) -> Option<String> {
    find(puzzle, &piece_classes(puzzle), length).map(|(_, clause)| clause)
}

/// The reason as a proof gives it, and as a clause.
pub(super) fn find(puzzle: &Puzzle, classes: &[PieceClass], length: Length) -> Option<(Impossibility, String)> {
    let stranded = || stranded(classes).map(|clause| (Impossibility::Assignment, clause));
    let parity = || {
        // The turns of both sides repeat, modulo 2, every four plies.
        let has_none = !(0..4).any(|plies| length.admits(plies) && parity_admits(puzzle, classes, plies));
        has_none.then(|| (Impossibility::Parity, parity_clause(classes, length)))
    };
    stuck(puzzle, length).map(|clause| (Impossibility::Exhaustion, clause)).or_else(stranded).or_else(parity)
}

/// Whether a line of so many plies gives each side a number of moves that can bring it to the right shades.
pub(super) fn parity_admits(puzzle: &Puzzle, classes: &[PieceClass], plies: u32) -> bool {
    let [first, second] = [puzzle.first(), puzzle.first().other()].map(|side| parity(classes, side));
    let fits = |parity: Option<u32>, moves: u32| parity.is_none_or(|parity| moves % 2 == parity % 2);
    match puzzle.rule() {
        Rule::Alternating => fits(first, plies.div_ceil(2)) && fits(second, plies / 2),
        Rule::Free => fits(first.zip(second).map(|(first, second)| first + second), plies),
    }
}

fn parity(classes: &[PieceClass], side: Side) -> Option<u32> {
    classes.iter().filter(|class| class.piece.side == side).map(|class| class.parity).sum()
}

fn parity_clause(classes: &[PieceClass], length: Length) -> String {
    let name = |number: u32| if number.is_multiple_of(2) { "even" } else { "odd" };
    let [white, black] = [Side::White, Side::Black].map(|side| name(parity(classes, side).unwrap_or_default()));
    format!(
        "every move changes the shade of a piece's square, so white needs an {white} number of moves and black an \
         {black} number, which no line of {} length gives them",
        name(length.round_up(0))
    )
}

/// Why no line gets going, or none can end.
fn stuck(puzzle: &Puzzle, length: Length) -> Option<String> {
    // An open square might hold a piece that blocks the attack.
    for (name, position) in [("start", Some(puzzle.start())), ("goal", puzzle.goal().position())] {
        if let Some(attack) =
            position.filter(|_| puzzle.is_safe()).and_then(|position| puzzle.topology().attack(position))
        {
            return Some(format!("the {name} is not safe: {} attacks {}", attack.from, attack.to));
        }
    }
    let needs_a_move = !(length.admits(0) && puzzle.is_solved_by(puzzle.start()));
    (needs_a_move && !puzzle.has_a_move(puzzle.start(), 0)).then(|| match puzzle.rule() {
        Rule::Alternating => format!("{} is to play and has no move", puzzle.first()),
        Rule::Free => "no piece can move".to_owned(),
    })
}

/// Why the pieces cannot be shared out among the squares of the goal, even on an empty board.
fn stranded(classes: &[PieceClass]) -> Option<String> {
    let name = |class: &PieceClass| match class.piece.label {
        Some(label) => format!("{} {}", class.piece.kind, char::from(label)),
        None => format!("{} {}", class.piece.side, class.piece.kind),
    };
    let too_few = classes.iter().find(|class| class.start.len() < class.targets.len()).map(|class| {
        let (name, square) = (name(class), class.targets[0]);
        let (has, needs) = (class.start.len(), class.targets.len());
        format!("the goal needs {needs} of the kind \"{name}\" on the squares that connect to {square}, and the start has {has} there")
    });
    too_few.or_else(|| {
        let class = classes.iter().find(|class| class.start.len() > class.targets.len() + class.open.len())?;
        Some(format!("the {} on {} can reach no square that the goal leaves for it", name(class), class.start[0]))
    })
}
