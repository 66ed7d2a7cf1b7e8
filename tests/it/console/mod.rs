//! The console, in headless Chromium. A browser is slow to start, so each test tells a whole story.

mod access;
mod batches;
mod browser;
mod content;
mod correction;
mod driver;
mod lookups;
mod night;
mod overview;
mod patient;
mod profile;
mod rejected;
mod repair;
mod runbook;
mod scanning;
mod served;
mod signed_out;
mod site;
mod stale;
mod state;
