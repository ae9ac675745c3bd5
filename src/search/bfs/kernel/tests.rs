//! Every kernel that this processor can run, against the same work done one bit at a time.

use std::io::Write;

use super::rows::tests::{bits, random_rows};
use super::rows::{ALL_LANES, LANES, NO_LANES, has};
use super::strips::{LABEL_BYTES, packing_rows, strip_bit};
use super::*;

/// Written past the test harness's capture, so that a kernel which was not run shows as such.
pub(crate) fn kernels() -> impl Iterator<Item = CompiledKernel> {
    Kernel::ALL.into_iter().filter_map(|name| {
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        CompiledKernel::named(name)
            .inspect_err(|cause| _ = writeln!(std::io::stderr(), "skipped in {test}: {cause}"))
            .ok()
    })
}

#[test]
fn rows_change_places_with_lanes_in_tiles_of_every_size() {
    let mut rng = fastrand::Rng::with_seed(1);
    let cases =
        [(256, 256, false), (256, 200, true), (64, 1, false), (192, 65, true), (128, 256, false), (0, 9, false)];
    for (kernel, (rows, lanes, adds)) in kernels().flat_map(|kernel| cases.map(|case| (kernel, case))) {
        for empty_rows in [0, 70, LANES] {
            let (mut source, before) = (random_rows(&mut rng, rows), random_rows(&mut rng, lanes));
            source[..empty_rows.min(rows)].fill(NO_LANES);
            let mut target = before.clone();
            (kernel.transpose)(&mut source.clone(), &mut target, adds);
            for (lane, (after, before)) in target.iter().zip(&before).enumerate() {
                let bit = |row| source.get(row).is_some_and(|row| has(row, lane)) || adds && has(before, row);
                assert_eq!(bits(after), (0..LANES).map(bit).collect::<Vec<_>>(), "{}", kernel.name);
            }
        }
    }
}

#[test]
fn each_pair_adds_its_source_row_to_its_target_in_the_open_lanes() {
    let mut rng = fastrand::Rng::with_seed(2);
    for kernel in kernels() {
        let [source, before, open] = [30, 20, 1].map(|rows| random_rows(&mut rng, rows));
        let pairs: Vec<_> = (0..41).map(|_| Pair { source: rng.u32(..30), target: rng.u32(..20) }).collect();
        let mut target = before.clone();
        (kernel.or_rows)(&pairs, &open[0], &source, &mut target);
        for (row, lane) in (0..20).flat_map(|row| (0..LANES).map(move |lane| (row, lane))) {
            let is_fed = pairs.iter().any(|pair| pair.target == row as u32 && has(&source[pair.source as usize], lane));
            assert_eq!(has(&target[row], lane), has(&before[row], lane) || is_fed && has(&open[0], lane));
        }
    }
}

#[test]
fn a_crossing_takes_the_nth_source_lane_of_a_segment_to_its_nth_target_lane() {
    let mut rng = fastrand::Rng::with_seed(4);
    for (kernel, words) in kernels().flat_map(|kernel| [(kernel, 4), (kernel, 1)]) {
        let (mut source, before) = (random_rows(&mut rng, 30), random_rows(&mut rng, 3 * 64));
        source[7] = NO_LANES;
        let pairs: Vec<_> = (0..300).map(|_| Pair { source: rng.u32(..30), target: rng.u32(..64) }).collect();
        let mut lanes = |count| rng.choose_multiple(0..64, count).into_iter().map(|lane| 1u64 << lane).sum();
        let segment = |(count, at): (usize, u32)| Segment {
            source_word: at % 4,
            target_word: 5 * at % (3 * words as u32),
            source: lanes(count),
            target: lanes(count),
        };
        let segments: Vec<_> = [1, 8, 9, 17, 32, 33, 48, 49, 64].into_iter().zip(0..).map(segment).collect();
        let mut expected: Vec<_> = before.iter().map(bits).collect();
        for (pair, segment) in pairs.iter().flat_map(|pair| segments.iter().map(move |segment| (pair, segment))) {
            let (word, lanes) =
                (segment.target_word as usize, |mask: u64| (0..64).filter(move |at| mask >> at & 1 == 1));
            for (from, to) in lanes(segment.source).zip(lanes(segment.target)) {
                expected[word / words * 64 + pair.target as usize][word % words * 64 + to] |=
                    has(&source[pair.source as usize], 64 * segment.source_word as usize + from);
            }
        }
        let (mut packed, mut target) = (Default::default(), before);
        (kernel.pack_crossing)(&pairs, (&ALL_LANES, &segments), &source, &mut packed);
        (kernel.add_crossing)(&packed.1, [64, words], &mut target);
        assert_eq!(target.iter().map(bits).collect::<Vec<_>>(), expected, "{}", kernel.name);
    }
}

/// The format, as its documentation gives it, without the label.
fn read_by_hand(packed: &[u8], rows: usize, lanes: usize) -> Vec<Vec<bool>> {
    let bit = |bytes: &[u8], at: usize| bytes[at / 8] >> (at % 8) & 1 == 1;
    let (body, marks) = packed.split_at(packed.len() - rows.div_ceil(64) * 16);
    let mut mixed = body.chunks(lanes.div_ceil(8));
    let row = |row: usize| match [0, 64].map(|kind| bit(marks, row / 64 * 128 + kind + row % 64)) {
        [true, _] => mixed.next().map(|bytes| (0..lanes).map(|lane| bit(bytes, lane)).collect()).unwrap(),
        [_, is_full] => vec![is_full; lanes],
    };
    let rows = (0..rows).map(row).collect();
    assert_eq!(mixed.next(), None);
    rows
}

#[test]
fn a_strip_is_packed_as_its_format_says_and_comes_back_whole_or_bit_by_bit() {
    let mut rng = fastrand::Rng::with_seed(3);
    let cases = [(2, 1), (3, 9), (64, 256), (65, 180), (300, 64), (200, 256)];
    for (kernel, (count, lanes)) in kernels().flat_map(|kernel| cases.map(|case| (kernel, case))) {
        let (valid, mut rows) = (rows::first_lanes(lanes), random_rows(&mut rng, count));
        rows.iter_mut().skip(64).step_by(5).for_each(|row| *row = if rng.bool() { ALL_LANES } else { NO_LANES });
        rows.iter_mut().skip(128).take(64).for_each(|row| *row = NO_LANES);
        (rows[0], rows[1]) = (rows::lane(lanes - 1), if lanes == 1 { NO_LANES } else { rows[1] });
        for rows in [rows.iter().map(|row| *row & valid).collect(), vec![valid; count]] {
            let model: Vec<Vec<bool>> = rows.iter().map(|row| bits(row)[..lanes].to_vec()).collect();
            let mut packed = vec![0xaa; size_of::<BitRow>() * packing_rows(count)];
            let length = (kernel.pack_strip)(&rows, lanes, &mut packed);
            let (packed, ones) = (&packed[..length], model.iter().flatten().filter(|&&bit| bit).count());
            assert_eq!(length == LABEL_BYTES, ones == count * lanes);
            if length > LABEL_BYTES {
                assert_eq!(read_by_hand(&packed[..length - LABEL_BYTES], count, lanes), model, "{}", kernel.name);
            }

            let mut unpacked = vec![ALL_LANES; count];
            (kernel.unpack_strip)(packed, lanes, &mut unpacked);
            assert_eq!((unpacked, (kernel.strip_ones)(packed, count, lanes)), (rows, ones as u64));
            for (row, lane) in (0..count).flat_map(|row| (0..lanes).map(move |lane| (row, lane))) {
                assert_eq!(strip_bit(packed, (count, lanes), (row, lane)), model[row][lane]);
            }
        }
        assert_eq!((kernel.pack_strip)(&[NO_LANES; 70], lanes, &mut [0; 4096]), 0);
    }
}
