//! What the languages of the JVM have in common: packages, imports, and naming conventions.
//!
//! A name is sought in the file's own declarations and its imports by name, then in its package,
//! and last in what it imports on demand. So those imports are globs of a scope around the top one.

use rkg_graph::{Exposure, ExprId, FileRole, Name, ScopeId, SiteKind, Space};

use super::packages::ON_DEMAND;
use crate::builder::Builder;
use crate::spelling::{dotted, is_capitalised};
use crate::syntax::Node;

/// The prelude writes a `$` before the types that Java has keywords or brackets for.
pub(crate) const ARRAY: &str = "$Array";
pub(crate) const VOID: &str = "$void";

/// How many names a package may have where an expression spells it out.
pub(crate) const MAX_PACKAGE_NAMES: usize = 16;

/// Puts the file in the package of these names, and returns the package.
pub(crate) fn open_package(b: &mut Builder, names: &[Name]) -> ExprId {
    b.surround_file();
    let package = b.module(&dotted(names));
    b.glob(package, Exposure::LOCAL);
    package
}

/// Imports all that a package or a type holds. `last` is the last of its names.
pub(crate) fn import_all(b: &mut Builder, names: &[Name], last: Node<'_>, is_type: bool) {
    let written = dotted(names) + ON_DEMAND;
    let value = match is_type || names.iter().skip(1).any(|name| is_capitalised(name)) {
        true => qualified_type(b, names),
        false => b.module(&written),
    };
    b.named_site(SiteKind::Import, value, last, Name::from(&written));
    if let Some(on_demand) = b.facts[ScopeId::FILE].parent {
        b.glob_in(on_demand, value, Exposure::LOCAL);
    }
}

/// A type whose name starts with its package.
pub(crate) fn qualified_type(b: &mut Builder, names: &[Name]) -> ExprId {
    let Some(last) = names.len().checked_sub(1) else {
        return ExprId::UNKNOWN;
    };
    let first_type = (1..last).find(|index| is_capitalised(&names[*index]));
    let (package, types) = names.split_at(first_type.unwrap_or(last));
    let package = b.module(&dotted(package));
    types
        .iter()
        .fold(package, |outer, name| b.member(outer, *name, Space::TYPE))
}

/// As the compilers do it, which leave alone any letter outside ASCII.
pub(crate) fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    let first = letters.next().map(|first| first.to_ascii_uppercase());
    first.into_iter().chain(letters).collect()
}

/// Whether `first.name`, or a longer chain of names without capitals before `name`, is spelt as a
/// type in a package and not as a variable's constant.
pub(crate) fn is_type_in_package(name: &str, follows_one_name: bool) -> bool {
    let is_constant =
        !name.contains(char::is_lowercase) && (follows_one_name || name.contains('_'));
    is_capitalised(name) && !is_constant
}

/// A type as an overload's id has it: without its type arguments, and without spaces.
pub(crate) fn erased(written: impl Iterator<Item = char>) -> String {
    let mut depth = 0;
    let mut erased = String::new();
    let mut previous = ' ';
    for letter in written {
        match letter {
            '<' => depth += 1,
            '>' if previous != '-' => depth -= 1,
            _ if depth == 0 && !letter.is_whitespace() => erased.push(letter),
            _ => {}
        }
        previous = letter;
    }
    erased
}

/// Tests are known by the endings that Maven runs.
pub(crate) fn role(name: &str) -> FileRole {
    if super::generated::is_named_so(crate::paths::stem(name)) {
        FileRole::Generated
    } else if crate::paths::stem_ends_with(name, &["Test", "Tests", "TestCase"]) {
        FileRole::Test
    } else {
        FileRole::Source
    }
}
