//! The language adapters: source text to facts, and each language's rules for the resolver.
//!
//! An adapter is a folder. It reads a [`syntax::Tree`] and describes what it finds to a
//! [`builder::Builder`], which holds all that adapters have in common.

// A build that leaves out a language leaves unused what only that language needs.
#![cfg_attr(not(feature = "all"), allow(dead_code, unused_imports))]

mod apps;
mod builder;
mod comments;
mod docs;
mod dotnet;
mod events;
mod frameworks;
mod generated;
mod modules;
pub mod notebook;
pub mod packages;
mod paths;
mod prelude;
mod roles;
mod spelling;
mod syntax;
mod tokens;

#[cfg(feature = "cpp")]
mod cpp;
#[cfg(feature = "csharp")]
mod csharp;
#[cfg(feature = "fsharp")]
mod fsharp;
#[cfg(feature = "go")]
mod go;
#[cfg(feature = "java")]
mod java;
#[cfg(feature = "kotlin")]
mod kotlin;
#[cfg(feature = "mojo")]
mod mojo;
#[cfg(feature = "python")]
mod python;
#[cfg(feature = "rust")]
mod rust;
#[cfg(feature = "swift")]
mod swift;
#[cfg(feature = "typescript")]
mod typescript;

use std::panic::{self, UnwindSafe};

use rkg_graph::{FileFacts, FileRole, Language, Problem};
use rkg_resolve::{Deriver, Rules};

pub use roles::{role, role_by_path};
pub use tokens::{Token, tokens};

static ADAPTERS: &[&Adapter] = &[
    &apps::ADAPTER,
    #[cfg(feature = "csharp")]
    &csharp::ADAPTER,
    &docs::ADAPTER,
    #[cfg(feature = "cpp")]
    &cpp::ADAPTER,
    #[cfg(feature = "fsharp")]
    &fsharp::ADAPTER,
    #[cfg(feature = "go")]
    &go::ADAPTER,
    #[cfg(feature = "java")]
    &java::ADAPTER,
    #[cfg(feature = "mojo")]
    &mojo::ADAPTER,
    #[cfg(feature = "kotlin")]
    &kotlin::ADAPTER,
    #[cfg(feature = "python")]
    &python::ADAPTER,
    #[cfg(feature = "rust")]
    &rust::ADAPTER,
    #[cfg(feature = "swift")]
    &swift::ADAPTER,
    #[cfg(feature = "typescript")]
    &typescript::ADAPTER,
];

struct Adapter {
    languages: &'static [Language],
    /// Takes a file's name, without its folder.
    file_type: fn(&str) -> Option<FileType>,
    extract: fn(FileType, &str) -> FileFacts,
    /// What parses a file of this type, if it is code.
    grammar: fn(FileType) -> Option<&'static syntax::Grammar>,
    /// The role that the language's conventions give a file of this name, in any folder.
    role: fn(&str) -> FileRole,
    rules: &'static dyn Rules,
    frameworks: &'static frameworks::Frameworks,
}

/// Changes whenever the same bytes could give other facts or edges.
pub const FINGERPRINT: &str = env!("FINGERPRINT");

/// The reason that a file is skipped if its adapter panics.
pub const ADAPTER_PANICKED: &str = "reading it ran into a bug in rkg";

/// How a file is read: which adapter, and as what.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct FileType {
    pub language: Language,
    /// Tells apart the grammars and manifests of one language.
    pub syntax: &'static str,
}

/// How to read the file at `path`, or `None` if it is not indexed.
pub fn file_type(path: &str) -> Option<FileType> {
    if generated::is_working_copy(path) {
        return None;
    }
    if notebook::is_notebook(path) {
        return Some(notebook::FILE_TYPE);
    }
    let name = paths::file_name(path);
    let of_code = ADAPTERS.iter().find_map(|one| (one.file_type)(name));
    of_code
        .or_else(|| packages::file_type(name))
        .or_else(|| apps::file_type(path))
}

/// The facts of a file. Never fails: what went wrong is in [`FileFacts::problem`].
pub fn extract(file_type: FileType, text: &str) -> FileFacts {
    if file_type == notebook::FILE_TYPE {
        return unless_it_panics(|| notebook::extract(text));
    }
    let mut facts = unless_it_panics(|| {
        let mut facts = match packages::is_own(file_type) {
            true => packages::empty_facts(),
            false => (adapter(file_type.language).extract)(file_type, text),
        };
        packages::extend(&mut facts, file_type, text);
        facts
    });
    facts.generated |= generated::says_so(text);
    facts
}

/// Adds what frameworks mean to a resolved file. `text` gives its text, and is seldom asked.
pub fn derive(deriver: &mut Deriver<'_>, text: &dyn Fn() -> String) {
    #[cfg(feature = "rust")]
    if deriver.file().language == Language::Rust {
        rust::derives::label(deriver);
    }
    frameworks::derive(deriver, text);
}

/// A bug in an adapter costs one file, which is named, and not the index.
fn unless_it_panics(extract: impl FnOnce() -> FileFacts + UnwindSafe) -> FileFacts {
    panic::catch_unwind(extract).unwrap_or_else(|_| {
        let reason = ADAPTER_PANICKED.to_owned();
        FileFacts {
            problem: Some(Problem::Skipped { reason }),
            ..FileFacts::default()
        }
    })
}

pub fn rules(language: Language) -> &'static dyn Rules {
    adapter(language).rules
}

fn adapter(language: Language) -> &'static Adapter {
    let mut adapters = ADAPTERS.iter();
    let found = adapters.find(|adapter| adapter.languages.contains(&language));
    found.expect("a file's language is that of the adapter which claimed it")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_skips_the_file_with_a_reason() {
        let facts = unless_it_panics(|| panic!("out of bounds"));
        assert_eq!(facts.problem.unwrap().to_string(), ADAPTER_PANICKED);
        assert!(facts.symbols.is_empty());
    }
}
