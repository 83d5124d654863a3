//! What the adapter and the rules say to each other, spelt as names that no code can have.

use rkg_graph::{Key, Name};
use rkg_resolve::{FileRef, ScopeRef};

use crate::modules::member_scope;

/// What a file lists in its top scope, for other files to find.
#[derive(Clone, Copy)]
pub(super) enum Entry<'a> {
    Namespace(&'a str),
    /// The extension methods of the class of this full name, for `using static`.
    Extensions(&'a str),
    /// A part of the partial type of this full name.
    Part(&'a str),
    GlobalUsings,
}

impl<'a> Entry<'a> {
    pub fn name(self) -> Name {
        Name::from(&match self {
            Entry::Namespace(name) => format!("namespace {name}"),
            Entry::Extensions(name) => format!("extensions {name}"),
            Entry::Part(name) => format!("partial {name}"),
            Entry::GlobalUsings => "global usings".to_owned(),
        })
    }

    pub fn parse(name: &'a str) -> Option<Entry<'a>> {
        Some(match name.split_once(' ')? {
            ("namespace", name) => Entry::Namespace(name),
            ("extensions", name) => Entry::Extensions(name),
            ("partial", name) => Entry::Part(name),
            _ => Entry::GlobalUsings,
        })
    }

    pub fn key(self) -> Key {
        Key::new("csharp entry", &[&self.name()])
    }

    /// The members of what `file` lists as this.
    pub fn scopes_in(self, file: FileRef<'_>) -> Vec<ScopeRef<'_>> {
        let facts = file.facts();
        let listed = facts.scopes.first().map(|top| top.named(self.name()));
        let scopes = listed.unwrap_or_default().iter();
        let scopes = scopes.filter_map(|entry| member_scope(facts, entry.value));
        scopes.map(|scope| file.scope(scope)).collect()
    }
}

/// What the path of a module asks for. `name` is as written inside the namespace `within`.
#[derive(Clone, Copy)]
pub(super) enum Request<'a> {
    /// What a namespace is known to hold. A library's has nothing, and so explains no name.
    Members {
        within: &'a str,
        name: &'a str,
    },
    /// The same, but external if the repository declares none of it.
    Import {
        within: &'a str,
        name: &'a str,
    },
    /// What `global::` names.
    Root,
    GlobalUsings,
    /// The library's commonest namespaces. A project may bring them in a way that cannot be read.
    Usual,
}

impl<'a> Request<'a> {
    pub fn path(self) -> Name {
        Name::from(&match self {
            Request::Members { within, name } => format!("{within}*{name}"),
            Request::Import { within, name } => format!("{within}?{name}"),
            Request::Root => "::".to_owned(),
            Request::GlobalUsings => String::new(),
            Request::Usual => "+".to_owned(),
        })
    }

    pub fn parse(path: &'a str) -> Request<'a> {
        match (path.split_once('*'), path.split_once('?')) {
            (Some((within, name)), _) => Request::Members { within, name },
            (_, Some((within, name))) => Request::Import { within, name },
            _ if path.is_empty() => Request::GlobalUsings,
            _ if path == "+" => Request::Usual,
            _ => Request::Root,
        }
    }
}
