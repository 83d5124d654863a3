//! Tells the names of code from ordinary words. A name's parts come out joined by dots, whether
//! they were written with `.`, `::` or `#`.

use rkg_graph::is_distinctive;

use crate::spelling::is_in_word;

/// Anything longer is data.
const MAX_NAME: usize = 200;

/// What surrounds a text, which decides how much a name has to stand out in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    Prose,
    /// A code span. If it is about one name, that name counts however plain it is.
    Span,
    /// A block of code, whose plain names are mostly its own variables.
    Example,
}

pub struct Found {
    pub offset: usize,
    pub path: String,
    /// Whether markup or a call's brackets say that this is a symbol.
    pub is_explicit: bool,
}

/// Whether a block in this language holds code, as against commands, output or settings.
pub fn is_code(language: &str) -> bool {
    const OTHERS: &str = "bash bat cmd console fish ini json none powershell ps1 sh shell \
                          shell-session text toml txt xml yaml yml zsh";
    let name = language.split([' ', ',']).next().unwrap_or_default();
    !OTHERS.split(' ').any(|it| it.eq_ignore_ascii_case(name))
}

pub fn find(text: &str, setting: Setting) -> Vec<Found> {
    let subject = text.len() - text.trim_start_matches(['@', '&', '*', '.', ' ']).len();
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(skipped) = text[at..].find(is_in_word) {
        let offset = at + skipped;
        at = offset + path_length(&text[offset..]);
        let (before, after) = (&text[..offset], &text[at..]);
        if is_in_address(before, after) || setting == Setting::Example && is_in_command(before) {
            continue;
        }
        let Some(path) = dotted(&text[offset..at]) else {
            continue;
        };
        let is_called = after.starts_with("()") || setting == Setting::Span && is_call(after);
        let is_qualified = path.contains('.');
        let stands_out = path.split('.').any(is_distinctive);
        let is_subject = setting == Setting::Span && offset == subject;
        let counts = match setting {
            // `e.g` and `example.com` are words.
            Setting::Prose => {
                let has_owner = is_qualified && path.contains(char::is_uppercase);
                stands_out || is_called || has_owner || text[offset..at].contains("::")
            }
            // `.ignore` is a file.
            _ if is_subject && ends_a_name(after) => {
                !before.ends_with('.') || stands_out || is_called
            }
            Setting::Example if !is_qualified && is_given_a_value(after) => false,
            Setting::Span | Setting::Example => stands_out || is_qualified,
        };
        if counts {
            let is_explicit = is_called && (is_subject || setting == Setting::Prose);
            found.push(Found {
                offset,
                path,
                is_explicit,
            });
        }
    }
    found
}

/// The name that a cross-reference leads to: `~shop.Cart`, `title <Cart.total>`, `fn@charge()`.
pub fn target(text: &str) -> Option<Found> {
    let titled = text.strip_suffix('>').and_then(|it| it.rsplit_once('<'));
    let titled = titled.filter(|(title, _)| title.ends_with(char::is_whitespace));
    let text = titled.map_or(text, |(_, target)| target);
    let text = text.trim().trim_matches('`');
    let name = text.split('(').next()?.rsplit('@').next()?;
    let name = name.trim_start_matches(['~', '!', '.']);
    let (path, after) = name.split_at(path_length(name));
    Some(Found {
        offset: 0,
        path: dotted(path).filter(|_| ends_a_name(after))?,
        is_explicit: true,
    })
}

/// The length of the identifiers, and the separators between them, that `text` starts with.
fn path_length(text: &str) -> usize {
    let mut rest = text.trim_start_matches(is_in_word);
    while let Some(next) = rest.strip_prefix("::").or(rest.strip_prefix(['.', '#']))
        && next.starts_with(is_in_word)
    {
        rest = next.trim_start_matches(is_in_word);
    }
    text.len() - rest.len()
}

fn dotted(path: &str) -> Option<String> {
    let is_name = path.starts_with(|first: char| first.is_alphabetic() || first == '_');
    (is_name && path.len() <= MAX_NAME).then(|| path.replace("::", ".").replace('#', "."))
}

/// Whether a word is a part of a URL, a file's path or an option.
fn is_in_address(before: &str, after: &str) -> bool {
    before.ends_with(['/', '\\', '-']) || after.starts_with(['/', '\\']) || after.starts_with(":/")
}

fn is_in_command(before: &str) -> bool {
    // Only the nearer part of a long line is read, so that the work stays linear.
    let near = &before[before.floor_char_boundary(before.len().saturating_sub(MAX_NAME))..];
    let line = near.rsplit('\n').next().unwrap_or_default();
    line.trim_start().starts_with("$ ")
}

/// Whether a name is a variable, a keyword argument or a key that the example itself sets.
fn is_given_a_value(after: &str) -> bool {
    let after = after.trim_start_matches(' ');
    after.starts_with(":=") || after.starts_with('=') && !after.starts_with("==")
}

fn is_call(after: &str) -> bool {
    after.starts_with(['(', '!'])
}

/// Whether only arguments follow, as against the rest of a command line or a sentence.
fn ends_a_name(after: &str) -> bool {
    after.trim_end().is_empty() || is_call(after) || after.starts_with(['<', '['])
}
