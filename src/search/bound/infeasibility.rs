//! Reasons that rule out a length at once, with no search.

use super::move_gen::{PieceClass, piece_classes};
use crate::proof::Impossibility;
use crate::puzzle::answer::Length;
use crate::puzzle::{Cell, Move, Puzzle, Route, Rule, Side};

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
        let rules_out = |&[one, other]: &[u32; 2]| one != other || !length.admits(one);
        let by_permutation = || permutation_parities(puzzle).filter(rules_out).map(permutation_clause);
        let clause = || by_permutation().unwrap_or_else(|| parity_clause(classes, length));
        has_none.then(|| (Impossibility::Parity, clause()))
    };
    stuck(puzzle, length).map(|clause| (Impossibility::Exhaustion, clause)).or_else(stranded).or_else(parity)
}

/// Whether a line of so many plies gives each side a number of moves that can bring it to the right shades, and
/// as many as a permutation needs.
pub(super) fn parity_admits(puzzle: &Puzzle, classes: &[PieceClass], plies: u32) -> bool {
    let [first, second] = [puzzle.first(), puzzle.first().other()].map(|side| parity(classes, side));
    let fits = |parity: Option<u32>, moves: u32| parity.is_none_or(|parity| moves % 2 == parity % 2);
    if permutation_parities(puzzle).is_some_and(|parities| parities != [plies % 2; 2]) {
        return false;
    }
    match puzzle.rule() {
        Rule::Alternating => fits(first, plies.div_ceil(2)) && fits(second, plies / 2),
        Rule::Free => fits(first.zip(second).map(|(first, second)| first + second), plies),
    }
}

/// Where one square is empty and no two pieces are alike, each move is a transposition. Where the squares also have two
/// colours between which every move goes, it changes the empty square's. Gives the number of moves that each of the two
/// needs, modulo 2. Fewer than three pieces need no such argument.
fn permutation_parities(puzzle: &Puzzle) -> Option<[u32; 2]> {
    let (start, goal, board) = (puzzle.start(), puzzle.goal().position()?, puzzle.board());
    let mut squares: Vec<_> = board.squares().filter(|&at| start[at] != Cell::Hole).collect();
    let mut pieces = Some(start.sorts()).filter(|sorts| sorts.len() >= 3 && sorts.len() + 1 == squares.len())?;
    let [empty, last_empty] = [start, goal].map(|it| squares.iter().copied().find(|&at| it[at] == Cell::Empty));

    let (mut neighbours, mut colours) = (vec![Vec::new(); board.area()], vec![None; board.area()]);
    pieces.dedup_by_key(|piece| (piece.side, piece.kind));
    // There is no room to pass a square.
    for Route { step, .. } in
        pieces.into_iter().flat_map(|it| puzzle.graph().routes(it)).filter(|it| it.empty.is_empty())
    {
        neighbours[board.index(step.from)].push(step.to);
        neighbours[board.index(step.to)].push(step.from);
    }
    let mut waiting = vec![(empty?, 0)];
    while let Some((at, colour)) = waiting.pop() {
        match colours[board.index(at)].replace(colour) {
            None => waiting.extend(neighbours[board.index(at)].iter().map(|&next| (next, 1 - colour))),
            Some(known) if known != colour => return None,
            Some(_) => {}
        }
    }

    let (mut transpositions, mut position) = (0, start.clone());
    while let Some(to) = squares.pop() {
        if let Some(&from) = squares.iter().find(|&&at| position[at] == goal[to]) {
            (position, transpositions) = (position.after(Move { from, to }), transpositions + 1);
        }
    }
    Some([transpositions % 2, colours[board.index(last_empty?)]?])
}

fn permutation_clause([transpositions, colours]: [u32; 2]) -> String {
    let [transpositions, colours] = [transpositions, colours].map(parity_name);
    format!(
        "every move exchanges the empty square with a piece on a square of the other colour; the goal is an \
         {transpositions} permutation of the start, and the empty square needs an {colours} number of moves"
    )
}

fn parity_name(number: u32) -> &'static str {
    if number.is_multiple_of(2) { "even" } else { "odd" }
}

fn parity(classes: &[PieceClass], side: Side) -> Option<u32> {
    classes.iter().filter(|class| class.piece.side == side).map(|class| class.parity).sum()
}

fn parity_clause(classes: &[PieceClass], length: Length) -> String {
    let [white, black] = [Side::White, Side::Black].map(|side| parity_name(parity(classes, side).unwrap_or_default()));
    format!(
        "every move changes the shade of a piece's square, so white needs an {white} number of moves and black an \
         {black} number, which no line of {} length gives them",
        parity_name(length.round_up(0))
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
