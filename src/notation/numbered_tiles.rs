//! Sliding puzzles as people type them, with a number for each tile, and how a puzzle file writes those.

const SYMBOLS: &str = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// The label of a tile: its digit, and from 10 on a letter.
pub(super) fn symbol(number: usize) -> Option<char> {
    SYMBOLS.chars().nth(number.checked_sub(1)?)
}

/// If the source of a key's value is a grid of numbers, how to write that instead.
pub(super) fn advice(key: &str, source: &str) -> Option<String> {
    let square = |word: &str| match word.parse() {
        Ok(0) => Some('.'),
        Ok(number) => symbol(number),
        Err(_) => [".", "_", "-", "*", "x", "X"].contains(&word).then_some('.'),
    };
    let row = |row: &str| -> Option<String> {
        row.split([' ', '\t', '\r', ',', '"', '\'', '[', '|']).filter(|word| !word.is_empty()).map(square).collect()
    };
    let mut rows: Vec<String> = source.split(['\n', '/', ']']).map(row).collect::<Option<_>>()?;
    rows.retain(|row| !row.is_empty());
    let labels: String = SYMBOLS.chars().filter(|&symbol| rows.iter().any(|row| row.contains(symbol))).collect();
    (labels.len() > 2 && rows.iter().all(|row| row.len() == rows[0].len() && row.len() > 1)).then(|| {
        format!(
            "the {key} is a grid of numbers, and a square takes one symbol: write 10 as A, 11 as B and so on, and an \
             empty square as a dot, with labels = {{ R = \"{labels}\" }} and {key} = \"{}\"",
            rows.join("/")
        )
    })
}
