//! Joining JSON: FHIR resources as a Bundle, and anything else as one document on each line.

use super::bundle::{Bundle, Resource};
use super::checked;
use crate::Charset;
use crate::formats::join::{Fit, Join, JoinSettings, text_of};
use pathways_model::{Fault, Payload};

pub(super) struct JsonJoin {
    settings: JoinSettings,
    /// None for NDJSON.
    bundle: Option<Bundle>,
    is_empty: bool,
}

impl JsonJoin {
    pub fn new(settings: &JoinSettings) -> Self {
        Self {
            settings: settings.clone(),
            bundle: None,
            is_empty: true,
        }
    }
}

/// A string cannot hold a line break, so each is between two tokens. Numbers keep their digits.
fn on_one_line(output: &Payload) -> Result<String, Fault> {
    let text = text_of(output)?;
    let lines = checked(&text)?.split(['\r', '\n']);
    Ok(lines.map(str::trim_ascii).collect())
}

impl Join for JsonJoin {
    fn admit(&mut self, output: &Payload) -> Result<Fit, Fault> {
        let text = on_one_line(output)?;
        let resource = Resource::read(&text).filter(|_| !self.settings.ndjson);
        if std::mem::take(&mut self.is_empty) {
            self.bundle = (resource.as_ref()).map(|first| Bundle::new(&self.settings, first));
        }
        match (&mut self.bundle, resource) {
            (Some(bundle), Some(resource)) => bundle.admit(&resource),
            (None, None) => Ok(Fit::Joined),
            _ => Ok(Fit::OtherKind),
        }
    }

    fn head(&self) -> Vec<u8> {
        let head = self.bundle.as_ref().map(Bundle::head);
        head.unwrap_or_default().into_bytes()
    }

    fn piece(&self, place: usize, output: &Payload) -> Result<Vec<u8>, Fault> {
        let text = on_one_line(output)?;
        self.settings.encode(match &self.bundle {
            Some(bundle) => bundle.piece(place, &text)?,
            None => text + "\n",
        })
    }

    fn tail(&self) -> Vec<u8> {
        let tail = self.bundle.as_ref().map(|_| Bundle::TAIL);
        tail.unwrap_or_default().into()
    }

    fn charset(&self) -> Option<Charset> {
        Some(self.settings.text_charset())
    }

    fn kind(&self) -> Option<(&'static str, &'static str)> {
        Some(match self.bundle {
            Some(_) => ("json", "application/fhir+json"),
            None => ("ndjson", "application/x-ndjson"),
        })
    }

    fn is_all_or_nothing(&self) -> bool {
        self.bundle.as_ref().is_some_and(Bundle::is_transaction)
    }

    fn part_reply(&self, reply: &Payload) -> Option<Vec<Option<Payload>>> {
        self.bundle.as_ref()?.part_reply(&text_of(reply).ok()?)
    }
}
