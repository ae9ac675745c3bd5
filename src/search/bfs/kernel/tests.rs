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

/// The format, as its documentation gives it, without the label.
fn packed_by_hand(rows: &[Vec<bool>]) -> Vec<u8> {
    let bytes = |bits: &[bool]| -> Vec<u8> {
        bits.chunks(8).map(|bits| bits.iter().rev().fold(0, |byte, &bit| 2 * byte + u8::from(bit))).collect()
    };
    let (is_mixed, is_full) =
        (|row: &Vec<bool>| row.contains(&true) && row.contains(&false), |row: &Vec<bool>| !row.contains(&false));
    let mut packed: Vec<u8> = rows.iter().filter(|row| is_mixed(row)).flat_map(|row| bytes(row)).collect();
    for (rows, test) in rows.chunks(64).flat_map(|rows| [(rows, is_mixed as fn(&_) -> _), (rows, is_full)]) {
        packed.extend(bytes(&(0..64).map(|row| rows.get(row).is_some_and(test)).collect::<Vec<_>>()));
    }
    packed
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
            let expected = if ones == count * lanes { Vec::new() } else { packed_by_hand(&model) };
            assert_eq!(packed[..length - LABEL_BYTES], expected, "{}", kernel.name);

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
