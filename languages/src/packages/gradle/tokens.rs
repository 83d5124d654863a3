//! The words of a Gradle script, in Groovy or in Kotlin. The two spell a build alike.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Token<'t> {
    /// A name, or several with dots between them.
    Word(&'t str),
    /// Without its quotes.
    Text(&'t str),
    Mark(char),
}

/// Each with its line. Comments are left out.
pub(super) fn tokens(text: &str) -> (Vec<Token<'_>>, Vec<u32>) {
    let is_in_word = |letter: char| letter.is_alphanumeric() || "_.".contains(letter);
    let (mut tokens, mut lines) = (Vec::new(), Vec::new());
    let (mut rest, mut line) = (text, 1);
    while let Some(first) = rest.chars().next() {
        let until = |start: usize, end: &str| {
            let found = rest[start..].find(end);
            found.map_or(rest.len(), |at| start + at + end.len())
        };
        let (length, token) = match first {
            '/' if rest.starts_with("//") => (until(2, "\n"), None),
            '/' if rest.starts_with("/*") => (until(2, "*/"), None),
            '"' | '\'' => {
                let length = match ["\"\"\"", "'''"].iter().find(|it| rest.starts_with(*it)) {
                    Some(quotes) => until(3, quotes),
                    None => string_length(rest, first),
                };
                (
                    length,
                    Some(Token::Text(rest[..length].trim_matches(first))),
                )
            }
            _ if is_in_word(first) => {
                let length = rest.find(|it| !is_in_word(it)).unwrap_or(rest.len());
                (length, Some(Token::Word(&rest[..length])))
            }
            _ if first.is_whitespace() => (first.len_utf8(), None),
            _ => (first.len_utf8(), Some(Token::Mark(first))),
        };
        tokens.extend(token);
        lines.extend(token.map(|_| line));
        line += rest[..length].matches('\n').count() as u32;
        rest = &rest[length..];
    }
    (tokens, lines)
}

/// With its quotes. It ends with its line at the latest, and `${…}` in it may hold quotes.
fn string_length(text: &str, quote: char) -> usize {
    let mut letters = text.char_indices().skip(1);
    let mut is_in_code = false;
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\n' => return at,
            '\\' => drop(letters.next()),
            '$' if quote == '"' && text[at..].starts_with("${") => is_in_code = true,
            '}' => is_in_code = false,
            _ if letter == quote && !is_in_code => return at + 1,
            _ => {}
        }
    }
    text.len()
}
