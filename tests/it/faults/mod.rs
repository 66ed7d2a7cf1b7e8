//! Nothing that was acknowledged is lost: not to a kill, a full disk or a damaged row.

mod damage;
mod disk;
mod full_disk;
mod journal;
mod locks;
mod log;
mod storm;
mod strace;
mod syncs;
mod torn_write;
mod writer;
