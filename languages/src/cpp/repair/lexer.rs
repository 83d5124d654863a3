//! Splits text into tokens as the preprocessor does, without comments.

use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    /// A number or a character.
    Literal,
    Text,
    Mark,
    /// A whole line that starts with `#`, with its continuations.
    Directive,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Token {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
    /// How many lines end between the token before it and this one.
    pub breaks: u32,
}

/// The tokens in `range`. A range that starts inside a line holds no directives.
pub(super) fn tokens(text: &str, range: Range<usize>) -> Vec<Token> {
    let bytes = &text.as_bytes()[..range.end];
    let mut tokens: Vec<Token> = Vec::new();
    let mut at = range.start;
    let mut breaks = u32::from(at == 0);
    let mut in_directive = false;
    while let Some(&byte) = bytes.get(at) {
        if byte == b'\n' {
            (at, breaks, in_directive) = (at + 1, breaks + 1, false);
            continue;
        }
        if let Some(end) = end_of_gap(bytes, at) {
            at = end;
            continue;
        }
        let (mut kind, end) = token_at(bytes, at);
        match tokens.last_mut() {
            Some(directive) if in_directive => directive.end = end,
            _ => {
                if byte == b'#' && breaks > 0 && range.start == 0 {
                    (kind, in_directive) = (Kind::Directive, true);
                }
                tokens.push(Token {
                    kind,
                    start: at,
                    end,
                    breaks: std::mem::take(&mut breaks),
                });
            }
        }
        at = end;
    }
    tokens
}

/// The start of a comment that is never closed. No token comes after `at`.
pub(super) fn open_comment(text: &str, mut at: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    loop {
        let end = end_of_gap(bytes, at)?;
        if bytes[at..].starts_with(b"/*") && !bytes[at + 2..end].ends_with(b"*/") {
            return Some(at);
        }
        at = end;
    }
}

/// The end of the space, the comment or the continuation at `at`, if there is one.
fn end_of_gap(bytes: &[u8], at: usize) -> Option<usize> {
    let rest = &bytes[at..];
    let length = match rest {
        [b'\\', b'\n', ..] => 2,
        [b'\\', b'\r', b'\n', ..] => 3,
        [b'/', b'/', ..] => find(rest, 2, b"\n").unwrap_or(rest.len()),
        [b'/', b'*', ..] => find(rest, 2, b"*/").map_or(rest.len(), |end| end + 2),
        [space, ..] if space.is_ascii_whitespace() => 1,
        _ => return None,
    };
    Some(at + length)
}

fn token_at(bytes: &[u8], at: usize) -> (Kind, usize) {
    let rest = &bytes[at..];
    let (kind, length) = match rest {
        [b'"', ..] => (Kind::Text, quoted(rest)),
        [b'\'', ..] => (Kind::Literal, quoted(rest)),
        [b'0'..=b'9', ..] => {
            let is_digit = |byte: &&u8| is_in_word(**byte) || matches!(byte, b'.' | b'\'');
            (Kind::Literal, rest.iter().take_while(is_digit).count())
        }
        [b'.', b'.', b'.', ..] => (Kind::Mark, 3),
        [b':', b':', ..] | [b'-', b'>', ..] | [b'#', b'#', ..] => (Kind::Mark, 2),
        [first, ..] if is_in_word(*first) => word(rest),
        _ => (Kind::Mark, 1),
    };
    (kind, at + length)
}

/// A word, or the literal that it is the prefix of.
fn word(rest: &[u8]) -> (Kind, usize) {
    let length = rest.iter().take_while(|byte| is_in_word(**byte)).count();
    let (word, after) = rest.split_at(length);
    match (word, after.first()) {
        (b"R" | b"LR" | b"uR" | b"UR" | b"u8R", Some(b'"')) => (Kind::Text, length + raw(after)),
        (b"L" | b"u" | b"U" | b"u8", Some(b'"')) => (Kind::Text, length + quoted(after)),
        (b"L" | b"u" | b"U" | b"u8", Some(b'\'')) => (Kind::Literal, length + quoted(after)),
        _ => (Kind::Word, length),
    }
}

/// The length of a literal. One that is not closed ends with its line.
fn quoted(rest: &[u8]) -> usize {
    let mut at = 1;
    while let Some(&byte) = rest.get(at) {
        match byte {
            b'\n' => return at,
            b'\\' => at += 1 + usize::from(rest[at..].starts_with(b"\\\r\n")),
            _ if byte == rest[0] => return at + 1,
            _ => {}
        }
        at += 1;
    }
    rest.len()
}

fn raw(rest: &[u8]) -> usize {
    const MAX_DELIMITER: usize = 16;
    let mut start = rest.iter().take(MAX_DELIMITER + 2);
    let Some(open) = start.position(|byte| *byte == b'(') else {
        return quoted(rest);
    };
    let close = [b")", &rest[1..open], b"\""].concat();
    find(rest, open, &close).map_or(rest.len(), |end| end + close.len())
}

fn find(bytes: &[u8], from: usize, wanted: &[u8]) -> Option<usize> {
    let mut windows = bytes[from..].windows(wanted.len());
    windows.position(|one| one == wanted).map(|at| from + at)
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}
