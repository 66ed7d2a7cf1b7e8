//! A project with default settings, and the engine that runs it.

use std::fs;
use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::load::Load;
use super::process::{Folder, Process, free_port, output};
use super::sink::Sink;
use super::workload;
use crate::Result;
use crate::options::Options;

/// Where a channel differs from the defaults.
#[derive(Clone, Copy, Default)]
pub struct Variant<'a> {
    /// Lines of the channel's file.
    pub channel: &'a str,
    /// Keys of its destination, parted by commas.
    pub destination: &'a str,
    /// The first statements of its transform.
    pub script: &'a str,
}

pub struct Project {
    folder: Folder,
    binary: PathBuf,
    health_port: u16,
}

/// One running channel with a receiver behind it.
pub struct Feed {
    pub engine: Process,
    pub port: u16,
    pub sink: Sink,
    pub project: Project,
}

impl Feed {
    /// Deliveries a second.
    pub fn rate(&self, load: Load) -> Result<f64> {
        Ok(load.run(self.port, &self.sink)?.per_second)
    }
}

impl Project {
    /// `settings` are more lines of `pathways.yaml`.
    pub fn new(options: &Options, settings: &str) -> Result<Self> {
        let project = Self {
            folder: Folder::new(options)?,
            binary: options.binary.clone(),
            health_port: free_port()?,
        };
        let health = format!(
            "health:\n  listen: ${{HEALTH_PORT:-{}}}",
            project.health_port
        );
        project.write("", "pathways.yaml", &format!("{health}\n{settings}\n"))?;
        Ok(project)
    }

    pub fn with_binary(mut self, binary: &Path) -> Self {
        self.binary = binary.to_owned();
        self
    }

    /// Adds a channel with a script of its own and the destination `lab`. Returns its port.
    pub fn add_channel(&self, name: &str, to: u16, variant: Variant) -> Result<u16> {
        let port = free_port()?;
        let Variant {
            channel,
            destination,
            script,
        } = variant;
        let yaml = format!(
            "source:\n  type: mllp\n  listen: ${{MLLP_PORT:-{port}}}\n\
             transform: transforms/{name}.js\n\
             destinations: [{{ name: lab, type: mllp, address: '127.0.0.1:{to}', {destination} }}]\n\
             {channel}\n"
        );
        self.write("channels", &format!("{name}.yaml"), &yaml)?;
        let script = workload::script(script);
        let script = format!("export const channel = \"{name}\";\n{script}");
        self.write("transforms", &format!("{name}.js"), &script)?;
        Ok(port)
    }

    pub fn write(&self, folder: &str, name: &str, text: &str) -> Result<()> {
        let folder = self.folder.0.join(folder);
        fs::create_dir_all(&folder)?;
        Ok(fs::write(folder.join(name), text)?)
    }

    /// Copies the database and keys of a project whose engine is not running.
    pub fn copy_store_of(&self, other: &Self) -> Result<()> {
        let mut copy = Command::new("cp");
        copy.current_dir(&other.folder.0);
        output(copy.args(["-a", "data", "secrets"]).arg(&self.folder.0)).map(drop)
    }

    /// Returns once the engine is ready.
    pub fn start(&self) -> Result<Process> {
        let mut engine = Process::spawn(Command::new(&self.binary).arg("start"), &self.folder)?;
        engine.wait_until_ready(|| self.get("/readyz").is_ok())?;
        Ok(engine)
    }

    /// Starts another engine for a project with one channel. Returns it with that channel's port.
    pub fn start_second_node(&self) -> Result<(Process, u16)> {
        let (port, health_port) = (free_port()?, free_port()?);
        let mut command = Command::new(&self.binary);
        command.args(["start", "--node", "second"]);
        command.env("MLLP_PORT", port.to_string());
        command.env("HEALTH_PORT", health_port.to_string());
        let mut engine = Process::spawn(&mut command, &self.folder)?;
        engine.wait_until_ready(|| get(health_port, "/readyz").is_ok())?;
        Ok((engine, port))
    }

    /// Adds the channel `adt`, to a receiver that takes `delay` for each message, and starts.
    pub fn feed(self, variant: Variant, delay: Duration) -> Result<Feed> {
        let sink = Sink::open(free_port()?, delay)?;
        Ok(Feed {
            port: self.add_channel("adt", sink.port, variant)?,
            engine: self.start()?,
            sink,
            project: self,
        })
    }

    /// What `pathways ARGUMENTS` prints.
    pub fn run(&self, arguments: &str) -> Result<String> {
        let mut command = Command::new(&self.binary);
        command.current_dir(&self.folder.0);
        output(command.args(arguments.split_whitespace()))
    }

    pub fn run_sql(&self, script: &str) -> Result<String> {
        self.write("", "script.sql", script)?;
        let mut command = Command::new("sqlite3");
        command.current_dir(&self.folder.0);
        output(command.args(["-bail", "data/pathways.db", ".read script.sql"]))
    }

    /// The size of the database, once its log has been folded into it.
    pub fn store_bytes(&self) -> Result<u64> {
        self.run_sql("PRAGMA wal_checkpoint(TRUNCATE);")?;
        Ok(self.folder.0.join("data/pathways.db").metadata()?.len())
    }

    /// A page of the health listener, which must answer 200.
    pub fn get(&self, path: &str) -> Result<String> {
        get(self.health_port, path)
    }
}

fn get(port: u16, path: &str) -> Result<String> {
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
    let request = format!("GET {path} HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\n\r\n");
    stream.write_all(request.as_bytes())?;
    let mut response = String::new();
    stream.read_to_string(&mut response)?;
    match response.starts_with("HTTP/1.1 200") {
        true => Ok(response),
        false => Err(format!("{path} answered {response}").into()),
    }
}
