//! What a project remembers of its imports.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::report::ChannelReport;
use crate::secrets::Variable;

pub const PATH: &str = ".pathways/mirth-import.json";

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    /// By their names in Pathways.
    pub channels: BTreeMap<String, Imported>,
    pub health_port: Option<u16>,
    /// The hash of each file as it was written.
    pub files: BTreeMap<String, String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Imported {
    pub mirth: Target,
    /// The names of its destinations, by their ids in Mirth.
    pub destinations: BTreeMap<u64, String>,
    /// The port that it listens on, if it is enabled.
    pub port: Option<String>,
    pub variables: Vec<Variable>,
    pub report: ChannelReport,
}

/// What a channel that sends to another must know of it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Target {
    pub id: String,
    pub mirth_name: String,
    pub has_channel_source: bool,
    pub responds: bool,
    /// Whether it has a twin that takes messages from other channels, since its own source does not.
    pub has_twin: bool,
    /// The channels that it sends to.
    pub sends_to: BTreeSet<String>,
}
