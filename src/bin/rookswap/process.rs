//! What the command sets up or asks about its own process.

use std::io;

/// Under `ulimit -v`, keeps to few malloc arenas: glibc reserves 64 MiB of address space for each thread's.
#[cfg_attr(all(target_os = "linux", target_env = "gnu"), expect(unsafe_code, reason = "a call into glibc"))]
pub(crate) fn spare_a_limited_address_space() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let Some(limit) = rustix::process::getrlimit(rustix::process::Resource::As).current
        && std::env::var_os("MALLOC_ARENA_MAX").is_none()
    {
        // SAFETY: It takes two integers, and is called before any other thread starts.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, (limit >> 30).clamp(1, 1024) as i32) };
    }
}

/// Whether standard output and standard error are one file or pipe, as under `nohup` or `2>&1`. Gives its type.
pub(crate) fn shared_output() -> Option<std::fs::FileType> {
    #[cfg(unix)]
    {
        use std::os::fd::{AsFd, BorrowedFd};
        use std::os::unix::fs::MetadataExt;
        let behind = |stream: BorrowedFd| std::fs::File::from(stream.try_clone_to_owned().ok()?).metadata().ok();
        let (out, log) = (behind(io::stdout().as_fd())?, behind(io::stderr().as_fd())?);
        ((out.dev(), out.ino()) == (log.dev(), log.ino())).then(|| out.file_type())
    }
    #[cfg(not(unix))]
    None
}

/// Makes a write past `ulimit -f` an error like any other, where it would kill the process.
pub(crate) fn survive_file_size_limit() -> io::Result<()> {
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default())?;
    Ok(())
}
