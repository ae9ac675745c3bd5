//! Everything that differs between operating systems. Linux gets the best call; the others get a fallback.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;

use memmap2::MmapMut;

/// Asks for huge pages, which spare the searches most of their page faults and TLB misses.
pub(crate) fn prefer_huge_pages(_map: &MmapMut) {
    #[cfg(target_os = "linux")]
    let _ = _map.advise(memmap2::Advice::HugePage);
}

/// Has the system start to read a file into its cache, where that can be asked for.
pub(crate) fn read_ahead(_path: &Path) {
    #[cfg(target_os = "linux")]
    let _ = File::open(_path).map(|file| rustix::fs::fadvise(file, 0, None, rustix::fs::Advice::WillNeed));
}

/// Makes a file at least `bytes` long. Where the file system can, the space is really taken.
pub(crate) fn reserve(file: &File, bytes: u64) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    if bytes > 0 {
        match rustix::fs::fallocate(file, rustix::fs::FallocateFlags::empty(), 0, bytes) {
            Err(rustix::io::Errno::OPNOTSUPP | rustix::io::Errno::NOSYS) => {}
            outcome => return Ok(outcome?),
        }
    }
    if file.metadata()?.len() < bytes { file.set_len(bytes) } else { Ok(()) }
}

/// Whether a sync failed because the file system does not offer it.
pub(crate) fn is_unsupported(error: &io::Error) -> bool {
    #[cfg(unix)]
    {
        use rustix::io::Errno;
        let refusals = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOTTY];
        if Errno::from_io_error(error).is_some_and(|errno| refusals.contains(&errno)) {
            return true;
        }
    }
    matches!(error.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported)
}

/// `fsync` itself. On macOS the standard library's syncs also flush the drive, which an SMB share refuses.
pub(crate) fn plain_sync(file: &File) -> io::Result<()> {
    #[cfg(unix)]
    return Ok(rustix::fs::fsync(file)?);
    #[cfg(not(unix))]
    file.sync_data()
}

/// Only root can give a file away, but a member of its group can keep that.
pub(crate) fn copy_owner(_from: &Metadata, _to: &File) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(_to, Some(_from.uid()), Some(_from.gid())).or_else(|_| fchown(_to, None, Some(_from.gid())));
    }
}

/// Tells this process from every other, on any machine and at any time. It has no dot, and names no host.
pub(crate) fn process_identity() -> String {
    #[cfg(target_os = "linux")]
    if let Some((machine, (id, started))) = linux::machine().zip(linux::living_process("self")) {
        return format!("{machine}-{id}-{started}");
    }
    std::process::id().to_string()
}

/// Whether the process with this [`process_identity`] lives. `None` if this machine cannot tell.
pub(crate) fn is_alive(_identity: &str) -> Option<bool> {
    #[cfg(target_os = "linux")]
    return linux::is_alive(_identity);
    #[cfg(not(target_os = "linux"))]
    None
}

/// The bytes that can still be written in a folder, where the system says.
pub(crate) fn free_space(_folder: &Path) -> Option<u64> {
    #[cfg(unix)]
    return rustix::fs::statvfs(_folder).ok().filter(|fs| fs.f_blocks > 0).map(|fs| fs.f_bavail * fs.f_frsize);
    #[cfg(not(unix))]
    None
}

#[cfg(unix)]
pub(crate) fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

#[cfg(unix)]
pub(crate) fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::write_all_at(file, bytes, offset)
}

#[cfg(not(unix))]
pub(crate) fn read_at(mut file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    let _cursor = seek(file, offset)?;
    io::Read::read_exact(&mut file, bytes)
}

#[cfg(not(unix))]
pub(crate) fn write_at(mut file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    let _cursor = seek(file, offset)?;
    io::Write::write_all(&mut file, bytes)
}

/// Threads share a file's cursor, so it is theirs only while they hold the guard.
#[cfg(not(unix))]
fn seek(mut file: &File, offset: u64) -> io::Result<std::sync::MutexGuard<'static, ()>> {
    static CURSOR: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let guard = CURSOR.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
    io::Seek::seek(&mut file, io::SeekFrom::Start(offset))?;
    Ok(guard)
}

/// The budget of a search that is given none. It leaves room for the page cache, and for others on a shared server.
pub(crate) fn default_memory() -> u64 {
    available_memory() / 100 * 60
}

/// The memory that this process could take now without swapping or breaking a limit.
fn available_memory() -> u64 {
    /// For systems that do not say.
    const MODEST_GUESS: u64 = 2 << 30;
    let reported = sysinfo::System::new().map(|mut system| {
        system.refresh_memory();
        unused(system.available_memory(), system.total_memory(), system.used_memory())
    });
    let available = reported.ok().filter(|&bytes| bytes > 0).unwrap_or(MODEST_GUESS);
    #[cfg(target_os = "linux")]
    let available = linux::memory_limits().fold(available, u64::min);
    slurm_memory(|name| std::env::var(name).ok()).map_or(available, |granted| granted.min(available))
}

/// On macOS, what is reported as available includes the pages that other programs are using.
fn unused(available: u64, total: u64, used: u64) -> u64 {
    available.min(total.saturating_sub(used))
}

/// What the job was granted on this node. By default Slurm sets no control group that would tell.
fn slurm_memory(variable: impl Fn(&str) -> Option<String>) -> Option<u64> {
    // `--mem 0` asks for all there is.
    let number = |name| variable(name)?.trim().parse::<u64>().ok().filter(|&number| number > 0);
    let by_cpu = || Some(number("SLURM_MEM_PER_CPU")?.saturating_mul(number("SLURM_CPUS_ON_NODE").unwrap_or(1)));
    number("SLURM_MEM_PER_NODE").or_else(by_cpu).map(|mebibytes| mebibytes.saturating_mul(1 << 20))
}

#[test]
fn the_budget_leaves_out_memory_in_use_and_keeps_to_slurms_grant() {
    // As a Mac with 10 of 16 in use reports it, and as Linux does.
    assert_eq!([unused(14, 16, 10), unused(6, 16, 10)], [6, 6]);
    let granted = |variables: &[(&str, &str)]| {
        slurm_memory(|name| variables.iter().find(|variable| variable.0 == name).map(|variable| variable.1.to_owned()))
    };
    assert_eq!(granted(&[("SLURM_MEM_PER_NODE", "4096"), ("SLURM_CPUS_ON_NODE", "8")]), Some(4 << 30));
    assert_eq!(granted(&[("SLURM_MEM_PER_CPU", "512"), ("SLURM_CPUS_ON_NODE", "4")]), Some(2 << 30));
    assert_eq!([granted(&[]), granted(&[("SLURM_MEM_PER_NODE", "0")])], [None, None]);
}

/// The signals that ask a run to stop, or that `ulimit -t` and schedulers send before a kill. SIGHUP is left out if
/// `nohup` has it ignored.
pub(crate) fn stop_signals() -> Vec<i32> {
    use signal_hook::consts::signal;
    let hangup: Option<i32> = None;
    // Elsewhere there is no safe way to ask, and SIGHUP keeps whatever action it has.
    #[cfg(target_os = "linux")]
    let hangup = hangup.or(Some(signal::SIGHUP).filter(|&number| !linux::is_ignored(number)));
    #[cfg(unix)]
    let signals = [signal::SIGINT, signal::SIGTERM, signal::SIGXCPU, signal::SIGUSR1, signal::SIGUSR2];
    #[cfg(not(unix))]
    let signals = [signal::SIGINT, signal::SIGTERM];
    signals.into_iter().chain(hangup).collect()
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs;
    use std::path::Path;

    use rustix::process::{Pid, Resource, getrlimit, test_kill_process};

    /// Names the set of process ids that this process sees: its machine's, since it was booted, or its container's.
    pub(super) fn machine() -> Option<String> {
        let [boot, host] = ["random/boot_id", "hostname"].map(|name| fs::read(format!("/proc/sys/kernel/{name}")).ok());
        let ids = fs::read_link("/proc/self/ns/pid").ok()?.into_os_string().into_encoded_bytes();
        Some(format!("{:x}", xxhash_rust::xxh3::xxh3_64(&[boot?, host?, ids].concat())))
    }

    /// Its id, and the time of its start, which tells it from a later process with that id.
    pub(super) fn living_process(id: &str) -> Option<(String, String)> {
        let stat = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
        // By proc_pid_stat(5), the state is the first field after the name, and the start the twentieth.
        let fields: Vec<_> = stat.rsplit_once(')')?.1.split_whitespace().collect();
        let (id, started) = (stat.split_once(' ')?.0, *fields.get(19)?);
        (!matches!(fields[0], "Z" | "X")).then(|| (id.to_owned(), started.to_owned()))
    }

    pub(super) fn is_alive(identity: &str) -> Option<bool> {
        let (id, started) = identity.strip_prefix(&(machine()? + "-"))?.split_once('-')?;
        match living_process(id) {
            Some(process) => Some(process.1 == started),
            // /proc may hide the processes of other users.
            None if test_kill_process(Pid::from_raw(id.parse().ok()?)?) == Err(rustix::io::Errno::PERM) => None,
            None => Some(false),
        }
    }

    /// The value on the line of `text` that starts with `key`.
    fn field<'a>(text: &'a str, key: &str) -> Option<&'a str> {
        text.lines()
            .filter_map(|line| line.split_once([' ', '\t']))
            .find(|line| line.0 == key)
            .map(|line| line.1.trim())
    }

    pub(super) fn is_ignored(signal: i32) -> bool {
        let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
        let ignored = field(&status, "SigIgn:").and_then(|mask| u64::from_str_radix(mask, 16).ok());
        ignored.is_none_or(|mask| mask >> (signal - 1) & 1 == 1)
    }

    pub(super) fn memory_limits() -> impl Iterator<Item = u64> {
        let membership = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
        // The program and its threads' stacks count against these.
        let limits = [(Resource::As, "VmSize:"), (Resource::Data, "VmData:")].map(|(resource, key)| {
            let taken = field(&status, key).and_then(|size| size.trim_end_matches(" kB").parse::<u64>().ok());
            getrlimit(resource).current.map(|limit| limit.saturating_sub(taken.unwrap_or(0) << 10))
        });
        limits.into_iter().chain([cgroup_room(Path::new("/sys/fs/cgroup"), &membership)]).flatten()
    }

    /// The least room left in this process's control group or any above it, under cgroup v1 or v2.
    fn cgroup_room(root: &Path, membership: &str) -> Option<u64> {
        let rooms = membership.lines().filter_map(|line| {
            let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
            let (root, limits, usage, prefix): (_, &[_], _, _) = match controllers {
                "" => (root.to_owned(), &["memory.max", "memory.high"], "memory.current", ""),
                _ if controllers.split(',').any(|name| name == "memory") => {
                    (root.join("memory"), &["memory.limit_in_bytes"], "memory.usage_in_bytes", "total_")
                }
                _ => return None,
            };
            let room = |group: &Path| {
                let read = |name: &str| fs::read_to_string(root.join(group).join(name)).unwrap_or_default();
                let number = |name: &str| read(name).trim().parse::<u64>().ok();
                let limit = limits.iter().filter_map(|name| number(name)).min()?;
                // The page cache counts as used, but gives way.
                let stat = read("memory.stat");
                let cache = ["inactive_file", "active_file"].map(|key| {
                    field(&stat, &format!("{prefix}{key}")).and_then(|bytes| bytes.parse().ok()).unwrap_or(0)
                });
                Some(limit.saturating_sub(number(usage).unwrap_or(0).saturating_sub(cache.iter().sum())))
            };
            Path::new(group.trim_start_matches('/')).ancestors().filter_map(room).min()
        });
        rooms.min()
    }

    #[test]
    fn the_tightest_group_above_the_process_counts() {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in [
            ("job/memory.max", "1000\n"),
            ("job/memory.current", "700\n"),
            ("job/memory.stat", "anon 200\ninactive_file 400\nactive_file 100\n"),
            ("job/step/memory.max", "max\n"),
            ("memory/memory.limit_in_bytes", "9223372036854771712\n"),
            ("memory/old/memory.limit_in_bytes", "500\n"),
            ("memory/old/memory.usage_in_bytes", "100\n"),
        ] {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        assert_eq!(cgroup_room(root.path(), "0::/job/step\n"), Some(800));
        assert_eq!(cgroup_room(root.path(), "5:cpu:/job\n4:memory:/old\n0::/\n"), Some(400));
        assert_eq!(cgroup_room(root.path(), "0::/\n"), None);
    }
}
