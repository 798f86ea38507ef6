//! The integration tests, in one binary so that the library is linked once.

mod bad_input;
mod bisect;
mod capture;
mod causes;
mod changes;
mod cli;
mod config;
mod docs;
mod forms;
mod history;
mod html;
mod inputs;
mod jobs;
mod judge;
mod layers;
mod lock_files;
mod manifest_versions;
mod markdown;
mod pin;
mod properties;
mod repro;
mod repro_diffoscope;
mod schema;
mod secrets;
mod support;
mod triage;
