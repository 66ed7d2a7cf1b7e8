//! The one test binary. It drives the real executable against real peers on loopback.

mod alerts;
mod api;
mod conformance;
mod connectors;
mod console;
mod database;
mod engine;
mod faults;
mod fhir;
mod formats;
mod generated;
mod harness;
mod hl7;
mod http;
mod layers;
mod lookups;
mod messages;
mod mirth;
mod nodes;
mod project;
mod recipes;
mod replay;
mod state;
mod storage;
mod stores;
mod transforms;
