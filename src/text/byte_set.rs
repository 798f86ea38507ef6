//! Sets of ASCII bytes, for loops that run on every byte of a log.
//!
//! A table lookup is several times faster than the `char` predicates of `str`, which decode UTF-8.

/// A set of ASCII bytes. Because no member is part of a multibyte character, every offset that a method returns is a
/// character boundary.
pub struct ByteSet([bool; 256]);

impl ByteSet {
    pub const fn new(members: &str) -> Self {
        ByteSet([false; 256]).with(members)
    }

    /// Returns the ASCII letters and digits, and `punctuation`.
    pub const fn alphanumeric(punctuation: &str) -> Self {
        ByteSet::new("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz").with(punctuation)
    }

    const fn with(mut self, members: &str) -> Self {
        assert!(members.is_ascii());
        let mut index = 0;
        while index < members.len() {
            self.0[members.as_bytes()[index] as usize] = true;
            index += 1;
        }
        self
    }

    pub fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }

    /// Splits `text` after its leading members.
    pub fn split_start<'t>(&self, text: &'t str) -> (&'t str, &'t str) {
        text.split_at(text.bytes().take_while(|byte| self.contains(*byte)).count())
    }

    /// Splits `text` before its trailing members.
    pub fn split_end<'t>(&self, text: &'t str) -> (&'t str, &'t str) {
        text.split_at(text.len() - text.bytes().rev().take_while(|byte| self.contains(*byte)).count())
    }

    /// Iterates over the maximal runs of members in `text`, from its end.
    pub fn rsplit_runs<'t>(&self, mut text: &'t str) -> impl Iterator<Item = &'t str> {
        std::iter::from_fn(move || {
            let last_member = text.bytes().rposition(|byte| self.contains(byte))?;
            let run;
            (text, run) = self.split_end(&text[..=last_member]);
            Some(run)
        })
    }

    /// Removes the leading and trailing members from `text`.
    pub fn trim<'t>(&self, text: &'t str) -> &'t str {
        self.split_end(self.split_start(text).1).0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_split_at_the_first_and_last_non_member() {
        let set = ByteSet::alphanumeric("_");
        assert_eq!(set.split_start("a_1é b2"), ("a_1", "é b2"));
        assert_eq!(set.split_end("a_1é b2"), ("a_1é ", "b2"));
        assert_eq!((set.trim("a_1é b2"), set.trim("abc")), ("é ", ""));
        assert_eq!(set.rsplit_runs("a_1é b2.").collect::<Vec<_>>(), ["b2", "a_1"]);
    }
}
