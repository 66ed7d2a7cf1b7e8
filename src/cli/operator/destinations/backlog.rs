//! `pathways destination move`

use anyhow::{Context as _, Result};

use crate::cli::operator::flags::Reason;
use crate::cli::operator::interrupt::Interrupt;
use crate::cli::operator::terminal::progress;
use crate::cli::output::counted;
use crate::cli::{Context, Exit, output};
use crate::operations::destinations::{BacklogMove, MoveReport, MoveRequest};

#[derive(clap::Args)]
pub struct Args {
    channel: String,

    /// The destination that has the backlog. It need not be in the channel's file any more
    from: String,

    /// The destination that is to send it
    to: String,

    /// Also move the deliveries that have failed, each in its place
    #[arg(long)]
    with_failed: bool,

    /// Say what would happen, and change nothing
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    reason: Reason,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let operator = args.reason.operator()?;
    let request = MoveRequest {
        channel: args.channel,
        from: args.from,
        to: args.to,
        with_failed: args.with_failed,
        dry_run: args.dry_run,
    };
    let go_on = match request.dry_run {
        true => format!("try again with: {request} --dry-run"),
        false => format!("both destinations stay paused until you go on with: {request}"),
    };
    let interrupt = Interrupt::watch()?;
    interrupt.begin_work();
    let mut backlog = BacklogMove::begin(&operator, request)?;
    move_batches(&mut backlog, &interrupt)
        .with_context(|| format!("the move broke off; {go_on}"))?;

    let report = backlog.end()?;
    context.report(&report, describe(&report));
    output::notes(&report.notes);
    if !report.complete {
        context.say(format_args!("Stopped; {go_on}"));
    }
    Ok(Exit::done_if(report.complete && report.left_out.is_empty()))
}

fn move_batches(backlog: &mut BacklogMove, interrupt: &Interrupt) -> Result<()> {
    let bar = progress("moving", backlog.report().total);
    while !backlog.report().complete && !interrupt.was_requested() {
        backlog.step()?;
        let report = backlog.report();
        bar.set_position(report.moved + report.already_there + report.stayed());
    }
    Ok(())
}

fn describe(report: &MoveReport) -> String {
    let (from, to) = (&report.request.from, &report.request.to);
    let (moves, takes, stays) = match report.request.dry_run {
        true => ("Would move", "Would take", "Would stay"),
        false => ("Moved", "Took", "Staying"),
    };
    let moved = counted(report.moved, "delivery");
    let mut lines = vec![format!("{moves} {moved} from {from} to {to}.")];
    if report.already_there > 0 {
        let others = report.already_there;
        lines.push(format!(
            "{takes} {others} more out of {from}, since {to} was already given those messages."
        ));
    }
    if !report.left_out.is_empty() {
        let messages = counted(report.stayed(), "message");
        lines.push(format!("{stays} with {from}: {messages}."));
        lines.extend(report.left_out.iter().map(|it| format!("  {it}")));
        lines.push(format!(
            "Mend the cause and move again, or fail them with: pathways destination skip {}/{from}",
            report.request.channel
        ));
    }
    lines.join("\n")
}
