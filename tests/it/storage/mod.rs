//! What is kept and for how long: erasure, retention, purge, keys, backups and doctor.

mod backup;
mod doctor;
mod erasure;
mod export;
mod patient;
mod patient_identity;
mod purge;
mod retention;
mod rotation;
mod site;
mod size;
