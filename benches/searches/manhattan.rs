//! The textbook search for the 15-puzzle: IDA* with the Manhattan distance, on one thread.

use std::time::Instant;

pub struct Outcome {
    pub plies: u32,
    pub nodes: u64,
    pub seconds: f64,
}

struct Search {
    /// Tile t belongs on square t, and 0 is the gap.
    tiles: [u8; 16],
    distances: [[u8; 16]; 16],
    neighbours: [Vec<usize>; 16],
    nodes: u64,
}

impl Search {
    fn has_line(&mut self, gap: usize, last: usize, distance: u32, left: u32) -> bool {
        distance == 0
            || (0..self.neighbours[gap].len()).any(|number| {
                let from = self.neighbours[gap][number];
                if from == last {
                    return false;
                }
                let distances = &self.distances[usize::from(self.tiles[from] % 16)];
                let distance = distance + u32::from(distances[gap]) - u32::from(distances[from]);
                self.nodes += 1;
                distance < left && {
                    self.tiles[gap] = self.tiles[from];
                    let has_line = self.has_line(from, gap, distance, left - 1);
                    self.tiles[from] = self.tiles[gap];
                    has_line
                }
            })
    }
}

/// `start` is a FEN board with hexadecimal tiles.
pub fn search(start: &str) -> Outcome {
    let tiles: Vec<_> = start.chars().filter(|&it| it != '/').map(|it| it.to_digit(16).unwrap_or(0) as u8).collect();
    let distances: [[u8; 16]; 16] =
        std::array::from_fn(|a| std::array::from_fn(|b| ((a / 4).abs_diff(b / 4) + (a % 4).abs_diff(b % 4)) as u8));
    let neighbours = distances.map(|row| (0..16).filter(|&other| row[other] == 1).collect());
    let distance = (0..16).filter(|&at| tiles[at] > 0).map(|at| u32::from(distances[usize::from(tiles[at])][at])).sum();
    let gap = tiles.iter().position(|&tile| tile == 0).unwrap_or(0);
    let mut search = Search { tiles: std::array::from_fn(|at| tiles[at]), distances, neighbours, nodes: 0 };
    let started = Instant::now();
    let plies = (distance..).step_by(2).find(|&plies| search.has_line(gap, gap, distance, plies)).unwrap_or(0);
    Outcome { plies, nodes: search.nodes, seconds: started.elapsed().as_secs_f64() }
}
