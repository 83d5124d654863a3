//! Symbols: the declarations that people search for, and that edges join.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Name, index_type, vocabulary};

/// What a file's text alone says about one symbol.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SymbolFacts {
    /// Empty for the file's own module, which takes its name from the path.
    pub name: Name,
    /// `Outer.inner`, unique within the file. Empty for the file's own module.
    pub qualified: Name,
    pub kind: SymbolKind,
    /// The symbol that this one is a member of or is written inside. Only the file's own module
    /// has none.
    pub parent: Option<SymbolIndex>,
    /// Never empty. The first is the one to show: an implementation, not its overload signatures.
    pub locations: Vec<Location>,
    /// The declaration's header on one line, without decorators or body.
    pub signature: String,
    pub doc: Option<String>,
    pub visibility: Visibility,
    /// Present when `receiver.name(...)` can reach it, which makes it a candidate for a
    /// [possible](crate::Certainty::Possible) call.
    pub member_arity: Option<Arity>,
    /// Test code in a file that is not itself a test, as under `#[cfg(test)]`.
    pub test_only: bool,
    /// This file only says that it exists, as a prototype does, and another may define it.
    pub is_only_declared: bool,
}

impl SymbolFacts {
    /// A public symbol with one place, and as yet no name, parent or signature.
    pub fn new(kind: SymbolKind, location: Location) -> SymbolFacts {
        SymbolFacts {
            name: Name::default(),
            qualified: Name::default(),
            kind,
            parent: None,
            locations: vec![location],
            signature: String::new(),
            doc: None,
            visibility: Visibility::Public,
            member_arity: None,
            test_only: false,
            is_only_declared: false,
        }
    }
}

index_type! {
    /// A position in [`FileFacts::symbols`](crate::FileFacts::symbols).
    SymbolIndex, symbols: SymbolFacts
}

impl SymbolIndex {
    /// The file's own module, which owns the code outside every declaration.
    pub const MODULE: SymbolIndex = SymbolIndex(0);
}

/// `path::Outer.inner`, or the bare path for a file's own module.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolId {
    /// Relative to the root, with `/` between its parts.
    pub path: Name,
    pub qualified: Name,
}

impl fmt::Display for SymbolId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.qualified.is_empty() {
            write!(formatter, "{}", self.path)
        } else {
            write!(formatter, "{}::{}", self.path, self.qualified)
        }
    }
}

impl Serialize for SymbolId {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

vocabulary! {
    SymbolKind {
        Module = "module",
        /// A heading of a page of docs, with the text and the sections under it.
        Section = "section",
        Class = "class",
        Struct = "struct",
        Enum = "enum",
        Interface = "interface",
        Trait = "trait",
        TypeAlias = "type",
        Function = "function",
        Method = "method",
        Constructor = "constructor",
        /// A member that reads like a field and runs code.
        Property = "property",
        Field = "field",
        Variant = "variant",
        Constant = "constant",
        Variable = "variable",
        Macro = "macro",
        /// A function or a block that a test runner runs.
        Test = "test",
        /// What a runner calls to prepare for a test or to clean up after it.
        Fixture = "fixture",
        /// A titled block of tests, as `describe` makes.
        Suite = "suite",
        /// A method and a path that a server answers.
        Route = "route",
        /// What a command line can run.
        Command = "command",
        /// The place where one router or group of commands is added to another.
        Mount = "mount",
        /// What a manifest declares.
        Package = "package",
        Channel = "channel",
        /// Something of an app that is no code, such as a layout or a string.
        Resource = "resource",
        /// A part of an app that its manifest declares, such as an activity.
        Component = "component",
    }
}

impl SymbolKind {
    pub fn is_type(self) -> bool {
        use SymbolKind::*;
        matches!(self, Class | Struct | Enum | Interface | Trait | TypeAlias)
    }

    /// Whether the symbol is code that runs when it is used.
    pub fn is_callable(self) -> bool {
        use SymbolKind::*;
        matches!(
            self,
            Function | Method | Constructor | Property | Macro | Test | Fixture
        )
    }
}

vocabulary! {
    /// How far away a symbol can be used, as its language enforces it.
    Visibility {
        Public = "public",
        /// From files in its own folder and below it.
        Folder = "folder",
        /// From its own file.
        File = "file",
    }
}

impl Visibility {
    /// Whether code in the file `user` may use a symbol declared in the file `declared`.
    pub fn reaches(self, declared: &str, user: &str) -> bool {
        match self {
            Visibility::Public => true,
            Visibility::Folder => {
                let folder = declared.rfind('/').map_or("", |slash| &declared[..=slash]);
                user.starts_with(folder)
            }
            Visibility::File => declared == user,
        }
    }
}

/// How many arguments a call may pass, the receiver aside.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arity {
    pub min: u16,
    /// `None` for a variadic function.
    pub max: Option<u16>,
}

impl Arity {
    /// `arguments` is `None` where a spread hides their number.
    pub fn accepts(self, arguments: Option<u16>) -> bool {
        arguments.is_none_or(|count| self.min <= count && self.max.is_none_or(|max| count <= max))
    }
}

/// One place where a symbol is declared.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    /// The whole declaration, with its decorators and attributes but not the comments above it.
    pub span: Span,
    pub name_line: u32,
    /// The last line of the signature.
    pub header_end_line: u32,
}

/// A range of whole lines, counted from 1, both ends included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    pub start_line: u32,
    pub end_line: u32,
}

impl Span {
    pub fn contains(self, line: u32) -> bool {
        (self.start_line..=self.end_line).contains(&line)
    }

    pub fn line_count(self) -> u32 {
        self.end_line - self.start_line + 1
    }
}

/// A title is any text. In an id, it is quoted where it could be taken for a nested name or a
/// line number.
pub fn title_in_id(title: Name) -> Name {
    let is_plain = title.starts_with(|first: char| first.is_alphabetic() || first == '_');
    match is_plain && !title.contains('.') {
        true => title,
        false => Name::from(&format!("\"{}\"", title.replace('"', "\\\""))),
    }
}

/// Whether a name could not be a word of prose: `url_for`, `toJson`, `HTTPError`, `__call__`.
pub fn is_distinctive(name: &str) -> bool {
    let mut later = name.chars().skip(1);
    let has_hump = later.any(char::is_uppercase) && name.contains(char::is_lowercase);
    has_hump || name.trim_end_matches('_').contains('_')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folder_visibility_stops_at_a_sibling_with_the_same_prefix() {
        assert!(Visibility::Folder.reaches("src/net/mod.rs", "src/net/tcp/listen.rs"));
        assert!(!Visibility::Folder.reaches("src/net/mod.rs", "src/network.rs"));
        assert!(Visibility::Folder.reaches("lib.rs", "deep/down.rs"));
    }

    #[test]
    fn a_spread_fits_any_arity() {
        let two = Arity {
            min: 2,
            max: Some(2),
        };
        assert!(two.accepts(None));
        assert!(two.accepts(Some(2)));
        assert!(!two.accepts(Some(1)));
        assert!(!two.accepts(Some(3)));
    }
}
