//! A project's YAML to checked settings. Relative paths start at the current folder.

mod alert_names;
mod alerts;
mod batch;
mod channel;
mod checks;
mod destination;
mod duplicates;
mod environment;
mod faults;
mod links;
mod load;
mod lookup;
mod lookup_checks;
mod project;
mod project_file;
mod schema;
mod sequence;
mod validate;
mod yaml;

pub use alerts::{AlertRule, AlertSettings, Recipient};
pub use batch::BatchSettings;
pub use channel::{Channel, Responder};
pub use destination::{Destination, Grant};
pub use duplicates::{DuplicateKey, Duplicates};
pub use environment::{ENVIRONMENTS_FOLDER, Environment, choose_environment, environment_names};
pub use faults::{Faults, Finding, suggestion};
pub use links::PortOwners;
pub use load::{
    CHANNELS_FOLDER, Channels, load_channels, load_channels_keeping, load_channels_offline,
};
pub use lookup::Lookup;
pub use project::*;
pub use project_file::{load_project, load_whole_project, project_despite_faults};
pub use schema::{channel_schema, project_schema};

/// What a transform finds in `context.vars`.
pub type Vars = std::collections::BTreeMap<String, serde_json::Value>;

/// The outer values, overridden by the inner ones.
fn merged(outer: &Vars, inner: Vars) -> Vars {
    outer.clone().into_iter().chain(inner).collect()
}
