//! Infers a per-line prefix of an unknown format from the first lines of a log.

use bstr::ByteSlice;

const MIN_LINES: usize = 2;
const MAX_TOKENS: usize = 48;
/// The share of lines that must have the prefix. The rest allows for a title.
const MIN_PERCENT: usize = 80;

#[derive(Clone, Debug, PartialEq)]
enum Token {
    /// A run of letters and digits with at least one digit, such as `812` or `37ms`.
    Number,
    /// A run of letters and digits that varies, such as a month or a log level.
    Word,
    /// A run of whitespace. Its minimum length separates the prefix from the line's own indentation.
    Spaces {
        min_length: usize,
    },
    Literal(Vec<u8>),
}

/// A sequence of tokens that ends with [`Token::Spaces`].
#[derive(Debug)]
pub struct InferredPrefix {
    tokens: Vec<Token>,
}

impl Token {
    fn strip_from<'a>(&self, text: &'a [u8]) -> Option<&'a [u8]> {
        let (run, rest) = split_run(text);
        let is_match = match self {
            Token::Number => run.iter().any(u8::is_ascii_digit),
            Token::Word => run.first().is_some_and(u8::is_ascii_alphanumeric),
            // Trailing whitespace was trimmed from a line that has only the prefix.
            Token::Spaces { .. } => run.first().is_none_or(u8::is_ascii_whitespace),
            Token::Literal(literal) => run == literal,
        };
        is_match.then_some(rest)
    }
}

/// Splits off a run of alphanumeric bytes, a run of whitespace, or one other byte.
fn split_run(text: &[u8]) -> (&[u8], &[u8]) {
    let count_leading = |is_member: fn(&u8) -> bool| text.iter().take_while(|byte| is_member(byte)).count();
    let length = count_leading(u8::is_ascii_alphanumeric).max(count_leading(u8::is_ascii_whitespace));
    text.split_at(length.max(1).min(text.len()))
}

/// Returns the most specific token that at least `min_count` of `texts` start with.
fn find_common_token(texts: &[&[u8]], min_count: usize) -> Option<Token> {
    let mut runs: Vec<&[u8]> = texts.iter().map(|text| split_run(text).0).filter(|run| !run.is_empty()).collect();
    runs.sort_unstable();
    let majority = *runs.get(runs.len() / 2)?;
    let space_lengths = runs.iter().filter(|run| run[0].is_ascii_whitespace()).map(|run| run.len());
    let spaces = space_lengths.min().map(|min_length| Token::Spaces { min_length });
    // A month or weekday may change after the lines in `texts`.
    let literal =
        (!matches!(majority, [b'A'..=b'Z', b'a'..=b'z', b'a'..=b'z'])).then(|| Token::Literal(majority.into()));
    let mut candidates = [spaces, Some(Token::Number), literal, Some(Token::Word)].into_iter().flatten();
    candidates.find(|token| texts.iter().filter_map(|text| token.strip_from(text)).count() >= min_count)
}

impl InferredPrefix {
    /// Returns the prefix of the non-empty `lines` whose removal makes the most lines satisfy `matches_rule`.
    ///
    /// Lines that merely start alike, such as `Setting up ...`, match more rules with that start than without it.
    pub fn infer(lines: &[&[u8]], mut matches_rule: impl FnMut(&[u8]) -> bool) -> Option<Self> {
        let min_count = (lines.len() * MIN_PERCENT).div_ceil(100).max(MIN_LINES);
        let (mut tokens, mut texts, mut candidates) = (Vec::new(), lines.to_vec(), Vec::new());
        while tokens.len() < MAX_TOKENS
            && let Some(token) = find_common_token(&texts, min_count)
        {
            texts = texts.iter().filter_map(|text| token.strip_from(text)).collect();
            tokens.push(token);
            if is_plausible_prefix(&tokens) {
                candidates.push(InferredPrefix { tokens: tokens.clone() });
            }
        }
        if candidates.is_empty() {
            return None;
        }
        let baseline = lines.iter().filter(|line| matches_rule(line)).count();
        let scored = candidates.into_iter().map(|prefix| {
            (lines.iter().filter_map(|line| prefix.strip_from(line)).filter(|text| matches_rule(text)).count(), prefix)
        });
        // Among equal scores, `max_by_key` returns the last, which after `rev` is the shortest prefix.
        scored
            .rev()
            .max_by_key(|(score, _)| *score)
            .filter(|(score, _)| *score > baseline * 2)
            .map(|(_, prefix)| prefix)
    }

    /// Returns the text after the prefix, with its own indentation.
    pub fn strip_from<'a>(&self, line: &'a [u8]) -> Option<&'a [u8]> {
        let (Token::Spaces { min_length }, tokens) = self.tokens.split_last()? else { return None };
        let rest = tokens.iter().try_fold(line, |text, token| token.strip_from(text))?;
        let space_count = rest.len() - rest.trim_ascii_start().len();
        (space_count > 0 || rest.is_empty()).then(|| &rest[space_count.min(*min_length)..])
    }
}

/// A prefix ends with whitespace. Unless it contains a time of day, it also has no varying word, and its last word
/// ends with a digit or punctuation.
fn is_plausible_prefix(tokens: &[Token]) -> bool {
    let [.., last, Token::Spaces { .. }] = tokens else { return false };
    let is_time = |window: &[Token; 3]| matches!(window, [_, Token::Literal(colon), Token::Number] if colon == b":");
    let ends_with_word =
        matches!(last, Token::Literal(text) if text.last_byte().is_some_and(|byte| byte.is_ascii_alphabetic()));
    tokens.array_windows().filter(|window| is_time(window)).count() >= 2
        || !ends_with_word && !tokens.contains(&Token::Word)
}
