//! Docker, BuildKit and Podman build logs.

use super::prelude::*;
use super::shell;
use crate::limits;
use crate::model::Location;

pub const FORMAT: Format = Format::new(
    "docker",
    "Docker, BuildKit and Podman: base and pulled images with their digests, `ENV` steps and the status",
    RULES,
)
.with_finish(add_unresolved_images);

const RULES: &[Rule] = &[
    Rule::at_start(
        r"(?:#(\d+) \[[^\]]*\]|Step \d+/\d+ :|STEP [\d/]+:) (\w+) +(?:--\S+ )?(\S+)",
        |context, captures| {
            let instruction =
                &captures.text()[captures.text().substr_range(captures.get(2)).map_or(0, |range| range.start)..];
            context.get_state::<BuildKitState>().current_vertex = captures[1].parse().ok();
            context.outcome.mark_ci_marker();
            context.outcome.start_phase();
            context.outcome.clear_success();
            context.outcome.begin_nested_step(instruction);
            match &captures[2] {
                "FROM" => add_image(context, &captures[3]),
                "ENV" => shell::add_assignments(
                    context,
                    "image",
                    &captures.text()[captures.range().end - captures[3].len()..],
                ),
                _ => context.secrets.record_secrets_in(captures.text()),
            }
        },
    )
    .sample(
        "#4 [1/8] FROM example.org/library/debian:12@sha256:bce46a1c",
        "package example.org/library/debian 12@sha256:bce46a1c",
    ),
    Rule::at_start(r"#\d+ \[[^\]]*internal\] load metadata for (\S+)", |context, captures| {
        let request = (context.location.clone(), captures[1].to_owned());
        let requests = &mut context.get_state::<BuildKitState>().image_requests;
        if requests.len() < limits::MAX_MESSAGES && request.1.len() <= limits::MAX_QUOTE_BYTES {
            requests.push(request);
        }
    })
    .sample(
        "#2 [internal] load metadata for example.org/java:7\n#3 [internal] load metadata for example.org/debian:12\n\
         #4 [1/8] FROM example.org/debian:12@sha256:bce46a1c",
        "package example.org/java 7; package example.org/debian 12@sha256:bce46a1c",
    ),
    // On a terminal the digest is truncated to the window's width.
    Rule::at_start(r"=> (?:CACHED )?\[[^\]]*\] FROM [^\s@]+@", |context, captures| {
        let [reference] = captures.last_words();
        add_image(context, reference.trim_end_matches('@'))
    })
    .sample(" => [1/7] FROM example.org/debian:trixie@sha256:34cd9  0.1s", "package example.org/debian trixie"),
    Rule::at_start(r"Digest: (sha256:\S+)", |context, captures| {
        context.get_state::<Digest>().0 = captures[1].to_owned()
    })
    .sample("Digest: sha256:bce4\nStatus: Downloaded newer image for debian:12", "package debian 12@sha256:bce4"),
    Rule::at_start(r"Status: (?:Downloaded newer image|Image is up to date) for ([^\s@]+)", |context, captures| {
        let digest = std::mem::take(&mut context.get_state::<Digest>().0);
        add_image(context, format!("{}@{digest}", &captures[1]).trim_end_matches('@'));
    })
    .sample("Status: Image is up to date for postgres:16", "package postgres 16"),
    Rule::at_start(r"#(\d+) (?:\[[^\]]*\] )?exporting to ", |context, captures| {
        context.get_state::<BuildKitState>().export_vertex = captures[1].parse().ok()
    })
    .sample("#12 exporting to image\n#12 DONE 4.2s", "success"),
    Rule::at_start(r"#(\d+) DONE", |context, captures| {
        if context.get_state::<BuildKitState>().export_vertex == captures[1].parse().ok() {
            context.outcome.end_nested_step();
            return context.outcome.mark_finished();
        }
        context.outcome.mark_ci_marker();
        // Stages run concurrently, and one may finish after another has failed.
        if !context.outcome.has_stopped() {
            context.outcome.end_nested_step();
            context.outcome.start_phase();
            context.outcome.clear_success();
        }
    })
    .sample("a.c:1:1: error: expected ';'\n#7 DONE 4.2s", ""),
    Rule::at_start(r"#(\d+) ERROR: (process |executor failed)?", |context, captures| {
        // Other vertexes, such as a cache import, can fail without failing the build.
        if context.get_state::<BuildKitState>().current_vertex == captures[1].parse().ok() {
            if captures[2].is_empty() {
                add_other_error::<0>(context, captures);
            }
            context.set_failed(captures);
        }
    })
    .sample(
        "#7 [2/2] RUN make\n#7 ERROR: process \"/bin/sh -c make\" did not complete successfully",
        "failure wrapper",
    ),
    // On a terminal, BuildKit prints this header, and then the step's last lines.
    Rule::at_start(r"=> ERROR \[[^\]]*\] (.+?)(?: +[\d.]+s)?$", |context, captures| {
        context.outcome.mark_ci_marker();
        context.outcome.begin_nested_step(&captures[1]);
    })
    .sample(" => ERROR [2/2] RUN make  4.2s", ""),
    Rule::at_start(r"---> |Removing intermediate container ", |context, _| context.outcome.mark_ci_marker())
        .sample(" ---> Running in 4f2a9c1b81d7", ""),
    Rule::at_start(r"Successfully (?:tagged |built [0-9a-f]{12}\b)", |context, _| {
        context.outcome.end_nested_step();
        context.outcome.mark_finished();
    })
    .sample("Successfully tagged localhost/a:latest", "success"),
    Rule::at_start(r"ERROR: failed to (?:solve|build)|The command '/bin/|Error: building at STEP", set_failed).sample(
        "ERROR: failed to solve: process \"/bin/sh -c make\" did not complete successfully: exit code: 2",
        "failure wrapper",
    ),
];

/// BuildKit numbers the vertexes of its build graph, and prints a vertex's header again when its output resumes.
#[derive(Default)]
struct BuildKitState {
    current_vertex: Option<u32>,
    /// The vertex that exports the result, and so runs last.
    export_vertex: Option<u32>,
    /// The location and reference of each base image whose metadata was requested.
    image_requests: Vec<(Location, String)>,
}

/// Adds each requested image that has no `FROM` step, because the build failed before it could resolve the digest.
fn add_unresolved_images(context: &mut RuleContext) {
    for (location, reference) in std::mem::take(&mut context.get_state::<BuildKitState>().image_requests) {
        let mut images = context.get_facts().iter().filter(|fact| fact.ecosystem == Some(Ecosystem::Image));
        if !images.any(|image| reference.strip_prefix(&image.name).is_some_and(|tag| tag.starts_with([':', '@']))) {
            (context.format, context.location) = (FORMAT.name, location);
            add_image(context, &reference);
        }
    }
}

/// The digest of the image being pulled. Its name is on a later line.
#[derive(Default)]
struct Digest(String);

/// Adds the image that `reference` names, in the form `name[:tag][@digest]`.
pub fn add_image(context: &mut RuleContext, reference: &str) {
    let name_start = reference.split('@').next().and_then(|name| name.rfind('/')).unwrap_or(0);
    match reference[name_start..].find([':', '@']) {
        // The legacy builder prints an instruction before it expands build arguments.
        _ if reference.contains('$') => {}
        Some(end) => {
            context.add_package(Ecosystem::Image, &reference[..name_start + end], &reference[name_start + end + 1..])
        }
        None => context.add_package(Ecosystem::Image, reference, "latest"),
    }
}
