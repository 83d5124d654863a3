//! Ways of spelling names that several languages share.

use rkg_graph::Name;

use crate::syntax::Node;

/// The name that constructors are bound under where they have none of their own. No other member
/// can have it.
pub const CONSTRUCTOR: &str = "<init>";

pub fn dotted(names: &[Name]) -> String {
    let names: Vec<&str> = names.iter().map(|name| name.as_str()).collect();
    names.join(".")
}

/// Two names with `separator` between them, unless either is empty.
pub fn joined(outer: &str, separator: &str, inner: &str) -> String {
    match outer.is_empty() || inner.is_empty() {
        true => [outer, inner].concat(),
        false => [outer, separator, inner].concat(),
    }
}

pub fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// By convention a type's name starts with a capital, and a package's does not.
pub fn is_capitalised(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

/// The same, where underscores before a name only say that it is private or unused.
pub fn is_capitalised_past_underscores(name: &str) -> bool {
    is_capitalised(name.trim_start_matches('_'))
}

/// Whether a name is spelt as a type is, and not as a constant or a variable.
pub fn is_camel_case(name: &str) -> bool {
    is_capitalised_past_underscores(name) && name.contains(char::is_lowercase)
}

/// An identifier without the backticks that let a keyword be one.
pub fn without_backticks(identifier: Node<'_>) -> Name {
    match identifier.text().strip_prefix('`') {
        Some(quoted) => quoted.trim_end_matches('`').into(),
        None => identifier.name(),
    }
}
