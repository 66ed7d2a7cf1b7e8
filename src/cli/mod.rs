//! The command line: its global flags, and a module for each command.

mod check;
mod develop;
mod exit;
mod import;
mod init;
mod input;
mod operator;
mod output;
mod panics;
mod record;
mod send;
mod start;
mod status;
mod tls_flags;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use anyhow::Context as _;
use clap::{CommandFactory, Parser, Subcommand};
use serde_json::json;

use exit::Exit;
use pathways_store::suspension;

/// A message-integration engine for healthcare feeds.
#[derive(Parser)]
#[command(name = "pathways", version, after_help = EXIT_CODES)]
struct Cli {
    /// The project's folder [default: the current one]
    #[arg(long, global = true, value_name = "DIR", display_order = 100)]
    project: Option<PathBuf>,

    /// Lay environments/NAME.yaml over the project's settings
    #[arg(
        long,
        global = true,
        value_name = "NAME",
        env = "PATHWAYS_ENV",
        display_order = 100
    )]
    env: Option<String>,

    /// Print one JSON document on stdout, and everything else on stderr
    #[arg(long, global = true, display_order = 101)]
    json: bool,

    #[command(subcommand)]
    command: Command,
}

const EXIT_CODES: &str = "Exit codes: 0 done; 1 refused or failed; 2 wrong usage; 3 bad configuration or keys; 4 not found.";

#[derive(Subcommand)]
enum Command {
    /// Make a new project, with a working example
    Init(init::Args),
    /// Make a project from another engine's channels
    #[command(subcommand)]
    Import(import::Command),
    /// Check the settings and compile the transforms
    Check(check::Args),
    /// Run the engine
    Start(start::Args),
    /// Show how each channel and queue is doing
    Status,
    /// Send the HL7 messages in files to an MLLP listener
    Send(send::Args),
    /// Show what a channel makes of a file; stores and sends nothing
    Try(develop::r#try::Args),
    /// Compare what the channels make of their fixtures with the expected outputs
    Test(develop::test::Args),
    #[command(flatten)]
    Operator(operator::Command),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

impl Command {
    fn run(self, context: &Context) -> anyhow::Result<Exit> {
        match self {
            Self::Init(args) => init::run(args, context),
            Self::Import(command) => import::run(command, context),
            Self::Check(args) => check::run(args, context),
            Self::Start(args) => start::run(args, context),
            Self::Status => status::run(context),
            Self::Send(args) => send::run(args, context),
            Self::Try(args) => develop::r#try::run(args, context),
            Self::Test(args) => develop::test::run(args, context),
            Self::Operator(command) => command.run(context),
            Self::Completions { shell } => print_completions(shell, context),
        }
    }
}

fn print_completions(shell: clap_complete::Shell, context: &Context) -> anyhow::Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "pathways", &mut script);
    let script = String::from_utf8(script)?;
    context.report(&json!({ "script": script }), script.trim_end());
    Ok(Exit::Done)
}

/// What every command is given. The process is already in the project's folder.
pub struct Context {
    pub json: bool,
    /// The folder that the user is in, if the project is in another.
    origin: Option<PathBuf>,
}

impl Context {
    /// Finds a file that was named on the command line, from where the user is.
    pub fn file(&self, argument: &Path) -> PathBuf {
        match &self.origin {
            Some(origin) if argument != Path::new(input::STDIN) => origin.join(argument),
            _ => argument.to_owned(),
        }
    }

    fn enter(&mut self, project: &Path) -> anyhow::Result<()> {
        self.origin = Some(env::current_dir().context("cannot read the current folder")?);
        env::set_current_dir(project).map_err(|error| {
            let project = project.display();
            Exit::Config.because(format!("cannot open the project {project}: {error}"))
        })
    }
}

pub fn main() -> ExitCode {
    match env::args_os().nth(1) {
        Some(first) if first == pathways_sandbox::READ_SCRIPT => {
            return pathways_sandbox::read_script_main();
        }
        Some(first) if first == suspension::HELPER_ARGUMENT => return suspension::helper_main(),
        _ => {}
    }
    panics::report_with(|text| output::note(format_args!("error: {text}")));
    let exit = match Cli::try_parse() {
        Ok(cli) if matches!(cli.command, Command::Start(_)) => run(cli),
        Ok(cli) => suspension::watched(|| run(cli)),
        Err(error) => explain_usage(&error),
    };
    ExitCode::from(exit as u8)
}

fn run(cli: Cli) -> Exit {
    let mut context = Context {
        json: cli.json,
        origin: None,
    };
    if let (Command::Init(_) | Command::Import(_), Some(folder)) = (&cli.command, &cli.project) {
        // If this fails, so does entering it, which says why.
        let _ = fs::create_dir_all(folder);
    }
    crate::config::choose_environment(cli.env.filter(|name| !name.is_empty()));
    let entered = cli.project.map_or(Ok(()), |folder| context.enter(&folder));
    let ran = entered.and_then(|()| cli.command.run(&context));
    let error = match ran.and_then(|exit| output::ensure_written().map(|()| exit)) {
        Ok(exit) => return exit,
        Err(error) => error,
    };
    let (exit, text) = (Exit::of(&error), format!("{error:#}"));
    output::note(format_args!("error: {text}"));
    if context.json {
        print_error_document(exit, exit::reason_of(&error), &text);
    }
    exit
}

/// Prints help, the version, or what is wrong with the arguments.
fn explain_usage(error: &clap::Error) -> Exit {
    let _ = error.print();
    if !error.use_stderr() {
        return Exit::Done;
    }
    if env::args_os().any(|argument| argument == "--json") {
        print_error_document(Exit::Usage, None, error.to_string().trim_end());
    }
    Exit::Usage
}

fn print_error_document(exit: Exit, reason: Option<&str>, text: &str) {
    let error = json!({ "code": exit, "reason": reason, "message": text });
    output::document(&json!({ "error": error }));
}
