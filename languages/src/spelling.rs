//! Ways of spelling names that several languages share.

use rkg_graph::Name;

use crate::syntax::Node;

pub fn dotted(names: &[Name]) -> String {
    let names: Vec<&str> = names.iter().map(|name| name.as_str()).collect();
    names.join(".")
}

/// By convention a type's name starts with a capital, and a package's does not.
pub fn is_capitalised(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

/// An identifier without the backticks that let a keyword be one.
pub fn without_backticks(identifier: Node<'_>) -> Name {
    match identifier.text().strip_prefix('`') {
        Some(quoted) => quoted.trim_end_matches('`').into(),
        None => identifier.name(),
    }
}
