//! `pathways start`: runs the engine until it is told to stop.

use std::io::{self, IsTerminal};
use std::sync::Arc;

use anyhow::Result;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::{Context, Exit, panics};
use crate::config::{self, LogFormat, LogSettings};
use crate::engine::{ChannelStart, Engine};
use crate::web;
use pathways_connector::network::descriptors;
use pathways_model::Listen;

#[derive(clap::Args)]
pub struct Args {
    /// This engine's name among the nodes of one database [default: the host's name]
    #[arg(long, value_name = "NAME", env = "PATHWAYS_NODE", value_parser = node_name)]
    node: Option<String>,

    /// Reload only on SIGHUP, not when a file is saved
    #[arg(long)]
    no_watch: bool,

    /// Take over a database that has a backlog from another environment, as after renaming one
    #[arg(long)]
    change_env: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let project = config::load_project()?;
    if let Some(faults) = project.left_out.get("health") {
        // Its default port may be another program's, or a channel's.
        return Err(faults.clone().into());
    }
    let logs_json = context.json || project.log.format == LogFormat::Json;
    start_log(&project.log, logs_json);
    descriptors::budget();

    let runtime = tokio::runtime::Runtime::new()?;
    let (reload, stop) = runtime.block_on(async { follow_signals() })?;
    let node = args.node.map_or_else(host_name, Ok)?;
    let environment = project
        .environment_name()
        .map(|name| ("environment".to_owned(), name.to_owned()));
    let (engine, guard) = Engine::open(project, node, args.change_env)?;
    let result = runtime.block_on(async {
        let listeners = CancellationToken::new();
        let _cancel_on_return = listeners.clone().drop_guard();
        let is_logged = logs_json || !io::stdout().is_terminal();
        let web_listeners = web::start(&engine.state(), is_logged, &listeners);
        let started = |channels: Vec<ChannelStart>| {
            let sample = channels.iter().find_map(|channel| channel.mllp_address);
            let channels = channels.into_iter().map(|it| (it.name, it.description));
            let lines =
                Vec::from_iter(environment.into_iter().chain(channels).chain(web_listeners));
            match logs_json {
                true => log_start(&lines),
                false => welcome(context, args.no_watch, &lines, sample),
            }
        };
        engine.run(!args.no_watch, reload, stop, started).await
    });
    // A transform may still be running into its time limit. Nothing of it would be stored.
    runtime.shutdown_timeout(std::time::Duration::from_millis(500));
    guard.end();
    result.map(|()| Exit::Done)
}

fn node_name(text: &str) -> Result<String, &'static str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    let fits = (1..=100).contains(&text.len()) && text.chars().all(is_plain);
    (fits.then(|| text.to_owned())).ok_or("use up to 100 letters, digits, `-`, `_` and `.`")
}

fn host_name() -> Result<String> {
    Ok(nix::unistd::gethostname()?.to_string_lossy().into_owned())
}

/// Only our own events are logged: a library's may quote what it sends.
fn start_log(settings: &LogSettings, as_json: bool) {
    let ours = Targets::new().with_target("pathways", LevelFilter::from(settings.level));
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(io::stderr)
        .log_internal_errors(false)
        .with_target(false);
    let lines = match as_json {
        true => lines.json().flatten_event(true).boxed(),
        false => lines.with_ansi(io::stderr().is_terminal()).boxed(),
    };
    tracing_subscriber::registry().with(lines).with(ours).init();
    panics::report_with(|text| tracing::error!("{text}"));
}

/// SIGHUP reloads; SIGTERM and SIGINT stop, and a second one ends the process at once.
fn follow_signals() -> Result<(Arc<Notify>, CancellationToken)> {
    let mut hang_up = signal(SignalKind::hangup())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    // Caught, so that passing a file-size limit is a failed write like that on a full disk.
    drop(signal(SignalKind::from_raw(nix::libc::SIGXFSZ))?);
    let (reload, stop) = (Arc::new(Notify::new()), CancellationToken::new());
    let handles = (reload.clone(), stop.clone());
    tokio::spawn(async move {
        loop {
            tokio::select! {
                _ = hang_up.recv() => {
                    reload.notify_one();
                    continue;
                }
                _ = terminate.recv() => {}
                _ = interrupt.recv() => {}
            }
            if stop.is_cancelled() {
                std::process::exit(Exit::Failed as i32);
            }
            stop.cancel();
        }
    });
    Ok(handles)
}

fn log_start(lines: &[(String, String)]) {
    for (subject, line) in lines {
        tracing::info!(subject, "{line}");
    }
    tracing::info!("ready");
}

/// Says what listens where, and what to try next.
fn welcome(context: &Context, no_watch: bool, lines: &[(String, String)], sample: Option<Listen>) {
    let width = lines.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let version = env!("CARGO_PKG_VERSION");
    context.say(format_args!("Pathways {version} is running.\n"));
    for (name, line) in lines {
        context.say(format_args!("  {name:width$}  {line}"));
    }
    let program = std::env::args().next().unwrap_or_default();
    context.say("\nIn another terminal, try:");
    context.say(format_args!("  {program} status\n  {program} messages"));
    if let Some(address) = sample {
        context.say(format_args!("  {program} send FILE --to {address}"));
    }
    context.say(match no_watch {
        true => "SIGHUP reloads the channels. Ctrl-C stops.",
        false => "Saving a channel or a transform reloads it. Ctrl-C stops.",
    });
}
