//! A running `pathways start`. It is killed when dropped, and its log is printed if the test failed.

use std::fs;
use std::process::{Child, Command};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::Value;
use tempfile::NamedTempFile;

use super::project::HEALTH_PORT;
use super::{eventually, eventually_some, finish, http_client};

pub struct Engine {
    child: Child,
    log: NamedTempFile,
    pub health_port: u16,
}

impl Engine {
    /// Runs the command without waiting for it to be ready.
    pub fn spawn(command: &mut Command, health_port: u16) -> Self {
        let log = NamedTempFile::new().unwrap();
        command.env(HEALTH_PORT, health_port.to_string());
        command.stdout(log.as_file().try_clone().unwrap());
        command.stderr(log.as_file().try_clone().unwrap());
        Self {
            child: command.spawn().unwrap(),
            log,
            health_port,
        }
    }

    /// Waits until `/readyz` answers 200.
    #[track_caller]
    pub fn ready(mut self) -> Self {
        eventually("the engine is ready", || {
            assert!(self.is_running(), "the engine ended before it was ready");
            self.is_ready()
        });
        self
    }

    pub fn is_ready(&self) -> bool {
        matches!(self.try_get("/readyz"), Ok((200, _)))
    }

    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// Its stdout and stderr so far.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.log.path()).unwrap()).into_owned()
    }

    #[track_caller]
    pub fn wait_for_log(&self, text: &str) {
        eventually(&format!("the log says {text:?}"), || {
            self.log().contains(text)
        });
    }

    /// The status and body of a page on the health port.
    #[track_caller]
    pub fn get(&self, path: &str) -> (u16, String) {
        self.try_get(path).unwrap()
    }

    fn try_get(&self, path: &str) -> reqwest::Result<(u16, String)> {
        let url = format!("http://127.0.0.1:{}{path}", self.health_port);
        let response = http_client().get(url).send()?;
        Ok((response.status().as_u16(), response.text()?))
    }

    #[track_caller]
    pub fn health(&self) -> Value {
        serde_json::from_str(&self.get("/health").1).unwrap()
    }

    /// One channel's entry in `/health`, or null.
    #[track_caller]
    pub fn channel(&self, name: &str) -> Value {
        named(&self.health()["channels"], name)
    }

    /// One destination's entry in `/health`, or null.
    #[track_caller]
    pub fn destination(&self, channel: &str, name: &str) -> Value {
        named(&self.channel(channel)["destinations"], name)
    }

    #[track_caller]
    pub fn metrics(&self) -> String {
        self.get("/metrics").1
    }

    /// The sum of a metric's samples that have these labels, such as `channel="adt"`.
    #[track_caller]
    pub fn metric(&self, name: &str, labels: &[&str]) -> f64 {
        self.metrics()
            .lines()
            .filter(|line| line.split(['{', ' ']).next() == Some(name))
            .filter(|line| labels.iter().all(|label| line.contains(label)))
            .map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap())
            .sum()
    }

    pub fn signal(&self, signal: Signal) {
        kill(Pid::from_raw(self.pid().cast_signed()), signal).unwrap();
    }

    /// Returns once every thread has stopped, which they do some time after the signal.
    pub fn suspend(&self) {
        self.signal(Signal::SIGSTOP);
        let is_stopped = |thread: fs::DirEntry| {
            let status = fs::read_to_string(thread.path().join("status"));
            status.is_ok_and(|text| text.contains("T (stopped)"))
        };
        eventually("the engine is suspended", || {
            let threads = fs::read_dir(format!("/proc/{}/task", self.pid())).unwrap();
            threads.flatten().all(is_stopped)
        });
    }

    /// Sets the largest file that it may write: `1` makes its store fail, and `unlimited` mends it.
    #[track_caller]
    pub fn limit_file_size(&self, size: &str) {
        let arguments = [format!("--pid={}", self.pid()), format!("--fsize={size}:")];
        finish(Command::new("prlimit").args(arguments)).succeeds();
    }

    /// Sends SIGHUP.
    pub fn reload(&self) {
        self.signal(Signal::SIGHUP);
    }

    /// Sends SIGTERM and waits for a clean exit.
    #[track_caller]
    pub fn stop(&mut self) {
        self.signal(Signal::SIGTERM);
        assert_eq!(self.exit_code(), Some(0), "the engine's exit code");
    }

    /// Sends SIGKILL and waits until it is gone.
    pub fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    /// Waits until it ends. There is no code if a signal ended it.
    #[track_caller]
    pub fn exit_code(&mut self) -> Option<i32> {
        eventually_some("the engine ends", || self.child.try_wait().unwrap()).code()
    }
}

fn named(list: &Value, name: &str) -> Value {
    let mut entries = list.as_array().into_iter().flatten();
    let found = entries.find(|entry| entry["name"] == name);
    found.cloned().unwrap_or_default()
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            eprintln!("--- the engine's log ---\n{}", self.log());
        }
    }
}
