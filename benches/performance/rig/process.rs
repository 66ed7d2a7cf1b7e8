//! Child processes with their folders and ports, each cleaned up when it is dropped.

use std::fs::{self, File};
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::process::{self, Child, Command, Stdio};
use std::sync::atomic::{AtomicU16, AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crate::Result;
use crate::options::Options;

/// How long anything may go without progress.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// Linux counts a process's time in hundredths of a second.
const TICKS_PER_SECOND: f64 = 100.0;

/// `what` completes "gave up waiting until …".
pub fn wait_for<T>(what: &str, mut look: impl FnMut() -> Result<Option<T>>) -> Result<T> {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        thread::sleep(Duration::from_millis(5));
        if let Some(found) = look()? {
            return Ok(found);
        }
    }
    Err(format!("gave up waiting until {what}").into())
}

/// A port below those that the kernel gives to outgoing connections.
pub fn free_port() -> Result<u16> {
    static NEXT: AtomicU16 = AtomicU16::new(10_000);
    loop {
        let port = NEXT.fetch_add(1, Ordering::Relaxed);
        if port >= 32_768 {
            return Err("no port is free".into());
        }
        if TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok() {
            return Ok(port);
        }
    }
}

/// What a command that must succeed prints.
pub fn output(command: &mut Command) -> Result<String> {
    let ended = command.output();
    let ended = ended.map_err(|error| format!("cannot run {command:?}: {error}"))?;
    if !ended.status.success() {
        let complaint = String::from_utf8_lossy(&ended.stderr);
        return Err(format!("{command:?} failed: {complaint}").into());
    }
    Ok(String::from_utf8(ended.stdout)?)
}

/// The value of a `name: value` line.
pub fn proc_value(file: &str, name: &str) -> Result<String> {
    let text = fs::read_to_string(file)?;
    let mut pairs = text.lines().filter_map(|line| line.split_once(':'));
    let found = pairs.find(|(key, _)| key.trim() == name);
    let (_, value) = found.ok_or(format!("{file} has no {name}"))?;
    Ok(value.trim().to_owned())
}

pub fn proc_bytes(file: &str, name: &str) -> Result<f64> {
    let value = proc_value(file, name)?;
    Ok(value.trim_end_matches(" kB").parse::<f64>()? * 1024.0)
}

pub struct Folder(pub PathBuf);

impl Folder {
    pub fn new(options: &Options) -> Result<Self> {
        static MADE: AtomicUsize = AtomicUsize::new(0);
        let number = MADE.fetch_add(1, Ordering::Relaxed);
        let name = format!("pathways-bench-{}-{number}", process::id());
        let path = options.folder.join(name);
        let made = fs::create_dir(&path);
        made.map_err(|error| format!("cannot make {}: {error}", path.display()))?;
        Ok(Self(path))
    }

    /// Waits for the disk, so that what was written does not slow the next measurement.
    pub fn sync(&self) -> Result<()> {
        output(Command::new("sync").arg("--file-system").arg(&self.0)).map(drop)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

pub struct Process {
    child: Child,
    log: PathBuf,
    pub started: Instant,
}

impl Process {
    /// Runs the command in the folder, on a disk that has nothing left to write.
    pub fn spawn(command: &mut Command, folder: &Folder) -> Result<Self> {
        folder.sync()?;
        let log = folder.0.join("log");
        let file = File::create(&log)?;
        command.current_dir(&folder.0).stdin(Stdio::null());
        command.stdout(file.try_clone()?).stderr(file);
        let started = Instant::now();
        let child = command.spawn();
        Ok(Self {
            child: child.map_err(|error| format!("cannot run {command:?}: {error}"))?,
            log,
            started,
        })
    }

    pub fn wait_until_ready(&mut self, is_ready: impl Fn() -> bool) -> Result<()> {
        wait_for("the process is ready", || match self.child.try_wait()? {
            None => Ok(is_ready().then_some(())),
            Some(status) => Err(format!("{status}: {}", fs::read_to_string(&self.log)?).into()),
        })
    }

    pub fn rss_mb(&self) -> Result<f64> {
        self.megabytes("VmRSS")
    }

    pub fn peak_rss_mb(&self) -> Result<f64> {
        self.megabytes("VmHWM")
    }

    pub fn descriptors(&self) -> Result<usize> {
        Ok(fs::read_dir(format!("/proc/{}/fd", self.child.id()))?.count())
    }

    fn megabytes(&self, name: &str) -> Result<f64> {
        Ok(proc_bytes(&format!("/proc/{}/status", self.child.id()), name)? / 1e6)
    }

    /// User and system time together.
    pub fn cpu_seconds(&self) -> Result<f64> {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.child.id()))?;
        let (_, after_name) = stat.rsplit_once(") ").ok_or("unreadable stat")?;
        let mut ticks = 0.0;
        for field in after_name.split(' ').skip(11).take(2) {
            ticks += field.parse::<f64>()?;
        }
        Ok(ticks / TICKS_PER_SECOND)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
