//! Letters between numbered tasks, from one pass to the next.
//!
//! In a pass, each task reads the letters that the pass before sent it, and sends its own. Those of one pass are a
//! *generation*. Receivers are grouped into *bands*, and a band is let go as soon as its tasks are done, so the old
//! generation shrinks as the new one grows. Between any two tasks, what is left of the one and what there is of the
//! other are a checkpoint. In a team the bands are dealt out in turn, and each process runs the tasks of its own.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::band::{Band, Filed};
use super::parcel::{Letter, Parcel, Wrapping};
use super::stem::Stem;
use super::stock::{Allowance, Stock, Traffic, lock};
use super::team::Team;
use crate::error::{Error, IoContext, Result};
use crate::system::control::Tasks;
use crate::system::files::durable;
use crate::system::platform;

/// What a checkpoint says of a depot.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedDepot {
    generation: u32,
    /// For each band of that generation, how many of its tasks are done.
    done: Vec<u64>,
    /// The files of that generation and of the next, by band.
    files: [Vec<Filed>; 2],
}

struct Generation {
    /// Band `b` is for the tasks from `bounds[b]` up to `bounds[b + 1]`.
    bounds: Vec<usize>,
    bands: Vec<Mutex<Band>>,
}

impl Generation {
    fn new(number: u32, bounds: &[Vec<usize>; 2], stem: Option<&Stem>) -> Self {
        let bounds = bounds[number as usize % 2].clone();
        let path = |band| stem.map(|stem| stem.tiles(number, band)).unwrap_or_default();
        Self {
            bands: (0..bounds.len() - 1).map(|band| Mutex::new(Band { path: path(band), ..Band::default() })).collect(),
            bounds,
        }
    }

    fn tasks(&self, band: usize) -> Range<usize> {
        self.bounds[band]..self.bounds[band + 1]
    }
}

/// The part of a depot that threads share.
struct Dispatch {
    stock: Stock,
    next: Generation,
    /// This process's number.
    process: usize,
    /// For each process, the parcels that it is to get: each as its band, its length, and its bytes in whole words.
    outgoing: Vec<Mutex<Vec<u64>>>,
    outgoing_bytes: AtomicU64,
}

impl Dispatch {
    fn send(&self, band: usize, parcel: Parcel) -> Result<()> {
        let owner = band % self.outgoing.len();
        if owner == self.process {
            return self.stock.put(&self.next.bands[band], parcel);
        }
        let parcel = parcel.compressed().doing("pack a parcel")?;
        self.outgoing_bytes.fetch_add(parcel.size(), Relaxed);
        let mut words = lock(&self.outgoing[owner]);
        words.extend([band as u64, parcel.size()]);
        let start = words.len();
        words.resize(start + parcel.0.len().div_ceil(8), 0);
        bytemuck::cast_slice_mut(&mut words[start..])[..parcel.0.len()].copy_from_slice(&parcel.0);
        Ok(())
    }

    fn take_in(&self, mut words: &[u64]) -> Result<()> {
        let mut parcels = Vec::new();
        while let [band, length, rest @ ..] = words {
            parcels.push((*band as usize, &bytemuck::cast_slice(rest)[..*length as usize]));
            words = &rest[length.div_ceil(8) as usize..];
        }
        parcels
            .into_par_iter()
            .try_for_each(|(band, bytes)| self.stock.put(&self.next.bands[band], Parcel(bytes.into())))
    }
}

/// The letters of a task's band.
pub(crate) struct Mail(Vec<Parcel>);

impl Mail {
    /// Those of one task of the band, in the order of their tags.
    pub(crate) fn of(&self, task: usize) -> Vec<Letter<'_>> {
        let letters = self.0.iter().flat_map(Parcel::letters).filter(|&(receiver, _)| receiver == task);
        let mut letters: Vec<_> = letters.map(|(_, letter)| letter).collect();
        letters.sort_unstable_by_key(|letter| letter.tag);
        letters
    }
}

/// Where a task puts its letters. It does best if their receivers come in order, or in two such series.
pub(crate) struct Outbox<'a> {
    dispatch: &'a Dispatch,
    /// The last two bands that were written to, the latest first.
    open: [(usize, Wrapping); 2],
}

impl Outbox<'_> {
    pub(crate) fn post(&mut self, receiver: usize, letter: Letter) -> Result<()> {
        let next = &self.dispatch.next;
        if !next.tasks(self.open[0].0).contains(&receiver) {
            self.open.swap(0, 1);
        }
        if !next.tasks(self.open[0].0).contains(&receiver) {
            self.seal(0)?;
            self.open[0].0 = next.bounds.partition_point(|&bound| bound <= receiver) - 1;
        }
        self.open[0].1.add(receiver, letter);
        Ok(())
    }

    fn seal(&mut self, which: usize) -> Result<()> {
        let (band, wrapping) = &mut self.open[which];
        wrapping.seal().map_or(Ok(()), |parcel| self.dispatch.send(*band, parcel))
    }
}

pub(crate) struct Depot<'a> {
    team: &'a dyn Team,
    stem: Option<Stem>,
    /// For even and for odd generations.
    bounds: [Vec<usize>; 2],
    generation: u32,
    current: Generation,
    /// For each band, how many of its tasks this pass has done.
    done: Vec<usize>,
    dispatch: Dispatch,
}

impl<'a> Depot<'a> {
    /// A depot whose current generation has this number, and no letters. Without a stem it has no files.
    pub(crate) fn new(
        generation: u32,
        bounds: [Vec<usize>; 2],
        allowance: Allowance,
        stem: Option<Stem>,
        team: &'a dyn Team,
    ) -> Self {
        let [current, next] =
            [generation, generation + 1].map(|number| Generation::new(number, &bounds, stem.as_ref()));
        let dispatch = Dispatch {
            stock: Stock::new(allowance, stem.as_ref()),
            next,
            process: team.process(),
            outgoing: (0..team.size()).map(|_| Mutex::default()).collect(),
            outgoing_bytes: AtomicU64::new(0),
        };
        Self { team, stem, bounds, generation, done: vec![0; current.bands.len()], current, dispatch }
    }

    /// Takes up a checkpoint, which any number of processes may have written, and removes the files that it does not name.
    pub(crate) fn resume(
        saved: &SavedDepot,
        bounds: [Vec<usize>; 2],
        allowance: Allowance,
        stem: Stem,
        team: &'a dyn Team,
    ) -> Result<Self> {
        let mut depot = Self::new(saved.generation, bounds, allowance, Some(stem.clone()), team);
        let generations = [&depot.current, &depot.dispatch.next];
        let sizes = generations.map(|generation| generation.bands.len());
        if saved.files.each_ref().map(Vec::len) != sizes || saved.done.len() != sizes[0] {
            return Err(Error::damaged(&stem.tiles(saved.generation, 0), "has the wrong size for this puzzle"));
        }
        let (mut named, mut own) = (Vec::new(), Vec::new());
        for (generation, files) in generations.into_iter().zip(&saved.files) {
            for (number, (band, &filed)) in generation.bands.iter().zip(files).enumerate() {
                named.extend((filed.bytes > 0).then(|| lock(band).path.clone()));
                own.extend(depot.owns(number).then_some((band, filed)));
            }
        }
        let stock = &depot.dispatch.stock;
        let take_up = || {
            own.into_par_iter().try_for_each(|(band, filed)| stock.adopt(&mut lock(band), filed))?;
            depot.bands().try_for_each(|band| lock(band).trim())?;
            if team.is_leader() { stem.remove_tiles(&named) } else { Ok(()) }
        };
        stem.in_step(team, take_up())?;
        depot.fail_if(stock.has_overflowed.load(Relaxed))?;
        depot.done = saved.done.iter().map(|&done| done as usize).collect();
        Ok(depot)
    }

    pub(crate) fn generation(&self) -> u32 {
        self.generation
    }

    /// Whether the current generation is all there, in every process.
    pub(crate) fn is_between_passes(&self) -> bool {
        let [has_begun] = self.team.any([self.done.iter().any(|&done| done > 0)]);
        !has_begun
    }

    fn owns(&self, band: usize) -> bool {
        band % self.team.size() == self.team.process()
    }

    fn bands(&self) -> impl Iterator<Item = &Mutex<Band>> {
        self.current.bands.iter().chain(&self.dispatch.next.bands)
    }

    /// Goes on with a pass until it is over, `go_on` says no, or the depot needs attention. Says whether it is over in
    /// every process. A pass that `consumes` makes the next generation the current one; any other sends nothing.
    pub(crate) fn run<Worker: Send>(
        &mut self,
        (workers, tasks): (&mut [Worker], &mut Tasks),
        consumes: bool,
        go_on: &(dyn Fn() -> bool + Sync),
        work: impl Fn(&mut Worker, usize, &Mail, &mut Outbox) -> Result<()> + Sync,
    ) -> Result<bool> {
        let (dispatch, pass) = (&self.dispatch, Pass::new(self));
        let queue = pass.queue();
        let go_on = || {
            let needs_attention =
                consumes && dispatch.stock.is_cramped() || dispatch.stock.has_overflowed.load(Relaxed);
            go_on() && !needs_attention && dispatch.outgoing_bytes.load(Relaxed) <= dispatch.stock.allowance.outgoing
        };
        let mut workers: Vec<_> =
            workers.iter_mut().map(|worker| (worker, Outbox { dispatch, open: Default::default() })).collect();
        let finished = tasks.run(&mut workers, queue.len(), &go_on, |(worker, outbox), index| {
            let (band, task) = queue[index];
            pass.look_ahead(band, task)?;
            pass.open(band)?.map_or(Ok(()), |mail| work(worker, task, &mail, outbox))?;
            (0..2).try_for_each(|which| outbox.seal(which))?;
            pass.finish_task(band, consumes)
        })?;
        drop((workers, pass));
        queue[..finished].iter().for_each(|&(band, _)| self.done[band] += 1);
        self.exchange()?;
        self.fail_if(self.dispatch.stock.has_overflowed.load(Relaxed))?;
        let [is_unfinished] = self.team.any([finished < queue.len()]);
        if !is_unfinished {
            if consumes {
                self.generation += 1;
                let next = Generation::new(self.generation + 1, &self.bounds, self.stem.as_ref());
                self.current = std::mem::replace(&mut self.dispatch.next, next);
            }
            self.done = vec![0; self.current.bands.len()];
        }
        Ok(!is_unfinished)
    }

    /// Hands every process the parcels that the others have for it.
    fn exchange(&self) -> Result<()> {
        let (Dispatch { stock, outgoing, process, .. }, size) = (&self.dispatch, self.team.size());
        for distance in 1..size {
            let (receiver, sender) = ((process + distance) % size, (process + size - distance) % size);
            let sent = std::mem::take(&mut *lock(&outgoing[receiver]));
            let mut received = vec![0; self.team.collect(sent.len() as u64)[sender] as usize];
            self.team.exchange(receiver, &sent, sender, &mut received);
            stock.bytes_out.fetch_add(size_of_val(&sent[..]) as u64, Relaxed);
            stock.bytes_in.fetch_add(size_of_val(&received[..]) as u64, Relaxed);
            self.dispatch.take_in(&received)?;
        }
        self.dispatch.outgoing_bytes.store(0, Relaxed);
        Ok(())
    }

    /// Hands over every letter of a lone process, between passes, with its receiver.
    pub(crate) fn each_letter(&self, mut take: impl FnMut(usize, Letter) -> Result<()>) -> Result<()> {
        self.current.bands.iter().try_for_each(|band| {
            lock(band)
                .open()?
                .iter()
                .flat_map(Parcel::letters)
                .try_for_each(|(receiver, letter)| take(receiver, letter))
        })
    }

    /// What has been moved since the last call.
    pub(crate) fn take_traffic(&self) -> Traffic {
        let Stock { bytes_in, bytes_out, .. } = &self.dispatch.stock;
        Traffic { bytes_in: bytes_in.swap(0, Relaxed), bytes_out: bytes_out.swap(0, Relaxed) }
    }

    pub(crate) fn unsaved_bytes(&self) -> u64 {
        self.dispatch.stock.unsaved()
    }

    /// Fails, in every process alike, if any has no disk space for more tasks. A checkpoint may free some.
    pub(crate) fn check_room(&self) -> Result<()> {
        self.fail_if(self.dispatch.stock.is_cramped())
    }

    fn fail_if(&self, lacks_room: bool) -> Result<()> {
        let [lacks_room] = self.team.any([lacks_room]);
        if lacks_room { Err(self.dispatch.stock.outgrown()) } else { Ok(()) }
    }

    /// Once this returns, every process has written and synced all that it holds. No file is written twice.
    pub(crate) fn save(&mut self) -> Result<SavedDepot> {
        let stock = &self.dispatch.stock;
        if let Some(stem) = &self.stem {
            let saved =
                self.bands().collect::<Vec<_>>().into_par_iter().try_for_each(|band| stock.save(&mut lock(band)));
            stem.in_step(self.team, saved.and_then(|()| durable::sync_folder_of(&stem.tiles(0, 0))))?;
        }
        self.fail_if(stock.has_overflowed.load(Relaxed))?;
        stock.unsynced.store(0, Relaxed);
        // Each band has one owner, so a sum gathers them.
        let files = [&self.current, &self.dispatch.next].map(|generation| {
            let mut numbers: Vec<_> =
                generation.bands.iter().map(|band| lock(band).filed).map(|it| [it.bytes, it.digest]).collect();
            self.team.sum(numbers.as_flattened_mut());
            numbers.into_iter().map(|[bytes, digest]| Filed { bytes, digest }).collect()
        });
        let mut done: Vec<_> =
            self.done.iter().enumerate().map(|(band, &done)| if self.owns(band) { done as u64 } else { 0 }).collect();
        self.team.sum(&mut done);
        Ok(SavedDepot { generation: self.generation, done, files })
    }

    /// For when the manifest names what `save` gave.
    pub(crate) fn settle(&self) -> Result<()> {
        self.dispatch.stock.remove_spent()
    }
}

/// What this process has still to do of a pass, and the bands that it has open for that.
struct Pass<'a> {
    current: &'a Generation,
    stock: &'a Stock,
    processes: usize,
    /// Each by band.
    to_do: Vec<Range<usize>>,
    left: Vec<AtomicUsize>,
    opened: Vec<Mutex<Option<Arc<Mail>>>>,
}

impl<'a> Pass<'a> {
    fn new(depot @ Depot { current, dispatch, done, .. }: &'a Depot) -> Self {
        let to_do = |band: usize| {
            if depot.owns(band) { current.tasks(band).start + done[band]..current.tasks(band).end } else { 0..0 }
        };
        let to_do: Vec<_> = (0..done.len()).map(to_do).collect();
        Self {
            current,
            stock: &dispatch.stock,
            processes: depot.team.size(),
            left: to_do.iter().map(|tasks| AtomicUsize::new(tasks.len())).collect(),
            opened: to_do.iter().map(|_| Mutex::default()).collect(),
            to_do,
        }
    }

    /// Each task with its band, in order.
    fn queue(&self) -> Vec<(usize, usize)> {
        self.to_do.iter().enumerate().flat_map(|(band, tasks)| tasks.clone().map(move |task| (band, task))).collect()
    }

    /// `None` once the band's tasks are all done.
    fn open(&self, band: usize) -> Result<Option<Arc<Mail>>> {
        let mut mail = lock(&self.opened[band]);
        if mail.is_none() && self.left[band].load(Relaxed) > 0 {
            let band = lock(&self.current.bands[band]).clone();
            self.stock.bytes_in.fetch_add(if band.has_parcels_on_file_only() { band.filed.bytes } else { 0 }, Relaxed);
            *mail = Some(Arc::new(Mail(band.open()?)));
        }
        Ok(mail.clone())
    }

    /// The thread that begins a band reads and unpacks a later one, while the others search.
    fn look_ahead(&self, band: usize, task: usize) -> Result<()> {
        let (bands, later) = (&self.current.bands, band + self.stock.allowance.lookahead * self.processes);
        if task == self.to_do[band].start && bands.get(later).is_some_and(|band| lock(band).is_slow_to_open()) {
            bands.get(later + self.processes).inspect(|further| platform::read_ahead(&lock(further).path));
            self.open(later)?;
        }
        Ok(())
    }

    fn finish_task(&self, band: usize, consumes: bool) -> Result<()> {
        if self.left[band].fetch_sub(1, Relaxed) == 1 {
            *lock(&self.opened[band]) = None;
            if consumes {
                self.stock.retire(std::mem::take(&mut lock(&self.current.bands[band])))?;
            }
        }
        Ok(())
    }
}

/// Removes the files that no checkpoint can name.
impl Drop for Depot<'_> {
    fn drop(&mut self) {
        for band in self.bands().map(lock).filter(|band| band.synced == 0 && band.filed.bytes > 0) {
            // The next run in this folder would remove it too.
            let _ = durable::remove(&band.path);
        }
    }
}
