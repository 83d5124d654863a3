//! The package clause and the imports.
//!
//! They fill a scope around the file's top scope. So the file's own declarations come before their
//! twins in the rest of the package, and other files do not search through its imports.

use rkg_graph::{Exposure, ExprId, Name, ScopeId, SiteKind, Space, SymbolIndex};
use rustc_hash::FxHashSet;

use super::declarations::doc_above;
use super::modules::Request;
use super::{NAMES, Walker};
use crate::syntax::Node;

/// How many imports of unforeseen names are searched for each qualifier.
const MAX_UNNAMED: usize = 16;

#[derive(Default)]
pub(super) struct Imports {
    names: FxHashSet<Name>,
    /// The paths of packages that the file uses under a name which their path does not suggest.
    unnamed: Vec<Name>,
}

impl Walker {
    pub(super) fn package(&mut self, root: Node<'_>) {
        self.b.scope = self.b.surround_file();

        let clause = root.child("package_clause");
        let name = clause.and_then(Node::first_child).map_or("", Node::text);
        let line = build_line(root);
        // A file that no build includes is a program of its own, whatever package it names.
        let name = if line == "ignore" { "main" } else { name };
        let own = self.b.module(&Request::Own(name, line).spelling());
        self.b.glob(own, Exposure::LOCAL).privileged = true;
        self.b.facts[SymbolIndex::MODULE].doc = clause.and_then(doc_above);

        let (mut specs, mut qualifiers) = (Vec::new(), FxHashSet::default());
        for node in root.descendants() {
            match (node.kind(), node.role()) {
                ("import_spec", _) => specs.push(node),
                ("identifier", "operand") | ("package_identifier", "package") => {
                    qualifiers.insert(node.text());
                }
                _ => {}
            }
        }
        // A name that is written, or is a path's last part, outranks one that is pieced together.
        specs.sort_by_key(|spec| {
            let is_plain = |path| last_part(path) == likely_names(path)[0];
            (spec.field("name").is_none(), !is_plain(path_of(*spec)))
        });
        for spec in specs {
            self.import(spec, &qualifiers);
        }
        self.b.scope = ScopeId::FILE;
    }

    fn import(&mut self, spec: Node<'_>, qualifiers: &FxHashSet<&str>) {
        let path = path_of(spec);
        let module = self.b.module(path);
        let at = spec.field("path").unwrap_or(spec);
        self.b.named_site(SiteKind::Import, module, at, path.into());
        match spec.field("name").map(Node::text) {
            Some("_") => {}
            Some(".") => {
                self.b.glob(module, Exposure::LOCAL);
            }
            Some(alias) => self.bind_import(alias, module),
            None => {
                // Go rejects an unused import, so a name that the file never uses is not its name.
                let mut names = likely_names(path).to_vec();
                names.retain(|name| {
                    qualifiers.contains(name) && !self.imports.names.contains(&Name::from(name))
                });
                if names.is_empty() && self.imports.unnamed.len() < MAX_UNNAMED {
                    self.imports.unnamed.push(path.into());
                }
                for name in names {
                    self.bind_import(name, module);
                }
            }
        }
    }

    fn bind_import(&mut self, name: &str, module: ExprId) {
        let (scope, name) = (self.b.scope, Name::from(name));
        if self.imports.names.insert(name) {
            self.b
                .bind(scope, name, Space::ANY, module, Exposure::LOCAL);
        }
    }

    /// What stands before a dot: a value, a type or a package.
    pub(super) fn qualifier(&mut self, node: Node<'_>) -> ExprId {
        if !self.may_be_package(node) {
            return self.expression(node);
        }
        if self.imports.names.contains(&node.name()) {
            return self.b.lookup(node.name(), NAMES);
        }
        let declared = self.expression(node);
        let paths = self.imports.unnamed.iter().map(Name::as_str).collect();
        let package = self
            .b
            .module(&Request::Named(node.text(), paths).spelling());
        self.b.first_of(&[declared, package])
    }

    pub(super) fn may_be_package(&self, node: Node<'_>) -> bool {
        matches!(node.kind(), "identifier" | "package_identifier")
            && !self.b.is_local(node.name())
            && (self.imports.names.contains(&node.name()) || !self.imports.unnamed.is_empty())
    }
}

/// What follows `//go:build` at the top of the file.
fn build_line(root: Node<'_>) -> &str {
    let mut header = root.tokens().take_while(|token| token.is_comment());
    let line = header.find_map(|comment| match comment.text().trim() {
        "// +build ignore" => Some("ignore"),
        text => text.strip_prefix("//go:build "),
    });
    line.unwrap_or_default().trim()
}

fn path_of(spec: Node<'_>) -> &str {
    let path = spec.field("path").map_or("", Node::text);
    path.trim_matches(['"', '`'])
}

fn last_part(path: &str) -> &str {
    crate::paths::file_name(path)
}

/// The names that a package at this path has by convention, the likeliest first.
fn likely_names(path: &str) -> [&str; 2] {
    let last = last_part(path);
    let digits = last.strip_prefix('v');
    let is_version = digits.is_some_and(|digits| digits.parse::<u32>().is_ok());
    let part = match is_version {
        true => last_part(crate::paths::folder(path)),
        false => last,
    };
    let mut words = part.split(['-', '.']);
    [words.find(|word| *word != "go").unwrap_or(part), last]
}
