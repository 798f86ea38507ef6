//! Strips the per-line prefixes of known CI systems and build harnesses, nested in any order.
//!
//! This runs on every line, so it uses slice patterns rather than regexes. Each `strip_*` function returns the text
//! after its prefix, or `None` if the prefix is absent.

use memchr::{memchr, memchr2};

pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The parts of `2025-03-04T05:06:07.123456Z 01O+text`, as the GitLab runner prints it.
pub struct GitlabHeader<'a> {
    pub stream: [u8; 3],
    pub is_continuation: bool,
    pub text: &'a [u8],
}

pub fn split_gitlab_header(line: &[u8]) -> Option<GitlabHeader<'_>> {
    split_gitlab_stream(strip_space(strip_timestamp(line)?)?)
}

/// Returns the trimmed text after all prefixes, and its indentation.
pub fn strip_prefixes(mut line: &[u8]) -> (&[u8], usize) {
    loop {
        let text = line.trim_ascii_start();
        match strip_known_prefix(text).or_else(|| strip_quote_marker(if text.starts_with(b"> ") { text } else { line }))
        {
            Some(rest) => line = rest,
            None => return (text.trim_ascii_end(), line.len() - text.len()),
        }
    }
}

/// Strips one prefix that is distinctive enough to also mark a record boundary in a log without newlines.
pub fn strip_known_prefix(text: &[u8]) -> Option<&[u8]> {
    match text.first()? {
        b'0'..=b'9' => {
            let rest = strip_timestamp(text).and_then(strip_space);
            rest.map(|rest| split_gitlab_stream(rest).map_or(rest, |header| header.text))
                .or_else(|| strip_msbuild_node(text))
        }
        b'#' => strip_buildkit_step(&text[1..]).or_else(|| text.strip_prefix(b"##[command]")),
        b'[' => strip_bracketed_label(text),
        b'=' => strip_easybuild_header(text)
            .or_else(|| strip_bracketed_label(text.strip_prefix(b"==> ").filter(|rest| rest.starts_with(b"[2"))?)),
        b'D' if text.starts_with(b"DEBUG") => strip_mock_origin(&text["DEBUG".len()..]),
        b'S' if text.starts_with(b"Step #") => strip_cloud_build_step(&text["Step #".len()..]),
        b'A' | b'D' | b'F' | b'J' | b'M' | b'N' | b'O' | b'S' => strip_syslog_header(text),
        b'I' => strip_mock_origin(text.strip_prefix(b"INFO")?),
        0xe2 => strip_space_after_bar(text, text.strip_prefix("│".as_bytes())?),
        // Concatenated logs have byte order marks in the middle.
        0xef => text.strip_prefix(BYTE_ORDER_MARK),
        _ => None,
    }
}

/// The end of the line also counts as a space.
fn strip_space(text: &[u8]) -> Option<&[u8]> {
    match text {
        [] => Some(text),
        [b' ' | b'\t', rest @ ..] => Some(rest),
        _ => None,
    }
}

fn strip_digits(text: &[u8]) -> Option<&[u8]> {
    let digit_count = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    (digit_count > 0).then(|| &text[digit_count..])
}

/// `2025-03-04T05:06:07.123Z`, where the date, the fraction and the time zone are optional.
pub fn strip_timestamp(text: &[u8]) -> Option<&[u8]> {
    let time = match text {
        [_, _, _, _, b'-' | b'/', _, _, b'-' | b'/', _, _, b'T' | b' ', time @ ..] => time,
        _ => text,
    };
    let [_, b'0'..=b'9', b':', _, _, b':', _, b'0'..=b'9', rest @ ..] = time else { return None };
    let is_suffix_byte = |byte: &&u8| matches!(byte, b'0'..=b'9' | b'.' | b',' | b'Z' | b'+' | b'-' | b':');
    Some(&rest[rest.iter().take_while(is_suffix_byte).count()..])
}

/// `01O ` or `00E+`
fn split_gitlab_stream(text: &[u8]) -> Option<GitlabHeader<'_>> {
    let (&stream @ [b'0', b'0'..=b'9', b'O' | b'E'], rest) = text.split_first_chunk()? else { return None };
    let continuation = rest.strip_prefix(b"+");
    Some(GitlabHeader {
        stream,
        is_continuation: continuation.is_some(),
        text: continuation.or_else(|| strip_space(rest))?,
    })
}

/// `7 12.34 ` after a `#`. A line without the elapsed seconds is BuildKit's own output.
fn strip_buildkit_step(text: &[u8]) -> Option<&[u8]> {
    strip_elapsed_seconds(strip_digits(text)?.strip_prefix(b" ")?)
}

/// `12.34 `
pub fn strip_elapsed_seconds(text: &[u8]) -> Option<&[u8]> {
    strip_space(strip_digits(strip_digits(text)?.strip_prefix(b".")?)?)
}

/// Google Cloud Build's `Step #1: ` or `Step #1 - "name": `, after the `#`.
fn strip_cloud_build_step(text: &[u8]) -> Option<&[u8]> {
    let rest = strip_digits(text)?;
    let rest = rest.strip_prefix(b" - \"").map_or(Some(rest), |name| Some(&name[memchr(b'"', name)? + 1..]))?;
    strip_space(rest.strip_prefix(b":")?)
}

/// `Mar 04 05:06:07 ` from `ts`, followed in syslog and `journalctl` by `host unit[812]: `.
fn strip_syslog_header(text: &[u8]) -> Option<&[u8]> {
    let [_, b'a'..=b'z', b'a'..=b'z', b' ', _, b'0'..=b'9', b' ', time @ ..] = text else { return None };
    let rest = strip_space(strip_timestamp(time)?)?;
    let strip_origin = || {
        let unit = &rest[memchr(b' ', rest).filter(|&space| space > 0)? + 1..];
        let pid = unit[memchr2(b'[', b' ', unit)?..].strip_prefix(b"[")?;
        strip_space(strip_digits(pid)?.strip_prefix(b"]:")?)
    };
    strip_origin().or(Some(rest))
}

/// `[  12s] `, `[3/40] `, `[INFO] ` or `[jail-name] `, unless rules need the label.
fn strip_bracketed_label(text: &[u8]) -> Option<&[u8]> {
    const RETAINED_LABELS: &[&[u8]] = &[
        b"-W",
        b"ERR",
        b"ELIFECYCLE",
        b"Pipeline",
        b"error",
        b"FATAL",
        b"WARN",
        b"ebuild",
        b"binary",
        b"  FAILED",
        b"FAIL",
    ];
    let end = memchr(b']', &text[..text.len().min(80)])?;
    let (label, rest) = (&text[1..end], &text[end + 1..]);
    match label {
        b"command" => Some(rest),
        // Quoted text is part of a message, as in `[id: 'plugin']`.
        _ if label.contains(&b'\'') => None,
        _ if RETAINED_LABELS.iter().any(|retained| label.starts_with(retained)) => None,
        // TeamCity prints `[05:06:07]W:`, where the letter is the severity and may be a space.
        _ if let ([_, b':', text @ ..], Some([])) = (rest, strip_timestamp(label)) => strip_space(text),
        // act prints `[workflow/job]   | ` before a step's output.
        _ if label.contains(&b'/') && rest.starts_with(b"   |") => strip_space(&rest["   |".len()..]),
        // Copr prints `[time][  INFO][PID:7] `.
        _ if rest.starts_with(b"[") && label.len() > 4 => Some(rest),
        _ => strip_space(rest),
    }
}

/// `== 2024-09-18 11:51:18,381 environment.py:93 INFO `
fn strip_easybuild_header(text: &[u8]) -> Option<&[u8]> {
    let origin = strip_space(strip_timestamp(text.strip_prefix(b"== ")?)?)?;
    let message = &origin[memchr(b' ', origin)? + 1..];
    [&b"INFO "[..], b"DEBUG ", b"WARNING "].iter().find_map(|level| message.strip_prefix(*level)).or(Some(message))
}

/// ` util.py:461:  ` or `: ` after a log level.
fn strip_mock_origin(text: &[u8]) -> Option<&[u8]> {
    if let Some(rest) = text.strip_prefix(b":") {
        return strip_space(rest);
    }
    let origin = text.strip_prefix(b" ")?;
    let colon = memchr(b':', &origin[..origin.len().min(40)]).filter(|&colon| origin[..colon].ends_with(b".py"))?;
    let rest = strip_digits(&origin[colon + 1..])?.strip_prefix(b":")?;
    Some(rest.strip_prefix(b"  ").unwrap_or(rest))
}

/// `12>`, unless it is a shell redirection.
fn strip_msbuild_node(text: &[u8]) -> Option<&[u8]> {
    strip_digits(text)?.strip_prefix(b">").filter(|rest| !rest.starts_with(b"&") && !rest.starts_with(b"/"))
}

/// Completes BitBake's `| ` and rattler-build's `│ `, unless `line` is a branch of a dependency tree.
fn strip_space_after_bar<'a>(line: &[u8], after_bar: &'a [u8]) -> Option<&'a [u8]> {
    strip_space(after_bar).filter(|_| super::parse_tree_branch(line).is_none())
}

/// An e-mail's `> `, the `name> ` of `nix build -L`, or Docker Compose's `name-1  | `.
fn strip_quote_marker(line: &[u8]) -> Option<&[u8]> {
    match line {
        [b'>', rest @ ..] => strip_space(rest),
        [b'|', rest @ ..] => strip_space_after_bar(line, rest),
        [b'a'..=b'z', ..] => {
            let (name, rest) = line.split_at(memchr2(b' ', b'>', line)?);
            let strip_container_bar =
                || rest.trim_ascii_start().strip_prefix(b"|").filter(|_| name[name.len() - 1].is_ascii_digit());
            strip_space(rest.strip_prefix(b">").or_else(strip_container_bar)?)
                .filter(|_| name.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.' | b'_')))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use bstr::ByteSlice;

    #[test]
    fn nested_prefixes_are_stripped() {
        let lines = [
            "2025-03-04T05:06:07.1234567Z ",
            "2025-03-04T05:06:07.123456Z 01O ",
            "2025-03-04T05:06:07.1234567Z #7 12.34 [  12s] ",
            "[2025-03-04T05:06:07.123Z] DEBUG util.py:461:  ",
            "== 2024-09-18 11:51:18,381 run.py:93 INFO ",
            "> hello-2.12> [3/40] ",
            "web-1  | [2025-03-04 05:06:07,123][  INFO][PID:7] │ │ ",
            "[05:06:07]W:\t [Step 1/2] ",
            "[CI/build]   | ",
            "Step #1 - \"build\": ",
            "Mar  4 05:06:07 ",
            "Dec 24 05:06:07 node4 build[812]: ",
            "[Container] 2025/03/04 05:06:07 12>",
        ]
        .map(|prefix| format!("{prefix}  GNU Make 4.3 "));
        let is_wrong = |line: &&String| strip_prefixes(line.as_bytes()) != (b"GNU Make 4.3", 2);
        assert_eq!(lines.iter().filter(is_wrong).collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn text_that_resembles_a_prefix_is_retained() {
        let lines = [
            "#7 DONE 4.2s",
            "[ERROR] no such goal",
            "[ERR_PNPM_X] failed",
            "12 packages",
            "[1,2]x",
            "DEBUG=1",
            "a->b",
            "|  \\- a:b:jar:1",
        ];
        assert_eq!(lines.map(|line| strip_prefixes(line.as_bytes()).0.as_bstr()), lines);
    }
}
