//! What an export does not say about its server.

#[derive(Default)]
pub struct Options {
    pub time_zone: Option<String>,
    /// What Mirth calls the default encoding.
    pub charset: Option<String>,
}

impl Options {
    pub(crate) fn time_zone(&self) -> &str {
        self.time_zone.as_deref().unwrap_or("UTC")
    }

    pub(crate) fn charset(&self) -> &str {
        self.charset.as_deref().unwrap_or("UTF-8")
    }
}
