//! Compares two build logs and names the change in the environment that is to blame.
//!
//! [`Reader`] turns a log into a [`Manifest`], and [`compare`] turns two of those into a [`Report`].
//! Both serialize with serde as the `envdiff` command prints them, and hold no secret that it would mask.
//!
//! ```
//! use envdiff::{Reader, Verdict, compare};
//!
//! let good = "gcc (GCC) 13.2.0\ngcc -O2 -c main.c\n\
//!             main.c:4:3: warning: implicit declaration of function 'puts' [-Wimplicit-function-declaration]\n";
//! let bad = "gcc (GCC) 14.2.0\ngcc -O2 -c main.c\n\
//!            main.c:4:3: error: implicit declaration of function 'puts' [-Wimplicit-function-declaration]\n";
//!
//! let reader = Reader::default();
//! let report = compare(&reader.read_from("good", good.as_bytes())?, &reader.read_from("bad", bad.as_bytes())?);
//!
//! assert_eq!(report.verdict, Verdict::Environment);
//! assert_eq!(report.suspects[0].change.to_string(), "gcc 13.2.0 -> 14.2.0");
//! # Ok::<(), envdiff::Error>(())
//! ```

#![warn(missing_docs)]

mod diff;
mod diffoscope;
mod ecosystem;
mod failure;
mod input;
mod installer;
mod inventory;
mod knowledge;
mod limits;
mod log;
mod model;
mod process;
mod rank;
mod text;
mod variation;

// The binary and xtask use these modules. They are not part of the stable interface.
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod scoring;
#[doc(hidden)]
pub mod workflow;

pub use model::{Change, ComponentId, VersionDelta};
pub use model::{
    Coverage, Ecosystem, ErrorCategory, Fact, Failure, Hazard, HazardKind, Kind, Link, Location, LogLine, Manifest,
    Scope, Status, Subject,
};
pub use model::{Error, Reason};
pub use model::{Pair, Side};
pub use rank::reproducibility::{Leak, Reproduction};
pub use rank::{Citation, Confidence, Evidence, Suspect, Verdict};
pub use variation::{
    Artifact, LeakSource, RebuildCheck, RecordedValue, UnexplainedFile, Variation, VariationSetting, VariationState,
};
pub use workflow::compare::{Build, Report, compare};
pub use workflow::read::Reader;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
