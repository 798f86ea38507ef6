//! Bounds the time and memory that parsing untrusted YAML can take.

use crate::limits::{MAX_YAML_DEPTH, MAX_YAML_NODES};
use saphyr_parser::{Event, Parser};

/// Syntax errors in a document up to this size are left to `serde_yaml`, whose messages are better.
const SMALL_DOCUMENT_BYTES: usize = 16 << 10;

/// Rejects documents that would exhaust `serde_yaml`, which has no configurable limits: it is quadratic in the
/// nesting depth, keeps every node in memory, and expands aliases by copying.
pub fn check_yaml_size(text: &str) -> Result<(), String> {
    let mut depth = 0;
    for (count, event) in Parser::new_from_str(text).enumerate() {
        let event = match event {
            Ok((event, _)) => event,
            Err(_) if text.len() <= SMALL_DOCUMENT_BYTES => break,
            Err(error) => return Err(error.to_string()),
        };
        match event {
            Event::Alias(_) => return Err("YAML aliases are not supported".into()),
            Event::SequenceStart(..) | Event::MappingStart(..) => depth += 1,
            Event::SequenceEnd | Event::MappingEnd => depth -= 1,
            _ => {}
        }
        if depth > MAX_YAML_DEPTH {
            return Err(format!("the YAML nests more than {MAX_YAML_DEPTH} deep"));
        }
        if count > MAX_YAML_NODES {
            return Err(format!("the YAML has more than {MAX_YAML_NODES} nodes"));
        }
    }
    Ok(())
}
