//! Whole searches by the real binary, side by side with a per-configuration baseline and with memory bandwidth.
//!
//! `cargo bench --bench searches [-- --quick]` writes `results/benchmark.csv`, and with `-- --methods`
//! `results/methods.csv`.

mod baseline;
mod product;

use std::fs::File;
use std::path::PathBuf;
use std::time::Instant;

use clap::Parser;
use product::{Product, Result, race};
use rayon::prelude::*;

#[derive(Parser)]
struct Args {
    /// Only boards of up to 2·10^8 configurations: about a minute instead of half an hour
    #[arg(long)]
    quick: bool,
    #[arg(long, default_value_t = 2)]
    threads: usize,
    /// Instead, compare the methods and the cost of a list: about five minutes
    #[arg(long)]
    methods: bool,
    /// [default: results/benchmark.csv, or results/methods.csv]
    #[arg(long)]
    out: Option<PathBuf>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

const CENSUSES: [&str; 7] = ["3x6", "3x7", "4x5", "4x6", "5x5", "6x4", "8x4"];

struct Report(csv::Writer<File>);

impl Report {
    fn add(&mut self, work: &str, seconds: f64, against: &str, reference_seconds: f64) -> Result<()> {
        let ratio = reference_seconds / seconds;
        eprintln!("{work}: {seconds:.3} s; {against}: {reference_seconds:.3} s; ratio {ratio:.2}");
        let numbers = [format!("{seconds:.4}"), format!("{reference_seconds:.4}"), format!("{ratio:.2}")];
        self.0.write_record([work, against, &numbers[0], &numbers[1], &numbers[2]])?;
        Ok(self.0.flush()?)
    }
}

/// The best rate, in bytes a second, at which the threads can do `target |= source` on arrays past any cache.
fn bandwidth() -> f64 {
    const WORDS: usize = 1 << 26;
    let (source, mut target) = (vec![1u64; WORDS], vec![2u64; WORDS]);
    let mut pass = || {
        let started = Instant::now();
        target.par_iter_mut().zip(&source).with_min_len(1 << 16).for_each(|(target, source)| *target |= source);
        std::hint::black_box(&target);
        (3 * 8 * WORDS) as f64 / started.elapsed().as_secs_f64()
    };
    (0..8).map(|_| pass()).fold(0.0, f64::max)
}

fn main() -> Result<()> {
    let args = Args::parse();
    rayon::ThreadPoolBuilder::new().num_threads(args.threads).build_global()?;
    let product = Product { threads: args.threads };
    let out = args.out.unwrap_or(if args.methods { "results/methods.csv" } else { "results/benchmark.csv" }.into());
    let mut report = Report(csv::Writer::from_path(out)?);
    report.0.write_record(["work", "against", "seconds", "against_seconds", "ratio"])?;
    if args.methods {
        return compare_methods(&product, &mut report);
    }
    let bytes_per_second = bandwidth();
    let limit = format!("streaming its arrays at {:.1} GB/s", bytes_per_second / 1e9);

    let mut boards = Vec::new();
    let mut table_seconds = 0.0;
    for row in csv::Reader::from_reader(&include_bytes!("../../data/published.csv")[..]).deserialize() {
        let (rows, cols, configs, _, _): (u32, u32, u64, u32, u32) = row?;
        if args.quick && configs > 200_000_000 {
            continue;
        }
        let board = format!("{rows}x{cols}");
        let baseline = baseline::search(rows, cols);
        table_seconds += baseline.seconds_to_goal;
        if CENSUSES.contains(&board.as_str()) {
            let work = format!("census {board}");
            let (seconds, csv) = product.median(&work)?;
            if product::column(&csv, "count")? != baseline.counts {
                return Err(format!("{work} differs from the baseline").into());
            }
            report.add(&work, seconds, "baseline", baseline.seconds)?;
            // A level reads one array, and reads and writes the other.
            let traffic = 1.5 * product.planned(&work, "memory")? * baseline.counts.len() as f64;
            report.add(&work, seconds, &limit, traffic / bytes_per_second)?;
            let [best, portable] = race(|| product.time(&work), || product.time(&format!("{work} --kernel portable")))?;
            report.add(&work, best, "--kernel portable", portable)?;
        }
        boards.push(board);
    }
    for method in ["bfs", "bound"] {
        let work =
            format!("sweep {} --method {method}", if args.quick { boards.join(" ") } else { "--published".into() });
        report.add(&work, product.median(&work)?.0, "baseline", table_seconds)?;
    }

    compare_settings(&product, args.quick, &mut report)?;
    if args.quick { Ok(()) } else { compare_searches(&product, &mut report) }
}

fn compare_settings(product: &Product, quick: bool, report: &mut Report) -> Result<()> {
    let (work, budget) = if quick { ("census 4x5", "4MiB") } else { ("census 4x6", "96MiB") };
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let mut compare = |against: &str, other: &dyn Fn() -> Result<product::Timed>| {
        let [seconds, other_seconds] = race(|| product.time(work), other)?;
        report.add(work, seconds, against, other_seconds)
    };
    compare("one thread", &|| Product { threads: 1 }.time(work))?;
    compare("default checkpoints", &|| product.time_in(folder.path(), work))?;
    compare(&format!("on disk in {budget}"), &|| product.time_in(folder.path(), &format!("{work} --memory {budget}")))
}

fn compare_searches(product: &Product, report: &mut Report) -> Result<()> {
    let (small, large) = ("census 3x7", "census 3x8");
    let growth = product.planned(large, "configs")? / product.planned(small, "configs")?;
    let seconds = product.median(large)?.0;
    report.add(large, seconds, "3x7 scaled by configurations", product.median(small)?.0 * growth)?;

    // Long enough for checkpoints to fall due.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let work = "census 6x5";
    let [seconds, saving] = race(|| product.time(work), || product.time_in(folder.path(), work))?;
    report.add(work, seconds, "default checkpoints", saving)
}

/// What the facts cost, and each method where it is at its best.
fn compare_methods(product: &Product, report: &mut Report) -> Result<()> {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let list = folder.path().join("farthest.csv");
    for work in ["census 3x7", "census 5x5", "census 4x6", "census 5x5 --free", "census 5x5 --piece knight"] {
        let with_list = || product.time_with(&format!("{work} --list farthest --list-out"), &list);
        let [seconds, listing] = race(|| product.time(work), with_list)?;
        report.add(work, seconds, "with its farthest", listing)?;
    }
    for (work, ours, other) in [
        ("census 6x4 --piece bishop --safe", "hashed", "bfs"),
        ("census 4x6 --max-ply 6", "hashed", "bfs"),
        ("solve 5x5 --piece queen --all", "bound", "bfs"),
    ] {
        let by = |method| product.time(&format!("{work} --method {method}"));
        let [seconds, other_seconds] = race(|| by(ours), || by(other))?;
        report.add(&format!("{work} --method {ours}"), seconds, &format!("--method {other}"), other_seconds)?;
    }
    Ok(())
}
