//! Reading a placement as people type it.

use std::str::FromStr;

use rookswap::{Error, Result, Square};

use super::{Placement, check_side};

/// Reads each file's row number (`2 4 1 3`, `[2, 4, 1, 3]`, `2413`), or the rooks' squares in any order.
impl FromStr for Placement {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let words = words(text);
        let side = words.len();
        check_side(side)?;
        let Some(first) = words.first() else {
            return Err(Error::input("the placement is empty: write each file's row number, such as 2 4 1 3"));
        };
        let rooks: Vec<Square> = if first.starts_with(char::is_alphabetic) {
            words.iter().map(|word| word.parse()).collect::<Result<_>>()?
        } else {
            words.iter().enumerate().map(|(file, word)| rook_in_file(file, word)).collect::<Result<_>>()?
        };
        check_peace(&rooks)?;
        let mut row_in_file = vec![0; side];
        for rook in rooks {
            if rook.row().max(rook.col()) >= side {
                return Err(Error::input(format!(
                    "the rook on {rook} is off the board: with one rook for each file, the board is {side}x{side}"
                )));
            }
            row_in_file[rook.col()] = rook.row();
        }
        Ok(Self::new(row_in_file))
    }
}

fn words(text: &str) -> Vec<&str> {
    let is_separator = |letter: char| letter.is_whitespace() || ",;[]()".contains(letter);
    let words: Vec<&str> = text.split(is_separator).filter(|word| !word.is_empty()).collect();
    match words[..] {
        [digits] if digits.len() <= 9 && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            (0..digits.len()).map(|at| &digits[at..=at]).collect()
        }
        _ => words,
    }
}

fn rook_in_file(file: usize, word: &str) -> Result<Square> {
    match word.parse::<u16>() {
        Ok(row @ 1..) => Ok(Square::new(usize::from(row) - 1, file)),
        _ => Err(Error::input(format!(
            "{word:?}, for file {}, is not a row number: rows run from 1 to the number of rooks",
            Square::new(0, file).file_name()
        ))),
    }
}

fn check_peace(rooks: &[Square]) -> Result<()> {
    for (at, one) in rooks.iter().enumerate() {
        for other in &rooks[at + 1..] {
            let line = match (one.row() == other.row(), one.col() == other.col()) {
                (false, false) => continue,
                (true, true) => return Err(Error::input(format!("two rooks stand on {one}"))),
                (true, false) => format!("row {}", one.row() + 1),
                (false, true) => format!("file {}", one.file_name()),
            };
            return Err(Error::input(format!("the rooks on {one} and {other} attack each other along {line}")));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_the_same_placement() {
        for text in ["2 4 1 3", "2,4,1,3", " [2, 4, 1, 3]\r\n", "2413", "(2;4;1;3)", "a2 b4 c1 d3", "D3, C1, A2, B4"] {
            assert_eq!(text.parse::<Placement>().unwrap().to_string(), "2 4 1 3", "{text}");
        }
    }

    #[test]
    fn bad_placements_name_their_cause() {
        for (text, cause) in [
            ("2 4 2 3", "a2 and c2 attack each other along row 2"),
            ("a1 b2 b3", "b2 and b3 attack each other along file b"),
            ("a1 a1", "two rooks stand on a1"),
            ("1 2 4", "c4 is off the board"),
            ("a1 c2", "c2 is off the board"),
            ("0 1 2", "\"0\", for file a"),
            ("1 b2", "\"b2\", for file b"),
            ("a1 2", "not a square"),
            ("1 99999999999999999999", "not a row number"),
            (" , ", "empty"),
            (&"1 ".repeat(1001), "limit"),
        ] {
            let message = text.parse::<Placement>().unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
