//! How long each kind of token is. Every function takes the text from the token's start.

/// How far ahead the end of type arguments, or of a name in brackets, is sought.
const MAX_LOOKAHEAD: usize = 2_000;
const MAX_ANGLES: usize = 32;

pub(super) fn is_name_part(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '\'' | '\u{300}'..='\u{36f}')
}

fn run(text: &str, test: impl Fn(char) -> bool) -> usize {
    text.len() - text.trim_start_matches(test).len()
}

pub(super) fn line(text: &str) -> usize {
    text.find(['\r', '\n']).unwrap_or(text.len())
}

pub(super) fn name(text: &str) -> Option<usize> {
    if let Some(quoted) = text.strip_prefix("``") {
        let end = quoted.find("``").filter(|end| *end > 0)?;
        return (!quoted[..end].contains('\n')).then_some(end + 4);
    }
    let is_start = |first: char| first.is_alphabetic() || first == '_';
    text.starts_with(is_start).then(|| run(text, is_name_part))
}

pub(super) fn operator(text: &str) -> usize {
    run(text, |letter| "!$%&*+-./<=>?@^|~".contains(letter))
}

/// An operator or an active pattern, in the brackets that make it a name.
pub(super) fn bracketed_name(text: &str) -> Option<usize> {
    let inner = text.strip_prefix('(')?.trim_start_matches(' ');
    let odd = [".[]<-", ".[]", ".()<-", ".()", ".. ..", "::", ":="];
    let length = match odd.iter().find(|one| inner.starts_with(**one)) {
        Some(odd) => odd.len(),
        None => active_pattern(inner).unwrap_or_else(|| operator(inner)),
    };
    let after = inner[length..].trim_start_matches(' ').strip_prefix(')')?;
    (length > 0).then_some(text.len() - after.len())
}

fn active_pattern(text: &str) -> Option<usize> {
    let mut rest = text.strip_prefix('|')?;
    let mut length = None;
    while let start = rest.trim_start()
        && let Some(case) = name(start)
    {
        rest = start[case..].trim_start().strip_prefix('|')?;
        length = Some(text.len() - rest.len());
    }
    length
}

pub(super) fn number(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    bytes.first().filter(|first| first.is_ascii_digit())?;
    let is_decimal = !text.starts_with("0x");
    let mut at = 1;
    while let Some(&byte) = bytes.get(at) {
        let goes_on = match byte {
            b'.' => bytes.get(at + 1) != Some(&b'.') && !text[..at].contains('.'),
            b'+' | b'-' => is_decimal && matches!(bytes[at - 1], b'e' | b'E'),
            _ => byte.is_ascii_alphanumeric() || byte == b'_',
        };
        if !goes_on {
            break;
        }
        at += 1;
    }
    Some(at)
}

pub(super) fn character(text: &str) -> Option<usize> {
    let inner = text.strip_prefix('\'')?;
    let length = match inner.strip_prefix('\\') {
        Some(escape) if escape.starts_with(['\'', '\\', '"']) => 2,
        Some(escape) => 1 + run(escape, |letter| letter.is_ascii_alphanumeric()),
        None => inner.chars().next()?.len_utf8(),
    };
    let after = inner[length..].strip_prefix('\'')?;
    Some(length + 2 + usize::from(after.starts_with('B')))
}

/// Comments nest, and a string inside one hides the marks in it.
pub(super) fn comment(text: &str) -> Option<usize> {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 {
        at += text[at..].find(['(', '*', '"', '@', '\''])?;
        let rest = &text[at..];
        at += if rest.starts_with("(*)") {
            3
        } else if rest.starts_with("(*") {
            depth += 1;
            2
        } else if rest.starts_with("*)") {
            depth -= 1;
            2
        } else if let Some((quotes, length)) = Quotes::opening(rest).filter(|it| it.0.dollars == 0)
        {
            length + quotes.piece(&rest[length..])?.0
        } else {
            character(rest).unwrap_or(1)
        };
    }
    Some(at)
}

pub(super) fn is_directive(text: &str) -> bool {
    const WORDS: &[&str] = &[
        "if",
        "else",
        "elif",
        "endif",
        "nowarn",
        "warnon",
        "light",
        "indent",
        "line",
        "r",
        "reference",
        "load",
        "I",
        "i",
        "time",
        "help",
        "quit",
        "q",
    ];
    text.strip_prefix('#').is_some_and(|rest| {
        let is_numbered = |first: char| first.is_ascii_digit();
        let rest = rest.trim_start_matches(' ');
        WORDS.contains(&&rest[..run(rest, is_name_part)])
            || rest.starts_with('!')
            || rest.starts_with(is_numbered)
    })
}

/// A reference to packages may be a string of several lines.
pub(super) fn directive(text: &str) -> usize {
    let argument = text
        .strip_prefix("#r")
        .map_or("", |it| it.trim_start_matches(' '));
    let string = Quotes::opening(argument)
        .and_then(|(quotes, start)| Some(start + quotes.piece(&argument[start..])?.0));
    let end = string.map_or(0, |length| text.len() - argument.len() + length);
    end + line(&text[end..])
}

/// From a conditional directive up to the next `#else` or `#endif` of its own.
pub(super) fn branch(text: &str) -> usize {
    let (mut length, mut depth) = (0, 0);
    for line in text.split_inclusive('\n') {
        match line.trim_start() {
            _ if length == 0 => {}
            code if code.starts_with("#if") => depth += 1,
            code if depth == 0 && (code.starts_with("#el") || code.starts_with("#endif")) => break,
            code if code.starts_with("#endif") => depth -= 1,
            _ => {}
        }
        length += line.len();
    }
    text[..length].trim_end().len()
}

/// The offsets of the angle brackets, if the `<` that starts `text` opens type arguments. It does
/// where it touches a name, or a type variable follows it, and only types lead to its `>`.
pub(super) fn type_arguments(text: &str, follows_name: bool) -> Vec<usize> {
    const NOT_IN_TYPES: &[&str] = &["then", "do", "else", "let", "in", "if", "fun", "to"];
    let first = text[1..].trim_start();
    let declares = first.starts_with(['\'', '^']) && character(first).is_none();
    let is_operator = text[1..].starts_with(['<', '-', '=', '|', '@', '*', '.', '/', '?', '&']);
    if !(follows_name || declares || first.starts_with("[<")) || is_operator {
        return Vec::new();
    }
    let mut angles = Vec::new();
    let mut limit = MAX_LOOKAHEAD;
    let (mut at, mut depth, mut brackets) = (0, 0, 0);
    while let rest = &text[at..]
        && let Some(letter) = rest.chars().next()
        && at < limit
    {
        at += match letter {
            _ if rest.starts_with("->") || rest.starts_with(":>") => 2,
            _ if rest.starts_with("&&") || rest.starts_with("||") || rest.starts_with("|>") => {
                break;
            }
            _ if let Some(length) = bracketed_name(rest) => length,
            _ if rest.starts_with("//") => line(rest),
            _ if rest.starts_with("[<") => {
                let near = &rest[..rest.floor_char_boundary(MAX_LOOKAHEAD)];
                near.find(">]").map_or(near.len(), |end| end + 2)
            }
            '<' if depth == MAX_ANGLES || rest[1..].starts_with(['-', '=', '|']) => break,
            '<' | '>' => {
                angles.push(at);
                depth = if letter == '<' { depth + 1 } else { depth - 1 };
                match (depth, brackets) {
                    (0, 0) if at > 1 || text[2..].starts_with(['(', '.']) => return angles,
                    (0, _) => break,
                    _ => 1,
                }
            }
            ')' | ']' | '}' if brackets == 0 => break,
            '(' | '[' | '{' | ')' | ']' | '}' => {
                brackets += if "([{".contains(letter) { 1 } else { -1 };
                1
            }
            _ if let Some((quotes, length)) = Quotes::opening(rest) => {
                // A type provider may be given a whole document.
                let Some((quoted, _)) = quotes.piece(&rest[length..]) else {
                    break;
                };
                limit += quoted;
                length + quoted
            }
            _ => match name(rest) {
                Some(length) if NOT_IN_TYPES.contains(&&rest[..length]) => break,
                Some(length) => length,
                None if letter.is_whitespace() || letter.is_ascii_digit() => letter.len_utf8(),
                None if "'^,.*#:?/-|;&=+".contains(letter) => 1,
                None => break,
            },
        };
    }
    Vec::new()
}

/// The `}` that ends a hole in a string, with the format before it.
pub(super) fn end_of_hole(text: &str) -> Option<usize> {
    let is_format = text.starts_with(':') && !text[1..].starts_with([':', '>', '?', '=']);
    match is_format {
        true => text.find(['}', '\n']).map(|end| end + 1),
        false => text.starts_with('}').then_some(1),
    }
}

/// How a string is quoted.
#[derive(Clone, Copy)]
pub(super) struct Quotes {
    is_triple: bool,
    is_verbatim: bool,
    /// How many braces open a hole. With none, there are no holes.
    dollars: usize,
}

impl Quotes {
    /// The quotes that start `text`, and their length.
    pub fn opening(text: &str) -> Option<(Quotes, usize)> {
        let prefix = &text[..run(text, |letter| letter == '$' || letter == '@')];
        let after = text[prefix.len()..].strip_prefix('"')?;
        let is_verbatim = prefix.contains('@');
        let quotes = Quotes {
            is_triple: !is_verbatim && after.starts_with("\"\""),
            is_verbatim,
            dollars: prefix.matches('$').count(),
        };
        let is_operator = prefix.len() - quotes.dollars > 1;
        (!is_operator).then_some((quotes, prefix.len() + if quotes.is_triple { 3 } else { 1 }))
    }

    /// The length of the text up to and with the closing quotes or the next hole's braces, and
    /// whether it was a hole.
    pub fn piece(self, text: &str) -> Option<(usize, bool)> {
        let mut at = 0;
        loop {
            at += text.get(at..)?.find(['"', '\\', '{'])?;
            let rest = &text[at..];
            at += match rest.as_bytes()[0] {
                b'\\' if self.is_triple || self.is_verbatim => 1,
                b'\\' => 1 + usize::from(rest[1..].starts_with(['"', '\\'])),
                b'{' => {
                    let braces = run(rest, |letter| letter == '{');
                    match self.dollars {
                        1 if braces % 2 == 1 => return Some((at + braces, true)),
                        2.. if braces >= self.dollars => return Some((at + braces, true)),
                        _ => braces,
                    }
                }
                _ if self.is_triple && rest.starts_with("\"\"\"") => return Some((at + 3, false)),
                _ if self.is_triple => 1,
                _ if self.is_verbatim && rest.starts_with("\"\"") => 2,
                _ => return Some((at + 1 + usize::from(rest[1..].starts_with('B')), false)),
            };
        }
    }
}
