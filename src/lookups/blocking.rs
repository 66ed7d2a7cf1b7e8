//! Look-ups for commands, which are blocking code.

use std::io;
use std::sync::OnceLock;

use futures_util::future::join_all;
use tokio::runtime::{Builder, Runtime};

use super::Lookups;
use super::open::Freshness::MayBeCached;
use crate::config::Channel;
use pathways_connector::{Answered as Reply, Unanswered};

/// Keep one for a whole command, so that its connections are reused. Its cache starts empty.
#[derive(Default)]
pub struct BlockingLookups {
    lookups: Lookups,
    /// Made at the first question. Its thread notices a connection that is closed between two calls.
    runtime: OnceLock<io::Result<Runtime>>,
}

impl BlockingLookups {
    /// Asks side by side. A question is a look-up's name, and its arguments as JSON.
    pub fn ask_all(&self, channel: &Channel, questions: &[(&str, &str)]) -> Vec<Reply> {
        let runtime = match self.runtime.get_or_init(start_runtime) {
            Ok(runtime) => runtime,
            Err(error) => {
                let outage = Unanswered::outage(format!("cannot start to ask look-ups: {error}"));
                return vec![Err(outage); questions.len()];
            }
        };
        let ask = |&(name, arguments)| self.lookups.ask(channel, name, arguments, MayBeCached);
        let asked = runtime.block_on(join_all(questions.iter().map(ask)));
        asked.into_iter().map(|asked| asked.reply).collect()
    }
}

fn start_runtime() -> io::Result<Runtime> {
    let mut builder = Builder::new_multi_thread();
    builder.worker_threads(1).enable_all().build()
}

impl Drop for BlockingLookups {
    fn drop(&mut self) {
        // A name resolution that outlasted its timeout is not worth waiting for.
        if let Some(Ok(runtime)) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}
