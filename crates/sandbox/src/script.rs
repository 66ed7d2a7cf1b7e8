//! A JavaScript or TypeScript transform: loaded once into a snapshot, then run from it.

use std::path::Path;
use std::sync::Arc;

use crate::budget::{fault_of, limited_store};
use crate::errors::Files;
use crate::guest::{Guest, Step};
use crate::host::Host;
use crate::image::Image;
use crate::{Call, Produced, Sources};
use pathways_model::{Fault, Limits};

pub struct Script {
    guest: &'static Guest,
    image: Image,
    files: Arc<Files>,
    limits: Limits,
}

impl Script {
    pub fn load(path: &Path, limits: Limits, sources: &mut Sources) -> Result<Self, String> {
        let entry = sources.read_script(path)?;
        let prepare = |steps, sources: &mut Sources| {
            Self::prepare(&entry, steps, limits, sources).map_err(|error| explain(&entry, error))
        };
        let (script, needs_message) = prepare(&[Step::Compile, Step::Evaluate], sources)?;
        if !needs_message {
            return Ok(script);
        }
        // A snapshot would repeat what the top-level code drew from the clock or the random
        // numbers. So that code is left to run anew with each message.
        Ok(prepare(&[Step::Compile], sources)?.0)
    }

    /// Snapshots the script after `steps`, and tells whether they used anything of a message.
    fn prepare(
        entry: &str,
        steps: &[Step],
        limits: Limits,
        sources: &mut Sources,
    ) -> wasmtime::Result<(Self, bool)> {
        let guest = Guest::get().map_err(wasmtime::Error::msg)?;
        let host = Host::for_loading(entry, limits, std::mem::take(sources));
        let mut store = limited_store(host);
        let image = guest.load(&mut store, steps);

        let host = store.into_data();
        *sources = host.modules.sources.expect("they were lent for loading");
        let script = Self {
            guest,
            image: image?,
            files: host.modules.files,
            limits,
        };
        Ok((script, host.used_message))
    }

    pub fn run(&self, call: Call<'_>) -> Result<Vec<Produced>, Fault> {
        let host = Host::for_message(call, self.limits, Arc::clone(&self.files))?;
        let mut store = limited_store(host);
        self.guest
            .instantiate(&mut store, &self.image)
            .and_then(|mut session| session.step(Step::Transform))
            .map_err(fault_of)?;
        Ok(store.into_data().outputs)
    }
}

/// No message is involved in loading, so what the script threw may be shown.
fn explain(entry: &str, error: wasmtime::Error) -> String {
    let Fault {
        summary, detail, ..
    } = fault_of(error);
    let hint = summary.hint.unwrap_or_default();
    if summary.code == "unloadable" {
        return hint;
    }
    let place = summary.location.as_deref().unwrap_or(entry);
    let thrown = detail.as_ref().and_then(|detail| detail.lines().next());
    match thrown {
        Some(thrown) if thrown.contains(&hint) => format!("{place}: {thrown}"),
        Some(thrown) => format!("{place}: {thrown}; {hint}"),
        None => format!("{place}: while loading, {hint}"),
    }
}
