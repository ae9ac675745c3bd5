//! Ranking and unranking one configuration.

use divan::{Bencher, black_box};
use rookswap::{Ranking, Rule};

fn main() {
    divan::main();
}

fn ranking(side: usize) -> Ranking {
    Ranking::new(side * side, side, side, Rule::Alternating).expect("at most 64 squares")
}

#[divan::bench(args = [4, 6, 8])]
fn rank(bencher: Bencher, side: usize) {
    let ranking = ranking(side);
    let random = || ranking.unrank(fastrand::u128(..ranking.count())).expect("an index in range");
    bencher.with_inputs(random).bench_local_values(|configuration| ranking.rank(black_box(configuration)));
}

#[divan::bench(args = [4, 6, 8])]
fn unrank(bencher: Bencher, side: usize) {
    let ranking = ranking(side);
    bencher.with_inputs(|| fastrand::u128(..ranking.count())).bench_local_values(|index| ranking.unrank(index));
}
