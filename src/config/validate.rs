//! A channel's `validate`, and the profile that it may name.

use std::borrow::Cow;
use std::path::PathBuf;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;

use super::Faults;
use super::yaml::SettingsFile;
use pathways_format::hl7::Profile;

#[derive(Default, Deserialize)]
#[serde(from = "String")]
pub(super) enum Validate {
    #[default]
    Off,
    Standard,
    Profile(PathBuf),
}

impl From<String> for Validate {
    fn from(text: String) -> Self {
        match super::yaml::boolean(&text) {
            Some(true) => Self::Standard,
            Some(false) => Self::Off,
            None => Self::Profile(text.into()),
        }
    }
}

impl JsonSchema for Validate {
    fn schema_name() -> Cow<'static, str> {
        "Validate".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        schemars::json_schema!({ "type": ["boolean", "string"] })
    }
}

impl Validate {
    /// The profile's file becomes part of the channel's, so a change to it reloads the channel.
    pub fn load(&self, channel: &mut SettingsFile) -> Result<Option<Profile>, Faults> {
        let path = match self {
            Self::Off => return Ok(None),
            Self::Standard => return Ok(Some(Profile::default())),
            Self::Profile(path) => path,
        };
        let (file, profile) = SettingsFile::load(path, None, &[])?;
        channel.include(&file);
        file.verdict().map(|()| Some(profile))
    }
}
