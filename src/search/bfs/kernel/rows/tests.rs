//! Every kernel's loops on rows, against the same work done on lists of booleans.

use super::*;
use crate::search::bfs::kernel::tests::kernels;

pub(crate) fn bits(row: &BitRow) -> Vec<bool> {
    row.to_array().iter().flat_map(|word| (0..64).map(move |bit| word >> bit & 1 == 1)).collect()
}

/// Words that are empty, full, sparse, or made of runs.
pub(crate) fn random_rows(rng: &mut fastrand::Rng, count: usize) -> Vec<BitRow> {
    let mut word = || [0, u64::MAX, rng.u64(..), rng.u64(..) & rng.u64(..), u64::MAX << rng.u32(..64)][rng.usize(..5)];
    (0..count).map(|_| BitRow::from([word(), word(), word(), word()])).collect()
}

fn random_tile(rng: &mut fastrand::Rng) -> Tile {
    random_rows(rng, LANES).try_into().unwrap()
}

#[test]
fn a_range_gets_what_its_cursors_and_feeds_give_in_their_open_lanes() {
    let mut rng = fastrand::Rng::with_seed(1);
    let source = random_rows(&mut rng, RANGE_REACH + 100);
    for (kernel, rows) in kernels().flat_map(|kernel| [1, 4, 23].map(|rows| (kernel, rows))) {
        let (open, lanes) = (random_rows(&mut rng, 3), random_rows(&mut rng, 4));
        let cursors: Vec<_> =
            (0..rows % 4).map(|index| RowCursor { lanes: lanes[index], source: &source[7 * index..] }).collect();
        let moves: Vec<Vec<_>> = [1, 8, 19]
            .iter()
            .map(|&count| (0..count).map(|_| (rng.usize(..rows), rng.usize(..1 << 14))).collect())
            .collect();
        let pairs =
            |path: usize| moves[path].iter().map(|&(target, source)| RowPair::new(target, source)).collect::<Vec<_>>();
        let batches: Vec<_> = (0..3).flat_map(|path| RowBatch::all(path, &pairs(path)).collect::<Vec<_>>()).collect();
        let mut target = vec![ALL_LANES; RANGE_REACH];
        let feed = Feed { lanes: lanes[3], source: &source[50..], batches: &batches };
        (kernel.play)(&cursors, &[feed], &open, &mut target, rows);
        for (row, lane) in (0..rows).flat_map(|row| (0..LANES).map(move |lane| (row, lane))) {
            let is_copied = cursors.iter().any(|cursor| has(&cursor.lanes, lane) && has(&cursor.source[row], lane));
            let is_fed = |path: usize| moves[path].iter().any(|&(to, from)| to == row && has(&source[50 + from], lane));
            let fed = has(&lanes[3], lane) && (0..3).any(|path| has(&open[path], lane) && is_fed(path));
            assert_eq!(has(&target[row], lane), is_copied || fed, "{} row {row} of {rows}", kernel.name);
        }
        assert!(target[rows + 3..].iter().all(|row| *row == ALL_LANES));
    }
}

#[test]
fn narrowing_keeps_the_lanes_that_leave_every_square_vacant() {
    let mut rng = fastrand::Rng::with_seed(2);
    for (kernel, runs) in kernels().flat_map(|kernel| (0..3).map(move |runs| (kernel, runs))) {
        let vacant: [BitRow; 64] =
            std::array::from_fn(|_| random_rows(&mut rng, 3).into_iter().fold(NO_LANES, |a, b| a | b));
        let (base, mut rows) = (vacant[0] | vacant[1], random_rows(&mut rng, 9));
        let squares: Vec<[usize; 4]> = (0..9 * runs).map(|_| std::array::from_fn(|_| rng.usize(..64))).collect();
        (kernel.narrow)(&base, &squares.iter().copied().map(Quad::new).collect::<Vec<_>>(), &vacant, &mut rows);
        for (index, row) in rows.iter().enumerate() {
            let is_clear =
                |lane| squares.iter().skip(index).step_by(9).flatten().all(|&square| has(&vacant[square], lane));
            assert_eq!(bits(row), (0..LANES).map(|lane| has(&base, lane) && is_clear(lane)).collect::<Vec<_>>());
        }
    }
}

#[test]
fn each_row_has_the_lanes_that_its_two_halves_share() {
    let mut rng = fastrand::Rng::with_seed(7);
    for kernel in kernels() {
        let (halves, mut rows) = (random_rows(&mut rng, 2 * LANES), random_rows(&mut rng, 40));
        let pairs: Vec<_> = (0..40).map(|_| [(); 2].map(|()| rng.usize(..2 * LANES))).collect();
        let short: Vec<_> = pairs.iter().map(|pair| pair.map(|half| half as u16)).collect();
        (kernel.intersect)(halves[..].try_into().unwrap(), &short, &mut rows);
        for (row, pair) in rows.iter().zip(pairs) {
            let is_shared = |lane| pair.iter().all(|&half| has(&halves[half], lane));
            assert_eq!(bits(row), (0..LANES).map(is_shared).collect::<Vec<_>>());
        }
    }
}

#[test]
fn rows_go_to_their_places_and_back() {
    let mut rng = fastrand::Rng::with_seed(3);
    for kernel in kernels() {
        let (tile, mut numbers, mut range) = (random_tile(&mut rng), Vec::from_iter(0..300), vec![ALL_LANES; 300]);
        rng.shuffle(&mut numbers);
        (kernel.scatter)(&tile, &numbers[..LANES], &mut range);
        let expected = tile.iter().chain(std::iter::repeat(&ALL_LANES));
        assert!(numbers.iter().zip(expected).all(|(&number, row)| range[usize::from(number)] == *row));
        let mut gathered = [NO_LANES; LANES];
        (kernel.gather)(&range, &numbers[..LANES], &mut gathered);
        assert_eq!(gathered, tile, "{}", kernel.name);
    }
}

/// The format, as its documentation gives it.
fn packed_by_hand(rows: &[BitRow], valid: &Tile, squeezes: bool) -> Vec<u8> {
    let bytes = |bits: &[bool]| -> Vec<u8> {
        bits.chunks(8).map(|bits| bits.iter().rev().fold(0, |byte, &bit| 2 * byte + u8::from(bit))).collect()
    };
    let (mut mixed, mut full, mut body) = ([false; LANES], [false; LANES], Vec::new());
    for (index, (row, valid)) in rows.iter().map(bits).zip(valid.iter().map(bits)).enumerate() {
        full[index] = row.contains(&true) && row == valid;
        mixed[index] = row.contains(&true) && row != valid;
        for word in (0..4).filter(|_| mixed[index]) {
            let kept = (64 * word..64 * word + 64).filter(|&lane| valid[lane] || !squeezes);
            body.extend(bytes(&kept.map(|lane| row[lane]).collect::<Vec<_>>()));
        }
    }
    [bytes(&mixed), bytes(&full), body, vec![0; 7], vec![squeezes.into()]].concat()
}

#[test]
fn a_tile_is_packed_as_its_format_says_and_comes_back_whole_or_bit_by_bit() {
    let mut rng = fastrand::Rng::with_seed(4);
    let cases = [(1, true), (70, false), (200, true), (LANES, false), (LANES, true)];
    for (kernel, (count, squeezes)) in kernels().flat_map(|kernel| cases.map(|case| (kernel, case))) {
        let (mut valid, mut rows) = (random_tile(&mut rng), random_rows(&mut rng, count));
        rows.iter_mut().step_by(5).for_each(|row| *row = if rng.bool() { ALL_LANES } else { NO_LANES });
        (valid[0], rows[0]) = (ALL_LANES, lane(77));
        valid[count..].fill(NO_LANES);
        let kept: Vec<BitRow> = rows.iter().zip(&valid).map(|(row, valid)| *row & *valid).collect();
        let ones = |rows: &[BitRow]| rows.iter().flat_map(bits).filter(|&bit| bit).count() as u32;
        let mut packed = [0xaa; size_of::<Packed>()];
        let packing = (kernel.pack)(&mut rows, &valid, squeezes, &mut packed);
        assert_eq!((packing.ones, packing.is_full, &rows), (ones(&kept), false, &kept));
        let bytes = packed[..packing.bytes].to_vec();
        assert_eq!(bytes, packed_by_hand(&kept, &valid, squeezes), "{}", kernel.name);

        let (mut unpacked, offsets) = (valid, row_offsets(&bytes, &valid).collect::<Vec<_>>());
        (kernel.unpack)(&bytes, &mut unpacked);
        assert!(unpacked[..count] == kept && ones(&unpacked[count..]) == 0, "{}", kernel.name);
        for (row, lane) in (0..count)
            .flat_map(|row| (0..LANES).map(move |lane| (row, lane)))
            .filter(|&(row, lane)| has(&valid[row], lane))
        {
            assert_eq!(packed_bit(&bytes, (row, lane), &valid[row], |mixed| offsets[mixed]), has(&kept[row], lane));
        }
        for (fill, ones) in [(NO_LANES, 0), (ALL_LANES, ones(&valid))] {
            let packing = (kernel.pack)(&mut vec![fill; count], &valid, squeezes, &mut packed);
            assert_eq!(packing, PackedSize { ones, is_full: ones > 0, bytes: 0 });
        }
    }
}
