//! The way to one square, or why there is none.

use rookswap::{Result, Square};
use serde_json::json;

use crate::die::{Die, Hand, Journey, Orientation, Reason, RollCounts, Route};

pub(super) fn text(search: &RollCounts, die: &Die, to: Square, ends: &[Orientation]) -> Result<String> {
    let answer = match search.solve(to, ends)? {
        Journey::Exact(route) => format!(
            "rolls to {to}: {}\npath: {}\nsquares: {}\nends with: {}\nshortest paths: {}",
            route.rolls.len(),
            if route.rolls.is_empty() { "none needed".to_owned() } else { letters(&route) },
            square_names(&route).join(" "),
            die.faces(route.end),
            route.solutions
        ),
        Journey::Unreachable(reason) => format!("{to} is unreachable.\n{}", explanation(reason, to).join("\n")),
    };
    Ok(format!("\n{answer}\nreachable states: {} of {}\n", search.reachable(), search.states()))
}

pub(super) fn json(search: &RollCounts, die: &Die, hand: Hand, to: Square, ends: &[Orientation]) -> Result<String> {
    let mut object = match search.solve(to, ends)? {
        Journey::Exact(route) => {
            let end = die.faces(route.end);
            json!({
                "status": "exact",
                "rolls": route.rolls.len(),
                "path": letters(&route),
                "solutions": route.solutions.to_string(),
                "squares": square_names(&route),
                "end": { "top": end.top, "front": end.front, "right": end.right },
            })
        }
        Journey::Unreachable(reason) => json!({
            "status": "unreachable",
            "rolls": null,
            "path": null,
            "solutions": "0",
            "reason": reason_name(reason),
            "explanation": explanation(reason, to).join(" "),
        }),
    };
    object["reachable"] = search.reachable().into();
    object["states"] = search.states().into();
    object["die"] = hand.to_string().into();
    Ok(format!("{object}\n"))
}

pub(super) fn reason_name(reason: Reason) -> &'static str {
    match reason {
        Reason::Parity => "parity",
        Reason::Exhausted { .. } => "exhausted",
    }
}

fn explanation(reason: Reason, to: Square) -> [String; 2] {
    match reason {
        Reason::Parity => [
            "Each roll changes both the square's colour and which of two sets of 12 orientations the die is in.",
            "This goal changes one without the other, so parity forbids it on any board.",
        ]
        .map(str::to_owned),
        Reason::Exhausted { other_orientations } => [
            "The search was exhausted.".to_owned(),
            match other_orientations {
                0 => format!("Holes cut {to} off from the start."),
                count => format!("The die reaches {to} in {count} of its 24 orientations, but not as asked."),
            },
        ],
    }
}

fn letters(route: &Route) -> String {
    route.rolls.iter().map(|roll| roll.letter()).collect()
}

fn square_names(route: &Route) -> Vec<String> {
    route.squares.iter().map(Square::to_string).collect()
}
