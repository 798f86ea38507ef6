//! Parses the options of compiler, linker and configure commands.

use std::borrow::Cow;

/// An option's name and value. The value is empty if the option has none.
pub type Flag = (String, String);

/// Whether `word` is an option whose value is the next word.
pub fn takes_next_word(word: &[u8]) -> bool {
    const LONG_OPTIONS: &[&[u8]] = &[
        b"-cp",
        b"-arch",
        b"-isystem",
        b"-iquote",
        b"-include",
        b"-isysroot",
        b"-idirafter",
        b"-target",
        b"-source",
        b"-rpath",
        b"-Xlinker",
        b"-Xclang",
        b"-framework",
        b"-classpath",
        b"--release",
        b"--param",
        b"--cfg",
        b"--target",
        b"--extern",
        b"--out-dir",
        b"--crate-name",
        b"--crate-type",
        b"--check-cfg",
        b"--cap-lints",
        b"-version-info",
    ];
    match word {
        [b'-', letter] => b"oILDUxCAWGzd".contains(letter),
        [b'/', b'D' | b'I'] => true,
        [b'-', b'M', letter] => b"FTQ".contains(letter),
        [b'-', b'a'..=b'z' | b'X' | b'-', ..] => word.len() <= 13 && LONG_OPTIONS.contains(&word),
        _ => false,
    }
}

/// Whether `option` names the inputs or outputs of a single command, and so does not describe the environment.
pub fn is_per_command_option(option: &[u8]) -> bool {
    const EXACT_OPTIONS: &[&[u8]] = &[b"-c", b"-E", b"-S", b"-", b"--", b"-M"];
    const PREFIXES: &[&[u8]] = &[
        b"-o ",
        b"-x ",
        b"-d ",
        b"-MF",
        b"-MT",
        b"-MQ",
        b"-MD",
        b"-MM",
        b"-MP",
        b"-Wp,-M",
        b"-cp ",
        b"-classpath",
        b"-frandom-seed",
        b"--extern",
        b"--out-dir",
        b"--crate-",
        b"--check-cfg",
        b"--cfg",
        b"--emit",
        b"--json",
        b"--error-format",
        b"-C metadata",
        b"-C extra-filename",
        b"-C incremental",
        b"-L dependency",
        b"-Wl,--dependency-file",
        b"-Wl,-soname",
        b"-Wl,--soname",
        b"-Wl,--out-implib",
        b"-DKBUILD_",
        b"-D__KBUILD_",
        b"--tag=",
        b"--mode=",
        b"/Fo",
        b"/Fd",
    ];
    EXACT_OPTIONS.contains(&option) || PREFIXES.iter().any(|prefix| option.starts_with(prefix))
}

/// Parses one option, which may span two words. `-Wl,` and `-Wp,` options contain several flags.
pub fn parse_option(option: &str) -> Vec<Flag> {
    let option = remove_quotes(option);
    let flag = |name: &str, value: &str| vec![(name.to_owned(), value.to_owned())];
    if let Some(forwarded) = option.strip_prefix("-Wp,") {
        return forwarded.split(',').flat_map(parse_option).collect();
    }
    if let Some(forwarded) = option.strip_prefix("-Wl,") {
        return parse_linker_flags(forwarded);
    }
    match option.split_once(' ').filter(|(name, _)| takes_next_word(name.as_bytes())) {
        // In rustc's `-D warnings`, the second word is a lint, not a macro.
        Some(("-D", lint @ "warnings")) => return flag("-D", lint),
        Some((name @ ("-D" | "/D" | "-U" | "-C"), setting)) => {
            return parse_option(&format!("{name}{}", setting.trim()));
        }
        Some((name, value)) => return flag(name, value.trim()),
        None => {}
    }
    const JOINED_OPTIONS: &[&str] = &["-isystem", "-G", "-I", "-L", "-l", "-O", "/O", "/I", "-j"];
    if let Some(name) = JOINED_OPTIONS.iter().find(|name| option.starts_with(**name)) {
        return flag(name, &option[name.len()..]);
    }
    if let Some((name @ ("/std" | "-std" | "/arch" | "/fp"), value)) = option.split_once(':') {
        return flag(name, value);
    }
    match option.split_once('=') {
        // CMake's `-DNAME:BOOL=ON`
        Some((name, value)) if name.starts_with("-D") => flag(name.split(':').next().unwrap_or(name), value),
        Some((name, value)) => flag(name, value),
        None if matches!(&*option, "-g0" | "-g1" | "-g2" | "-g3") => flag("-g", &option[2..]),
        None => flag(&option, ""),
    }
}

fn remove_quotes(option: &str) -> Cow<'_, str> {
    if option.contains(['"', '\'', '\\']) {
        option.replace("\\\"", "").replace("\\ ", " ").replace(['"', '\''], "").into()
    } else {
        option.into()
    }
}

/// Parses the text after `-Wl,`, so that `-Wl,-O1,-z,now` and `-Wl,-O1 -Wl,-z,now` yield the same flags.
fn parse_linker_flags(list: &str) -> Vec<Flag> {
    let mut flags: Vec<Flag> = Vec::new();
    for part in list.split(',') {
        match (part.split_once('='), flags.last_mut()) {
            (_, Some((_, value))) if !part.starts_with('-') && value.is_empty() => *value = part.to_owned(),
            _ if !part.starts_with('-') => {}
            (Some((name, value)), _) => flags.push((format!("-Wl,{name}"), value.to_owned())),
            _ if part.starts_with("-O") => flags.push(("-Wl,-O".into(), part[2..].to_owned())),
            _ => flags.push((format!("-Wl,{part}"), String::new())),
        }
    }
    flags
}

/// Returns a key that is equal for mutually exclusive flags, of which the last one takes effect.
pub fn get_override_key((name, value): &Flag) -> String {
    const SINGLE_VALUED: &[&str] = &[
        "-O",
        "-g",
        "-std",
        "-march",
        "-mtune",
        "-mcpu",
        "-fuse-ld",
        "-fvisibility",
        "-stdlib",
        "-flto",
        "-fcf-protection",
    ];
    match name.as_bytes() {
        [b'-', b'D' | b'U', _, ..] => format!("-D{}", &name[2..]),
        _ if name.ends_with("stack-protector") || name.starts_with("-fstack-protector-") => "-fstack-protector".into(),
        _ if SINGLE_VALUED.contains(&name.as_str()) => name.clone(),
        [b'-', b'f' | b'm' | b'W', b'n', b'o', b'-', ..] => {
            get_override_key(&(format!("{}{}", &name[..2], name[2..].trim_start_matches("no-")), value.clone()))
        }
        _ => format!("{name}={value}"),
    }
}

/// Returns the end index of the argument at `start`, including quoted spaces and a value in the next word.
pub fn find_argument_end(text: &[u8], start: usize) -> usize {
    let end = find_word_end(text, start);
    if end < text.len() && takes_next_word(&text[start..end]) {
        let next = text.len() - text[end..].trim_ascii_start().len();
        return if text.get(next) == Some(&b'-') && !text[start..].starts_with(b"-X") {
            end
        } else {
            find_word_end(text, next)
        };
    }
    end
}

fn find_word_end(text: &[u8], mut at: usize) -> usize {
    while let Some(offset) = memchr::memchr3(b' ', b'"', b'\'', &text[at..]) {
        at += offset;
        let escaped = at > 0 && text[at - 1] == b'\\';
        match text[at] {
            b' ' if !escaped => return at,
            quote if !escaped => at += memchr::memchr(quote, &text[at + 1..]).map_or(1, |close| close + 2),
            _ => at += 1,
        }
    }
    text.len()
}

/// Iterates over the arguments of `text` from index `at`, each with its end index.
pub fn split_arguments(text: &[u8], mut at: usize) -> impl Iterator<Item = (&[u8], usize)> {
    std::iter::from_fn(move || {
        let start = at + text[at..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        at = find_argument_end(text, start);
        Some((&text[start..at], at))
    })
}

pub fn is_option(argument: &[u8]) -> bool {
    matches!(argument, [b'-', _, ..] | [b'"' | b'\'', b'-', _, ..]) && !is_per_command_option(argument)
}

/// Returns the effective flags of a list of options, such as the value of `CFLAGS`.
pub fn parse_options(text: &str) -> Vec<Flag> {
    let options = split_arguments(text.as_bytes(), 0).filter(|(argument, _)| is_option(argument));
    let flags = options.flat_map(|(option, _)| parse_option(&String::from_utf8_lossy(option)));
    let in_effect: indexmap::IndexMap<String, Flag> = flags.map(|flag| (get_override_key(&flag), flag)).collect();
    in_effect.into_values().collect()
}

/// Formats a flag as it is written on a command line.
pub fn format_flag(name: &str, value: &str) -> String {
    let separator = match name {
        _ if value.is_empty() => "",
        "-O" | "-g" | "-I" | "-L" | "-l" | "-j" | "-Wl,-O" | "/O" => "",
        "-Wl,-z" | "-Wl,-rpath" => ",",
        "-D" | "-isystem" | "-include" | "-source" | "-target" | "-arch" => " ",
        _ => "=",
    };
    format!("{name}{separator}{value}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn format_parsed_flags(text: &str) -> String {
        parse_options(text).iter().map(|(name, value)| format!("{name}[{value}]")).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn later_options_override_earlier_ones() {
        assert_eq!(
            format_parsed_flags("-O2 -fPIC -fcommon -DX=1 -O0 -fno-common -UX"),
            "-O[0] -fPIC[] -fno-common[] -UX[]"
        );
        assert_eq!(format_parsed_flags("-Werror=format -Werror=vla -Wno-error=vla"), "-Werror[format] -Wno-error[vla]");
    }

    #[test]
    fn equivalent_forms_of_an_option_are_equal() {
        assert_eq!(
            format_parsed_flags("-Wl,-O1,--as-needed,-z,now"),
            format_parsed_flags("-Wl,-O1 -Wl,--as-needed -Wl,-z,now")
        );
        assert_eq!(
            format_parsed_flags(r#"-Wp,-DA=2 -I /x -D B=\"a\ b\""#),
            format_parsed_flags("-DA=2 -I/x '-DB=a b'")
        );
    }
}
