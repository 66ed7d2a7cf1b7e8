//! Dealing with failures: replay, resend, clear, `failures`, and the fences that they respect.

mod bulk;
mod changed;
mod clear;
mod corrections;
mod failures;
mod fences;
mod host;
mod messages;
mod moves;
mod races;
mod refusals;
mod renames;
mod resubmit;
mod revisions;
mod selection;
mod stale;
mod sync;
mod targets;
mod terminal;

use std::ops::{Deref, DerefMut};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use crate::harness::*;
use crate::messages::break_audit_log;
use crate::messages::feed::*;

const FAULTY: &str = "if (message.get('MSH-10').startsWith('THROW')) {
  throw new TypeError(message.get('PID-5.1'));
}
return message;";

/// A feed in which a message's control id says how it fails, until that fault is mended.
///
/// The transform throws at `THROW…`, and `lab` answers `AE…`, `AR…`, `CE…` and `CR…` with that code.
struct Ward {
    feed: Feed,
    /// The second destination, if the ward has two. It takes everything.
    ehr: MllpReceiver,
    lab_is_fixed: Arc<AtomicBool>,
}

impl Deref for Ward {
    type Target = Feed;

    fn deref(&self) -> &Feed {
        &self.feed
    }
}

impl DerefMut for Ward {
    fn deref_mut(&mut self) -> &mut Feed {
        &mut self.feed
    }
}

impl Ward {
    /// `more` is added to the channel's file, as for [`Feed::start`].
    fn start(more: &str) -> Self {
        Self::with(MllpReceiver::accepting(), more)
    }

    fn of_two(more: &str) -> Self {
        let ehr = MllpReceiver::accepting();
        let more = format!("{}{more}", destination("ehr", &ehr));
        Self::with(ehr, &more)
    }

    fn with(ehr: MllpReceiver, more: &str) -> Self {
        let lab_is_fixed = Arc::new(AtomicBool::new(false));
        let is_fixed = lab_is_fixed.clone();
        let lab = MllpReceiver::scripted(move |message, _| {
            let control_id = field(message, "MSH-10");
            let mut codes = ["AE", "AR", "CE", "CR"].into_iter();
            let code = codes.find(|code| control_id.starts_with(code));
            let code = code.filter(|_| !is_fixed.load(Ordering::SeqCst));
            Reply::Code(code.unwrap_or("AA"))
        });
        let project = Project::new().file(TRANSFORM, script(FAULTY));
        let more = format!("{more}\ntransform: {TRANSFORM}");
        Self {
            feed: Feed::in_project(project, lab, &more),
            ehr,
            lab_is_fixed,
        }
    }

    /// Sends messages that fail, and waits until nothing is left to do.
    #[track_caller]
    fn failing(self, control_ids: &[impl AsRef<str>]) -> Self {
        self.send(control_ids.iter().map(|id| adt(id.as_ref())));
        // Health does not count what is still in the intake journal.
        eventually_eq(|| self.failed().len(), control_ids.len());
        self.wait_until_idle();
        self
    }

    /// So many messages that the transform has failed, and then that transform mended.
    #[track_caller]
    fn with_fixed_failures(count: usize) -> Self {
        let ward = Self::start("").failing(&thrown(count));
        ward.fix_transform();
        ward
    }

    fn fix_lab(&self) {
        self.lab_is_fixed.store(true, Ordering::SeqCst);
    }

    /// Only the file changes. The engine runs the old one until it restarts.
    fn fix_transform(&self) {
        self.transform("return message;");
    }

    fn transform(&self, body: &str) {
        self.project.write(TRANSFORM, script(body));
    }

    #[track_caller]
    fn wait_until_idle(&self) {
        eventually("nothing waits", || {
            let channel = self.engine.channel("adt");
            let destinations = channel["destinations"].as_array().unwrap().iter();
            let waiting = destinations.flat_map(|each| [&each["pending"], &each["retrying"]]);
            let mut counts = waiting.chain([&channel["messages"]["received"]]);
            counts.all(|count| count.as_u64().unwrap_or(0) == 0)
        });
    }

    #[track_caller]
    fn failed(&self) -> Vec<i64> {
        self.found("--status failed --limit 1000")
    }

    /// Each of a message's deliveries, as `DESTINATION STATE`.
    #[track_caller]
    fn deliveries(&self, message: i64) -> Vec<String> {
        let shown = self.project.show(message);
        let deliveries = shown["deliveries"].as_array().unwrap().iter();
        let describe = |it: &Value| format!("{} {}", it["destination"], it["state"]);
        deliveries.map(|it| describe(it).replace('"', "")).collect()
    }

    /// The outcomes of an action's audit entries, oldest first.
    #[track_caller]
    fn outcomes(&self, action: &str) -> Value {
        let entries = self.audited(&format!("{action} --limit 1000"));
        column(&entries.into_iter().rev().collect(), "outcome")
    }

    #[track_caller]
    fn failures(&self, flags: &str) -> Value {
        self.json(format!("failures list {flags}").trim_end())["failures"].clone()
    }

    fn command(&self, line: &str) -> Command {
        self.project.command(&Vec::from_iter(line.split(' ')))
    }

    /// Asserts that a command is refused for this reason, and leaves the message as it was.
    #[track_caller]
    fn refuses(&self, line: &str, message: i64, reason: &str) -> Finished {
        let before = self.project.show(message);
        let run = self.run(line).exits(1).says("refused: ").says(reason);
        assert_eq!(self.project.show(message), before);
        run.never_says("Sample")
    }
}

/// A line for the channel's list of destinations.
fn destination(name: &str, receiver: &MllpReceiver) -> String {
    let address = receiver.address();
    format!("  - {{ name: {name}, type: mllp, address: '{address}' }}\n")
}

/// The control ids of so many messages at which the transform throws.
fn thrown(count: usize) -> Vec<String> {
    (1..=count).map(|number| format!("THROW{number}")).collect()
}

/// The run's id, from the line that says how to go on.
#[track_caller]
fn run_to_resume(text: &str) -> &str {
    let (_, rest) = text.split_once("pathways replay --resume ").unwrap();
    rest.split_whitespace().next().unwrap()
}
