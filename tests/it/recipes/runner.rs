//! Takes the steps of a page as its reader would, in an empty project and with a real shell.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::{env, fs, iter};

use super::page::{Step, steps};
use super::transcript::{Printed, Shown};
use crate::harness::{
    Cluster, Engine, PostgresDatabase, Project, binary, eventually_eq, finish, free_port,
};

/// The ports that a page may use. Each is swapped for a free one wherever the page names it.
const PORTS: [Range<u16>; 2] = [2575..2585, 8080..8090];
const HEALTH_PORT: u16 = 8080;

/// A page that names this variable gets an empty PostgreSQL database in it.
const DATABASE_URL: &str = "DATABASE_URL";

/// These commands change nothing, so they are repeated until the engine has caught up with the
/// page. Any other command runs once.
const READING_COMMANDS: [&str; 10] = [
    "cat ",
    "ls ",
    "grep ",
    "pathways status",
    "pathways revisions",
    "pathways state get",
    "pathways messages",
    "pathways deliveries",
    "pathways failures list",
    "psql \"$DATABASE_URL\" -c 'SELECT ",
];

struct Reader {
    engine: Option<Engine>,
    in_background: Vec<Background>,
    project: Project,
    database: Option<PostgresDatabase>,
}

/// A command that runs until the end of the page.
struct Background(Child);

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn run(page: &Path) {
    let markdown = fs::read_to_string(page).unwrap();
    let needs_database = markdown.contains(DATABASE_URL);
    let mut reader = Reader {
        engine: None,
        in_background: Vec::new(),
        project: Project::on_sqlite(),
        database: needs_database.then(|| Cluster::shared().database()),
    };
    let markdown = with_free_ports(&markdown, reader.project.health_port);
    for step in steps(&markdown).unwrap() {
        match step {
            Step::Save { path, content } => reader.project.write(&path, content),
            Step::Run { command, output } => {
                println!("{}: $ {command}", page.display());
                reader.run(&command, &output);
            }
        }
    }
}

impl Reader {
    fn run(&mut self, command: &str, output: &str) {
        let code = command.split_once("# exits with ");
        let code = code.map_or(0, |(_, code)| code.parse().unwrap());
        let shown = Shown(output, code);
        let reads = |start: &&str| command.starts_with(*start);
        if command == "pathways start" {
            self.start(shown);
        } else if let Some(command) = command.strip_suffix(" &") {
            let mut shell = self.shell(&format!("exec {command}"));
            let child = shell.stdout(Stdio::null()).spawn().unwrap();
            self.in_background.push(Background(child));
        } else if READING_COMMANDS.iter().any(reads) {
            eventually_eq(|| self.printed_by(command), shown);
        } else {
            assert_eq!(self.printed_by(command), shown);
        }
    }

    /// The engine runs on until the end of the page, as if in another terminal.
    fn start(&mut self, shown: Shown) {
        assert!(self.engine.is_none(), "the page starts a second engine");
        let mut command = self.shell("exec pathways start");
        let engine = Engine::spawn(&mut command, self.project.health_port).ready();
        eventually_eq(|| Printed(engine.log(), 0), shown);
        self.engine = Some(engine);
    }

    fn printed_by(&self, command: &str) -> Printed {
        let finished = finish(&mut self.shell(command));
        Printed(finished.stdout, finished.code)
    }

    /// A shell with the environment that the project gives `pathways`, and that on its path.
    fn shell(&self, command: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.arg("-c").arg(format!("exec 2>&1\n{command}"));
        shell.current_dir(self.project.root()).stdin(Stdio::null());
        for (name, value) in self.project.command(&[]).get_envs() {
            match value {
                Some(value) => shell.env(name, value),
                None => shell.env_remove(name),
            };
        }
        let path = env::var_os("PATH").unwrap();
        let folders = iter::once(binary().with_file_name("")).chain(env::split_paths(&path));
        shell.env("PATH", env::join_paths(folders).unwrap());
        if let Some(database) = &self.database {
            shell.env(DATABASE_URL, database.url());
        }
        shell
    }
}

fn with_free_ports(markdown: &str, health_port: u16) -> String {
    let mut swaps = HashMap::from([(HEALTH_PORT, health_port)]);
    let mut page = String::new();
    for piece in markdown.split_inclusive(|c: char| !c.is_alphanumeric()) {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        match word.parse::<u16>() {
            Ok(port) if PORTS.iter().any(|ports| ports.contains(&port)) => {
                page.push_str(&swaps.entry(port).or_insert_with(free_port).to_string());
                page.push_str(&piece[word.len()..]);
            }
            _ => page.push_str(piece),
        }
    }
    page
}
