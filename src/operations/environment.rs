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
    check_for_forgotten_flag(&project)?;
    let store = open_store(&project)?;
    let stored = store.read(|transaction| transaction.environment())?;
    match (project.environment_name(), stored) {
        (None, Some(stored)) => {
            config::choose_environment(Some(stored));
            open_project()
        }
        (Some(chosen), Some(stored)) if chosen != stored => {
            let advice = format!("give {chosen} a `storage` of its own, or use --env {stored}");
            bail!(belongs_to(&project, Some(stored.as_str()), &advice))
        }
        (Some(chosen), None) if store.engine_is_running() => {
            let advice = format!("leave out --env, or give {chosen} a `storage` of its own");
            bail!(belongs_to(&project, None, &advice))
        }
        _ => Ok((store, Arc::new(project))),
    }
}

/// Refuses a command without `--env` if only environments have a database. It would make an empty
/// one, and answer that there are no messages, or nothing to erase.
pub fn check_for_forgotten_flag(project: &ProjectSettings) -> Result<(), Faults> {
    let has_store = |it: &ProjectSettings| it.storage.url.is_some() || it.storage.path.exists();
    if project.environment.is_some() || has_store(project) {
        return Ok(());
    }
    let mut names = config::environment_names();
    names.retain(|name| {
        config::choose_environment(Some(name.clone()));
        config::load_project().is_ok_and(|it| has_store(&it))
    });
    config::choose_environment(None);
    if names.is_empty() {
        return Ok(());
    }
    let text = format!(
        "there is no database at {}; say which environment you mean: --env {}",
        project.storage.path.display(),
        Vec::from_iter(names).join(" or --env ")
    );
    Err(Finding::new(project.last_file(), None, text).into())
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
    // The nodes of a new installation may start together.
    let is_new = stored.is_none() && store.read(|t| t.counts())?.messages.is_empty();
    if !is_intended
        && !is_new
        && let Some(why) = why_in_use(store, node)?
    {
        let flag =
            (stored.as_ref()).map_or("without --env".into(), |it| format!("with --env {it}"));
        let advice = format!(
            "{why}, so start {flag}, or give this environment a `storage` of its own; if it is the \
             same installation under a new name, start once with --change-env"
        );
        bail!(belongs_to(project, stored.as_deref(), &advice));
    }
    if let Some(stored) = &stored {
        tracing::warn!("the database was last used in the environment {stored}, and leaves it now");
    }
    let entry = operator.entry("environment", "changed");
    store.write(|transaction| {
        transaction.set_environment(chosen)?;
        let entry = entry.detail("from", &stored).detail("to", chosen);
        transaction.audit(entry).map(drop)
    })
}

fn why_in_use(store: &Store, node: &str) -> Result<Option<&'static str>> {
    if store.is_shared() && store.live_nodes()?.iter().any(|it| it.name != node) {
        return Ok(Some("another node runs on it"));
    }
    let unsent = "it holds messages that are still to be sent";
    Ok(store.read(has_unsent)?.then_some(unsent))
}

fn has_unsent(transaction: &mut Transaction) -> Result<bool> {
    let counts = transaction.counts()?;
    let mut messages = counts.messages.values().flat_map(|states| states.keys());
    let mut deliveries = counts.deliveries.values().flat_map(|states| states.keys());
    Ok(messages.any(|state| *state == MessageState::Received)
        || deliveries.any(|state| state.is_waiting()))
}

fn belongs_to(project: &ProjectSettings, stored: Option<&str>, advice: &str) -> Faults {
    let text = match stored {
        Some(stored) => format!("the database belongs to the environment {stored}; {advice}"),
        None => format!("the database is in use without an environment; {advice}"),
    };
    Finding::new(project.last_file(), None, text).into()
}
