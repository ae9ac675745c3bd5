//! A puzzle as the text of its file.

use std::collections::BTreeMap;
use std::fmt;

use crate::puzzle::{Board, Move, Puzzle, Rule, Side, Topology};

/// The text of a file that gives this puzzle. It leaves out the keys that have their default, but for the goal.
impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut pieces, mut labels) = (BTreeMap::new(), BTreeMap::<char, String>::new());
        for piece in self.start().sorts() {
            let plain = piece.with_label(None);
            pieces.extend((!plain.is_usual()).then(|| (plain.capital(), plain.kind.to_string())));
            piece.label.into_iter().for_each(|label| labels.entry(plain.letter()).or_default().push(label.into()));
        }
        // TOML's own choice of quotes may take several lines.
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        for (key, table) in [("pieces", pieces), ("labels", labels)].into_iter().filter(|it| !it.1.is_empty()) {
            let entries: Vec<_> = table.iter().map(|(letter, text)| format!("{letter} = {}", quoted(text))).collect();
            writeln!(f, "{key} = {{ {} }}", entries.join(", "))?;
        }
        let is_graph = matches!(self.topology(), Topology::Graph(_));
        let edges: Vec<_> = self.topology().edges().map(|edge| edge_text(self.board(), edge)).collect();
        let texts = [
            ("wrap", self.wrap().joined().map(|wrap| wrap.to_string())),
            ("edges", is_graph.then(|| edges.join(" "))),
            ("rule", (self.rule() != Rule::default()).then(|| self.rule().to_string())),
            ("first", (self.first() != Side::White).then(|| self.first().to_string())),
            ("start", Some(self.fen(self.start()))),
            ("goal", Some(self.goal_fen())),
        ];
        for (key, text) in texts.into_iter().filter_map(|(key, text)| Some((key, text?))) {
            writeln!(f, "{key} = {}", quoted(&text))?;
        }
        if self.is_safe() { writeln!(f, "safe = true") } else { Ok(()) }
    }
}

fn edge_text(board: Board, Move { from, to }: Move) -> String {
    let [from, to] = [from, to].map(|square| 1 + board.index(board.flipped(square)));
    format!("{from}-{to}")
}
