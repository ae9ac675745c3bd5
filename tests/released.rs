//! The library as release c16775a offered it: its two examples unchanged, and the traits that its types had.

use std::panic::{RefUnwindSafe, UnwindSafe};

#[test]
fn the_search_example() -> Result<(), rookswap::Error> {
    use rookswap::{Puzzle, Rule, Search, Side};

    let puzzle = Puzzle::rook_swap("4x4".parse()?, Rule::Alternating)?;
    let search = Search::new().memory(64 << 20);

    let shortest = search.shortest(&puzzle)?;
    assert_eq!(shortest.plies(), Some(18));
    assert_eq!(shortest.leaving(Side::Black), Some(19));

    // White's four rooks have two moves each.
    assert_eq!(search.census(&puzzle)?[..2], [1, 8]);
    Ok(())
}

#[test]
fn the_ranking_example() -> Result<(), rookswap::Error> {
    use rookswap::{Configuration, Ranking, Rule, Side};

    // Three rows and two columns, with two rooks a side.
    let ranking = Ranking::new(6, 2, 2, Rule::Alternating)?;
    assert_eq!(ranking.count(), 180);

    let start = Configuration { white: 0b00_00_11, black: 0b11_00_00, to_play: Some(Side::White) };
    assert_eq!(ranking.rank(start), Some(54));
    assert_eq!(ranking.unrank(54), Some(start));
    Ok(())
}

const _: () = {
    const fn is_plain_data<T: Clone + std::fmt::Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    is_plain_data::<rookswap::Search>();
    is_plain_data::<rookswap::Puzzle>();
    is_plain_data::<rookswap::Shortest>();
};
