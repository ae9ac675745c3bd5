//! Where each configuration's bit is, and which task has it. A checkpoint's version covers these numberings.
//!
//! A matrix has two *sides*: on side 0 the first outer region is the rows, and on side 1 the second. Each is a matrix of
//! the view of that number. In a folded search side 1 is the mirror image, and so of view 0 too.

use std::ops::Range;

use super::cuts::{MIDDLE, RegionParams};
use super::parities::Parities;
use super::region::{Class, Region};
use crate::ranking::multisets::{self, SYMBOLS};
use crate::search::bfs::masks::{Bitboards, EMPTY, MaskGraph, Symmetry};

/// Handling a strip at all costs as much as so many rows.
const ROWS_PER_STRIP: u64 = 32;

/// The matrices of two outer classes, one for each arrangement of what those leave for the middle.
#[derive(Clone, Copy)]
struct ClassPair {
    classes: [u32; 2],
    middle_class: u32,
    first_matrix: u32,
    first_part: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Matrix {
    pub(super) number: u32,
    pub(super) classes: [u32; 2],
    pub(super) middle_class: u32,
    /// The rank of the middle's arrangement, as each side sees it.
    pub(super) middles: [u32; 2],
    /// That of the pair.
    first_part: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Slab {
    pub(super) view: usize,
    /// Its lanes are this *chunk* of this class.
    pub(super) class: u32,
    pub(super) chunk: usize,
}

/// Runs of slabs or matrices, by where each starts and the last ends.
pub(super) struct Tasks(Vec<u32>);

impl Tasks {
    /// `runs` has numbers of things, and the weight of each.
    fn new(runs: impl Iterator<Item = (u32, u64)> + Clone, count: u64) -> Self {
        let quota = runs.clone().map(|(count, weight)| u64::from(count) * weight).sum::<u64>() / count.max(1);
        let (mut starts, mut end, mut load) = (vec![0], 0, 0);
        for weight in runs.flat_map(|(count, weight)| std::iter::repeat_n(weight, count as usize)) {
            if load > 0 && load + weight / 2 >= quota {
                starts.push(end);
                load = 0;
            }
            (end, load) = (end + 1, load + weight);
        }
        starts.push(end);
        Self(starts)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len() - 1
    }

    pub(super) fn of(&self, number: u32) -> usize {
        self.0.partition_point(|&start| start <= number) - 1
    }

    pub(super) fn numbers(&self, task: usize) -> Range<u32> {
        self.0[task]..self.0[task + 1]
    }
}

pub(super) struct Index {
    pub(super) masks: MaskGraph,
    pub(super) params: RegionParams,
    /// One for each view.
    outer: Vec<Region>,
    pub(super) middle: Region,
    /// In a folded search, by class and rank: the rank of the middle's mirror image.
    images: Vec<Vec<u32>>,
    /// By their second class, then their first. In a folded search the first is at most the second.
    pairs: Vec<ClassPair>,
    /// By view, then class of the lanes: each class of rows with its pair. A slab finds all that it needs side by side.
    pairs_by_lanes: Vec<Vec<Vec<(u32, ClassPair)>>>,
    pair_of_matrix: Vec<u32>,
    pub(super) parts: usize,
    pub(super) slabs: Vec<Slab>,
    /// By view, then class of the lanes.
    first_slabs: Vec<Vec<u32>>,
    pub(super) matrix_tasks: Tasks,
    pub(super) slab_tasks: Tasks,
}

impl Index {
    /// The cut must have been found to fit: this allocates for every arrangement of each region.
    pub(super) fn new(masks: MaskGraph, params: RegionParams) -> Self {
        let (counts, parities) = (masks.symbol_counts(), Some(Parities::new(&masks)).filter(|it| it.count() > 0));
        let outer = (0..params.views()).map(|view| Region::new(&params.squares[view], &counts, parities.as_ref()));
        let (outer, middle) = (outer.collect(), Region::new(&params.squares[MIDDLE], &counts, None));
        let images =
            middle.classes.iter().filter(|_| params.folded).map(|class| images(&masks, &params, class)).collect();
        let (pairs, pairs_by_lanes, pair_of_matrix, slabs, first_slabs) = Default::default();
        let (matrix_tasks, slab_tasks) = (Tasks(Vec::new()), Tasks(Vec::new()));
        let mut index = Self {
            masks,
            params,
            outer,
            middle,
            images,
            pairs,
            pairs_by_lanes,
            pair_of_matrix,
            parts: 0,
            slabs,
            first_slabs,
            matrix_tasks,
            slab_tasks,
        };
        index.number_matrices(&counts);
        index.number_slabs();
        index.share_out();
        index
    }

    fn number_matrices(&mut self, counts: &[u8]) {
        let everything: Vec<u8> = (0..).zip(counts).flat_map(|(symbol, &count)| vec![symbol; count.into()]).collect();
        let (everything, mut first_matrix) = (self.middle.key(&everything), 0);
        let lanes = |view: usize| vec![Vec::new(); self.region(1 - view).classes.len()];
        self.pairs_by_lanes = (0..self.params.views()).map(lanes).collect();
        for second in 0..self.region(1).classes.len() as u32 {
            let (taken, mut left, mut firsts) = (&self.class(1, second).multiset, counts.to_vec(), Vec::new());
            taken.iter().for_each(|&symbol| left[usize::from(symbol)] -= 1);
            let rest = everything - self.middle.key(taken);
            multisets::each_part(&left, self.params.squares[0].len(), &mut |multiset| {
                let key = self.middle.key(multiset);
                for first in self.region(0).classes_of(key).filter(|&first| !self.params.folded || first <= second) {
                    firsts.extend(self.middle.classes_of(rest - key).map(|middle_class| (first, middle_class)));
                }
            });
            firsts.sort_unstable();
            for (first, middle_class) in firsts {
                let pair = ClassPair { classes: [first, second], middle_class, first_matrix, first_part: self.parts };
                first_matrix += self.middles(&pair);
                self.parts += self.middles(&pair) as usize * self.home_chunks(&self.matrix_at(&pair, 0));
                self.pairs_by_lanes[0][second as usize].push((first, pair));
                if !self.params.folded || first != second {
                    self.pairs_by_lanes[self.params.views() - 1][first as usize].push((second, pair));
                }
                self.pair_of_matrix.resize(first_matrix as usize, self.pairs.len() as u32);
                self.pairs.push(pair);
            }
        }
        self.pairs_by_lanes.iter_mut().flatten().for_each(Vec::shrink_to_fit);
    }

    fn number_slabs(&mut self) {
        for view in 0..self.params.views() {
            let mut firsts = Vec::new();
            for class in 0..self.region(1 - view).classes.len() as u32 {
                firsts.push(self.slabs.len() as u32);
                self.slabs.extend((0..self.chunks(1 - view, class)).map(|chunk| Slab { view, class, chunk }));
            }
            self.first_slabs.push(firsts);
        }
    }

    fn share_out(&mut self) {
        let (mut slabs, mut matrices) = (vec![0; self.slabs.len()], Vec::new());
        for pair in &self.pairs {
            let (matrix, mut weight) = (self.matrix_at(pair, 0), 0);
            for side in (0..2).filter(|&side| self.is_sent(&matrix, side)) {
                let rows = self.class(side, pair.classes[side]).size as u64 + ROWS_PER_STRIP;
                for chunk in 0..self.chunks(1 - side, pair.classes[1 - side]) {
                    slabs[self.slab(&matrix, side, chunk) as usize] += rows * u64::from(self.middles(pair));
                    weight += rows;
                }
            }
            matrices.push((self.middles(pair), weight));
        }
        self.matrix_tasks = Tasks::new(matrices.into_iter(), self.params.tasks);
        self.slab_tasks = Tasks::new(slabs.into_iter().map(|weight| (1, weight)), self.params.tasks);
    }

    /// The one that is the rows of a side.
    pub(super) fn region(&self, side: usize) -> &Region {
        &self.outer[side % self.outer.len()]
    }

    pub(super) fn class(&self, side: usize, class: u32) -> &Class {
        &self.region(side).classes[class as usize]
    }

    pub(super) fn chunks(&self, side: usize, class: u32) -> usize {
        self.class(side, class).size.div_ceil(self.params.lanes)
    }

    /// The arrangements of a class that are the lanes of a chunk.
    pub(super) fn lanes(&self, side: usize, class: u32, chunk: usize) -> Range<usize> {
        chunk * self.params.lanes..((chunk + 1) * self.params.lanes).min(self.class(side, class).size)
    }

    /// The one that has a strip of a side.
    pub(super) fn slab(&self, matrix: &Matrix, side: usize, chunk: usize) -> u32 {
        self.first_slabs[side % self.first_slabs.len()][matrix.classes[1 - side] as usize] + chunk as u32
    }

    fn middles(&self, pair: &ClassPair) -> u32 {
        self.middle.classes[pair.middle_class as usize].size as u32
    }

    fn matrix_at(&self, pair: &ClassPair, middle: u32) -> Matrix {
        let ClassPair { classes, middle_class, first_matrix, first_part } = *pair;
        let image = self.images.get(middle_class as usize).map_or(middle, |images| images[middle as usize]);
        Matrix { number: first_matrix + middle, classes, middle_class, middles: [middle, image], first_part }
    }

    pub(super) fn matrices(&self) -> usize {
        self.pair_of_matrix.len()
    }

    /// `None` if its mirror image stands for it.
    pub(super) fn matrix(&self, number: u32) -> Option<Matrix> {
        let pair = &self.pairs[self.pair_of_matrix[number as usize] as usize];
        Some(self.matrix_at(pair, number - pair.first_matrix)).filter(|matrix| self.is_stored(matrix))
    }

    fn is_stored(&self, matrix: &Matrix) -> bool {
        !self.params.folded || matrix.classes[0] < matrix.classes[1] || matrix.middles[0] <= matrix.middles[1]
    }

    pub(super) fn is_own_image(&self, matrix: &Matrix) -> bool {
        self.params.folded && matrix.classes[0] == matrix.classes[1] && matrix.middles[0] == matrix.middles[1]
    }

    /// The matrix that has these rows, lanes and middle in a view, and on which side.
    pub(super) fn find(&self, view: usize, [rows, lanes]: [u32; 2], middle: u32) -> (Matrix, usize) {
        let side = if self.params.folded { usize::from(rows > lanes) } else { view };
        let pairs = &self.pairs_by_lanes[view][lanes as usize];
        let pair = &pairs[pairs.partition_point(|pair| pair.0 < rows)].1;
        let matrix = self.matrix_at(pair, middle);
        if side == 0 && self.is_stored(&matrix) { (matrix, 0) } else { (self.matrix_at(pair, matrix.middles[1]), 1) }
    }

    /// A view can play a move only where the rows or the middle have an empty square.
    fn has_moves(&self, matrix: &Matrix, side: usize) -> bool {
        self.class(side, matrix.classes[side]).has_an_empty_square()
            || self.middle.classes[matrix.middle_class as usize].has_an_empty_square()
    }

    /// The side on which it is joined, counted and kept.
    pub(super) fn home(&self, matrix: &Matrix) -> usize {
        usize::from(!self.has_moves(matrix, 0) && self.has_moves(matrix, 1))
    }

    /// Whether the slabs of a side get it.
    pub(super) fn is_sent(&self, matrix: &Matrix, side: usize) -> bool {
        side == self.home(matrix) || self.has_moves(matrix, side)
    }

    fn home_chunks(&self, matrix: &Matrix) -> usize {
        let lanes = 1 - self.home(matrix);
        self.chunks(lanes, matrix.classes[lanes])
    }

    /// The number of a strip of the home side, among all those.
    pub(super) fn part(&self, matrix: &Matrix, chunk: usize) -> usize {
        matrix.first_part + matrix.middles[0] as usize * self.home_chunks(matrix) + chunk
    }

    /// Undoes [`Self::part`].
    pub(super) fn strip(&self, part: usize) -> Option<(Matrix, usize)> {
        let pair = &self.pairs[self.pairs.partition_point(|pair| pair.first_part <= part) - 1];
        let (offset, chunks) = (part - pair.first_part, self.home_chunks(&self.matrix_at(pair, 0)));
        Some((self.matrix_at(pair, (offset / chunks) as u32), offset % chunks)).filter(|it| self.is_stored(&it.0))
    }

    /// The matrix of a position or of its mirror image, and its row and lane on the home side.
    pub(super) fn locate(&self, pieces: &Bitboards) -> Option<(Matrix, (usize, usize))> {
        let locate = |at: usize, region: &Region| {
            let (squares, mut symbols) = (&self.params.squares[at], [EMPTY; SYMBOLS]);
            symbols
                .iter_mut()
                .zip(squares)
                .for_each(|(symbol, &square)| *symbol = self.masks.symbol(pieces, square.into()));
            region.locate(&symbols[..squares.len()])
        };
        let ((rows, row), (lanes, lane)) = (locate(0, self.region(0))?, locate(1, self.region(1))?);
        let (matrix, side) = self.find(0, [rows, lanes], locate(MIDDLE, &self.middle)?.1 as u32);
        Some((matrix, if side == self.home(&matrix) { (row, lane) } else { (lane, row) }))
    }

    /// What an arrangement of one of a matrix's regions puts on the board.
    pub(super) fn pieces(&self, matrix: &Matrix, at: usize, row: usize) -> Bitboards {
        let class = if at == MIDDLE {
            &self.middle.classes[matrix.middle_class as usize]
        } else {
            self.class(at, matrix.classes[at])
        };
        self.masks.placed(self.params.squares[at].iter().map(|&square| square.into()).zip(class.arrangement(row)))
    }

    /// What each lane of a strip of the home side puts on the board, with the middle.
    pub(super) fn lane_pieces(&self, matrix: &Matrix, chunk: usize) -> Vec<Bitboards> {
        let (side, middle) = (1 - self.home(matrix), self.pieces(matrix, MIDDLE, matrix.middles[0] as usize));
        self.lanes(side, matrix.classes[side], chunk).map(|lane| self.pieces(matrix, side, lane) | middle).collect()
    }
}

fn images(masks: &MaskGraph, params: &RegionParams, class: &Class) -> Vec<u32> {
    let squares = &params.squares[MIDDLE];
    let place =
        |&square: &u8| squares.iter().position(|&other| 1 << other == masks.image(Symmetry::Mirror, 1 << square));
    let (places, mut arrangement): (Vec<_>, _) = (squares.iter().filter_map(place).collect(), class.multiset.clone());
    let image = |_| {
        let image: Vec<_> = places.iter().map(|&place| arrangement[place]).collect();
        multisets::advance(&mut arrangement);
        multisets::rank(&image) as u32
    };
    (0..class.size).map(image).collect()
}
