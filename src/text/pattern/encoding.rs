//! The conventions of the table that the build script writes and `literals` reads. Both compile this file.

/// The length of the substring by which `text::literal_index` indexes a literal.
pub const KEY_LENGTH: usize = 3;
pub const MAX_LITERAL_LENGTH: usize = 24;

/// The bytes of an encoded precondition that are not literal.
pub const ALTERNATIVE_SEPARATOR: u8 = 0;
pub const GAP: u8 = 1;
pub const START: u8 = 2;
pub const END: u8 = 3;

/// Replaces every digit with `0`.
pub fn fold_digit(byte: u8) -> u8 {
    if byte.is_ascii_digit() { b'0' } else { byte }
}

pub fn fold_text(text: &[u8]) -> Vec<u8> {
    text.iter().copied().map(fold_digit).collect()
}
