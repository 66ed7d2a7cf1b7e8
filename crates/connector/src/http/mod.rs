//! HTTP, in and out. Webhooks are built on its `inbox` and its `client`.

pub(crate) mod client;
mod credentials;
mod destination;
pub(crate) mod inbox;
mod lookup;
mod media;
mod server;
mod source;

pub use client::is_exposed;
pub use destination::DestinationSettings;
pub use lookup::LookupSettings;
pub use server::serve;
pub use source::SourceSettings;
