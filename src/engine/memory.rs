//! Gives the system back the memory that the engine has finished with.

/// Makes large blocks, such as a document's copies, go back to the system as soon as they are
/// freed.
pub fn return_large_blocks() {
    // SAFETY: it only sets a number.
    #[cfg(target_env = "gnu")]
    unsafe {
        nix::libc::mallopt(nix::libc::M_MMAP_THRESHOLD, 1 << 20);
        nix::libc::mallopt(nix::libc::M_TRIM_THRESHOLD, 1 << 20);
    }
}

/// Returns what is free now. Compiling scripts leaves much.
pub fn trim() {
    // SAFETY: it touches no block that is in use.
    #[cfg(target_env = "gnu")]
    unsafe {
        nix::libc::malloc_trim(0);
    }
}

/// Unmaps the program's code, which the system maps again as it is used. Most of what has run by
/// the end of a start, such as the compiler and the reader of settings, seldom runs again.
#[cfg(target_os = "linux")]
pub fn release_code() {
    // The linker puts the code between these two, and nothing that is ever written to.
    unsafe extern "C" {
        static __executable_start: u8;
        static etext: u8;
    }
    const LARGEST_PAGE: usize = 64 << 10;
    let (start, end) = (&raw const __executable_start, &raw const etext);
    let length = (end.addr() - start.addr()) / LARGEST_PAGE * LARGEST_PAGE;
    // SAFETY: each of these pages comes back from the program's file as it was.
    unsafe { nix::libc::madvise(start.cast_mut().cast(), length, nix::libc::MADV_DONTNEED) };
}

#[cfg(not(target_os = "linux"))]
pub fn release_code() {}
