//! Keeps a store and its environment together, so that test messages never reach production's
//! receivers, and no command applies one environment's settings to the other's messages.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::operator::{Operator, open_store};
use crate::config::{self, Faults, Finding, ProjectSettings};
use pathways_model::MessageState;
use pathways_store::{Store, Transaction};

/// Opens the project for a command. If no environment was chosen, it takes that of the store.
pub fn open_project() -> Result<(Store, Arc<ProjectSettings>)> {
    let project = config::load_project()?;
    let store = open_store(&project)?;
    let stored = store.read(|transaction| transaction.environment())?;
    match (project.environment_name(), stored) {
        (None, Some(stored)) => {
            config::choose_environment(Some(stored));
            open_project()
        }
        (Some(chosen), Some(stored)) if chosen != stored => {
            let advice = format!("give {chosen} a `storage` of its own, or use --env {stored}");
            bail!(belongs_to(&project, &stored, &advice))
        }
        _ => Ok((store, Arc::new(project))),
    }
}

/// For an engine that starts. A store goes from one environment to another only while nothing in it
/// is still to be sent, unless the change `is_intended`.
pub fn adopt_store(operator: &Operator, node: &str, is_intended: bool) -> Result<()> {
    let (store, project) = (&operator.store, &operator.project);
    let chosen = project.environment_name();
    let stored = store.read(|transaction| transaction.environment())?;
    if stored.as_deref() == chosen {
        return Ok(());
    }
    if let Some(stored) = stored.as_ref().filter(|_| !is_intended) {
        let has_other_nodes =
            store.is_shared() && store.live_nodes()?.iter().any(|it| it.name != node);
        if has_other_nodes || store.read(has_unsent)? {
            let why = match has_other_nodes {
                true => "another node runs on it",
                false => "it holds messages that are still to be sent",
            };
            let advice = format!(
                "{why}, so start with --env {stored}, or give this environment a `storage` of its \
                 own; if {stored} was only renamed, start once with --change-env"
            );
            bail!(belongs_to(project, stored, &advice));
        }
        tracing::warn!("the database was last used in the environment {stored}, and leaves it now");
    }
    let entry = operator.entry("environment", "changed");
    store.write(|transaction| {
        transaction.set_environment(chosen)?;
        let entry = entry.detail("from", &stored).detail("to", chosen);
        transaction.audit(entry).map(drop)
    })
}

fn has_unsent(transaction: &mut Transaction) -> Result<bool> {
    let counts = transaction.counts()?;
    let mut messages = counts.messages.values().flat_map(|states| states.keys());
    let mut deliveries = counts.deliveries.values().flat_map(|states| states.keys());
    Ok(messages.any(|state| *state == MessageState::Received)
        || deliveries.any(|state| state.is_waiting()))
}

fn belongs_to(project: &ProjectSettings, stored: &str, advice: &str) -> Faults {
    let text = format!("the database belongs to the environment {stored}; {advice}");
    Finding::new(project.last_file(), None, text).into()
}
