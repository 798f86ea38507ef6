//! Every bound on what is read or kept. docs/limits.md states them for users.

use std::time::Duration;

const MB: usize = 1 << 20;

/// One line or record. A longer one is read in chunks.
pub const MAX_RECORD_BYTES: usize = 4 * MB;
/// The name and value of one fact. A larger fact is omitted.
pub const MAX_VALUE_BYTES: usize = 64 << 10;
/// All names and values of one log together.
pub const MAX_FACT_BYTES: usize = 16 * MB;
pub const MAX_PACKAGES: usize = 100_000;
/// Facts of each other kind, and dependency edges.
pub const MAX_FACTS_PER_KIND: usize = 20_000;
/// All secrets of one log together, in every encoding that is searched for.
pub const MAX_SECRET_BYTES: usize = 4 * MB;
/// Complete lists (`Coverage`) of one log.
pub const MAX_LISTS: usize = 1_000;
/// Distinct line templates of one log.
pub const MAX_TEMPLATES: usize = 50_000;
/// Facts of one log that are extracted without a rule.
pub const MAX_GENERIC_FACTS: usize = 20_000;
/// The leading part of a line that is searched for such facts.
pub const MAX_GENERIC_LINE_BYTES: usize = 4 << 10;
/// Values of one generic fact on lines with one template. A fact that reaches this limit is not compared.
pub const MAX_GENERIC_VALUES: usize = 6;
/// Lines without a fact after which an unclosed section is closed.
pub const MAX_IDLE_BLOCK_LINES: u64 = 10_000;
/// Distinct errors and distinct warnings.
pub const MAX_MESSAGES: usize = 100;
/// The end of a failing step that is searched for errors that no rule recognizes.
pub const MAX_RECENT_OUTPUT_BYTES: usize = MB;
/// Lines that are quoted before an error, if its traceback is that long.
pub const MAX_CONTEXT_LINES: usize = 100;
/// CI steps whose names are kept while a log is read.
pub const MAX_TRACKED_STEPS: usize = 1_000;
/// CI steps whose last lines are saved in a manifest, in addition to the failing step.
pub const MAX_SAVED_STEPS: usize = 20;
/// One quoted line. A longer one is truncated.
pub const MAX_QUOTE_BYTES: usize = 600;
/// Link commands whose order of inputs is kept.
pub const MAX_LINKS: usize = 100;
/// Releases between a culprit's good and bad versions that `bisect` lists with uv or Cargo.
pub const MAX_LISTED_VERSIONS: usize = 500;
/// Commands that write output files. Half are reserved for archivers, which run last.
pub const MAX_OUTPUT_COMMANDS: usize = 100;
/// The largest artifact, decompressed, in which `envdiff vary` separates file times from content.
pub const MAX_ARTIFACT_BYTES: usize = 256 * MB;
/// Nested containers in a diffoscope report.
pub const MAX_DIFFOSCOPE_DEPTH: usize = 64;
/// One build's side of a hunk in a diffoscope report. Further lines are only counted.
pub const MAX_DIFFOSCOPE_HUNK_BYTES: usize = 2 * MB;
pub const MAX_MANIFEST_BYTES: u64 = 64 * MB as u64;
/// Parser events in one YAML document. This exceeds the count of the largest possible manifest.
pub const MAX_YAML_NODES: usize = 5_000_000;
/// Nested lists and maps in a manifest or configuration file.
pub const MAX_YAML_DEPTH: usize = 64;
/// The ratio of decompressed to compressed size, checked above `COMPRESSION_RATIO_THRESHOLD_BYTES`.
pub const MAX_COMPRESSION_RATIO: u64 = 500;
pub const COMPRESSION_RATIO_THRESHOLD_BYTES: u64 = 256 * MB as u64;
/// Files in one directory or archive.
pub const MAX_MEMBERS: usize = 10_000;
/// A tar archive, or a piped or downloaded zip archive, that is copied to a temporary file.
pub const MAX_SPOOLED_BYTES: u64 = 4_096 * MB as u64;
/// One lock file or SBOM.
pub const MAX_LOCK_FILE_BYTES: u64 = 64 * MB as u64;
/// Lines and commas in one lock file or SBOM. A parser's memory grows with this count, by up to 250 bytes each.
pub const MAX_LOCK_FILE_SEPARATORS: usize = 3_000_000;
/// A lock file in TOML, whose parser holds all tokens in memory.
pub const MAX_TOML_BYTES: usize = 16 * MB;
/// Lock files that are read from one revision of a repository.
pub const MAX_LOCK_FILES: usize = 50;
/// Dependency edges of one lock file or SBOM.
pub const MAX_LOCK_FILE_EDGES: usize = 1_000_000;
/// Ancestor directories that are searched for a dependency in a node_modules tree.
pub const MAX_NODE_MODULES_DEPTH: usize = 64;
/// Changed paths that are read for one pair of revisions.
pub const MAX_CHANGED_PATHS: usize = 100_000;
/// Pages of 100 items that are read from one list of a CI service's API.
pub const MAX_API_PAGES: usize = 10;
/// One JSON response of a CI service's API.
pub const MAX_API_RESPONSE_BYTES: u64 = 64 * MB as u64;
/// Earlier runs of one branch whose jobs are searched for a baseline.
pub const MAX_BASELINE_RUNS: usize = 10;
/// Failed jobs of one run that are analyzed.
pub const MAX_FAILED_JOBS: usize = 20;
pub const MAX_DOWNLOAD_BYTES: u64 = 2_048 * MB as u64;
pub const MAX_REDIRECTS: u32 = 10;
/// Applies to the connection and to the first byte of the response.
pub const RESPONSE_TIMEOUT: Duration = Duration::from_secs(30);
pub const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(600);
/// Values of one name that are paired with each other. Pairing is quadratic.
pub const MAX_PAIRED_VALUES: usize = 300;
/// CI jobs in one input that are read separately. This is the size limit of a GitHub Actions matrix.
pub const MAX_JOBS: usize = 256;
/// Facts of all such jobs together.
pub const MAX_JOB_FACTS: usize = 100_000;
