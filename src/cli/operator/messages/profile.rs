//! `pathways profile`: a profile for `validate`, made from a channel's stored messages.

use std::fs::File;
use std::io::Write;
use std::num::NonZeroU64;
use std::path::PathBuf;

use anyhow::{Context as _, Result};

use crate::cli::operator::flags::Reason;
use crate::cli::operator::selection::SelectionFlags;
use crate::cli::operator::terminal::tracker;
use crate::cli::output::{counted, note};
use crate::cli::{Context, Exit};
use crate::operations::messages::profile::{DEFAULT_SAMPLE, write_profile};
use crate::operations::selection::Selection;

#[derive(clap::Args)]
pub struct Args {
    /// The channel whose messages to read
    #[arg(value_name = "CHANNEL", conflicts_with = "channel")]
    name: String,

    /// Write it to this new file [default: print it]
    #[arg(long, value_name = "FILE")]
    to: Option<PathBuf>,

    /// Read the newest so many [default: 10000]
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroU64>,

    #[command(flatten)]
    reason: Reason,

    #[command(flatten)]
    selection: SelectionFlags,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let selection = Selection {
        channel: Some(args.name),
        ..args.selection.into()
    };
    let limit = args.limit.map_or(DEFAULT_SAMPLE, u64::from);
    let written = write_profile(
        &args.reason.operator()?,
        &selection,
        limit,
        tracker("reading"),
    )?;
    written.not_searched.iter().for_each(note);
    if written.unreadable > 0 {
        let count = counted(written.unreadable, "message");
        note(format_args!(
            "note: left out, as dropped or unreadable: {count}"
        ));
    }
    let Some(name) = args.to else {
        context.report(&written, written.profile.trim_end());
        return Ok(Exit::Done);
    };
    let (path, name) = (context.file(&name), name.display());
    std::fs::create_dir_all(path.parent().unwrap_or(&path))
        .and_then(|()| File::create_new(&path)?.write_all(written.profile.as_bytes()))
        .with_context(|| format!("cannot write the new file {name}"))?;
    let count = counted(written.messages, "message");
    context.report(
        &written,
        format!("Wrote {name} from {count}. Review it, and name it in the channel's `validate`."),
    );
    Ok(Exit::Done)
}
