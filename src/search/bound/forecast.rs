//! Tells early that a search of all shortest lines will not fit.

/// A search is given up once its layers are heading for this many times the room. Mirrors fold up to four into one.
const HOPELESS: f64 = 10.0;
/// Smaller layers say too little about those to come.
pub(super) const LEAST_TO_JUDGE: u64 = 50_000;

/// Whether so many positions are far more than there is `room` for.
pub(super) fn is_hopeless(expected: f64, room: u64) -> bool {
    expected > HOPELESS * room as f64
}

/// The positions that follow layers of these sizes within `plies` more plies, if their growth goes on slowing at its
/// present rate. Growth is taken over two plies, since the sides may differ.
pub(super) fn extrapolated(sizes: &[u64], plies: u32) -> f64 {
    let &[.., first, _, second, _, last @ (LEAST_TO_JUDGE..)] = sizes else { return 0.0 };
    let (mut size, mut growth) = (last as f64, last as f64 / second as f64);
    let slowing = (growth * first as f64 / second as f64).min(1.0);
    let to_come = (0..plies / 2).map(|_| {
        growth *= slowing;
        size *= growth;
        size
    });
    to_come.sum()
}
