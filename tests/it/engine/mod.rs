//! The running engine: queues, lanes, hops, reloading, stopping, keys and health.

mod answers;
mod batches;
mod broken;
mod health;
mod hops;
mod lanes;
mod late_answers;
mod panics;
mod queues;
mod reload;
mod restarts;
mod secrecy;
mod sequence;
mod stress;

use std::ops::Deref;

use crate::harness::*;

/// A project whose channel `adt` takes MLLP and forwards it to the destination `lab`.
struct Feed {
    project: Project,
    port: u16,
}

impl Feed {
    /// `more` is added to the channel's file, after the keys of `lab`.
    fn to(lab: u16, more: &str) -> Self {
        Self::within(Project::new(), lab, more)
    }

    fn within(project: Project, lab: u16, more: &str) -> Self {
        let feed = Self {
            project,
            port: free_port(),
        };
        feed.point_to(lab, more);
        feed
    }

    fn point_to(&self, lab: u16, more: &str) {
        self.write_channel("adt", &(forwarding(self.port, lab) + more));
    }

    /// Sends a message with each control id, and expects AA.
    #[track_caller]
    fn send(&self, control_ids: &[&str]) {
        let mut sender = MllpClient::connect(self.port);
        for id in control_ids {
            assert_eq!(sender.send(adt(id)).code, "AA");
        }
    }
}

impl Deref for Feed {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.project
    }
}

/// Starts an engine that may not become ready.
fn start_unready(project: &Project) -> Engine {
    let engine = Engine::spawn(&mut project.command(&["start"]), project.health_port);
    engine.wait_for_log("Ctrl-C stops");
    engine
}

/// Holds a receiver's threads until the test opens it.
#[derive(Default)]
struct Gate(std::sync::Arc<std::sync::OnceLock<()>>);

impl Gate {
    fn open(&self) {
        let _ = self.0.set(());
    }

    fn receiver(&self, reply: impl Fn(&str) -> Reply + Send + Sync + 'static) -> MllpReceiver {
        let gate = self.0.clone();
        MllpReceiver::scripted(move |message, _| {
            gate.wait();
            reply(message)
        })
    }
}
