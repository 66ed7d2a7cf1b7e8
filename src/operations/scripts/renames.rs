//! A destination keeps its recorded answers and its numbers under a new name.

use std::collections::BTreeMap;

use pathways_model::record::Caller;
use pathways_store::records::RecordedRun;

/// Applies the renames that each run found to the runs before it, and then forgets them.
pub fn under_latest_names(mut runs: Vec<RecordedRun>) -> Vec<RecordedRun> {
    for place in 0..runs.len() {
        let found = std::mem::take(&mut runs[place].occasion.renamed);
        if !found.is_empty() {
            rename(&mut runs[..place], &found);
        }
    }
    runs
}

pub fn rename(runs: &mut [RecordedRun], new_names: &BTreeMap<String, String>) {
    for name in runs.iter_mut().flat_map(names_in) {
        if let Some(new) = new_names.get(name.as_str()) {
            name.clone_from(new);
        }
    }
}

/// The destinations that a run was for, or whose scripts it called.
pub fn names_in(run: &mut RecordedRun) -> impl Iterator<Item = &mut String> {
    let callers = (run.record.calls.iter_mut()).filter_map(|call| match &mut call.caller {
        Caller::Channel => None,
        Caller::Destination { name, .. } => Some(name),
        Caller::OnReply { destination, .. } => Some(destination),
    });
    callers.chain(run.occasion.destinations.iter_mut().flatten())
}
