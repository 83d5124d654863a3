//! `use` and `extern crate`.

use rkg_graph::{Exposure, ExprId, Name, SiteKind, Space};

use super::Walker;
use super::items::exposure;
use super::records::VARIANTS;
use super::routes::Route;
use super::types::is_capitalised;
use crate::syntax::Node;

/// How many segments of a path are read.
const MAX_SEGMENTS: usize = 64;

/// The segments of a path. One that starts with `::` has that as its first.
type Segments<'t> = Vec<Node<'t>>;

impl Walker {
    pub(super) fn use_declaration(&mut self, node: Node<'_>) {
        if let Some(tree) = node.field("argument") {
            self.use_tree(tree, Vec::new(), exposure(node));
        }
    }

    fn use_tree<'t>(&mut self, node: Node<'t>, mut path: Segments<'t>, exposure: Exposure) {
        let written = match node.kind() {
            "use_list" => None,
            "scoped_use_list" | "use_as_clause" => node.field("path"),
            "use_wildcard" => node.first_child(),
            _ => Some(node),
        };
        let prefix_length = path.len();
        if let Some(written) = written {
            push_segments(written, &mut path);
        }
        if path.len() > MAX_SEGMENTS {
            return;
        }
        match node.kind() {
            "use_list" | "scoped_use_list" => {
                for child in node.field("list").unwrap_or(node).children() {
                    self.use_tree(child, path.clone(), exposure);
                }
            }
            "use_wildcard" => self.use_all(&path, exposure),
            _ => {
                // `a::{self}` takes the module or type `a`, and nothing else of that name.
                let mut space = Space::ANY;
                if prefix_length > 0 && written.map(Node::kind) == Some("self") {
                    path.pop();
                    space = Space::TYPE;
                }
                self.use_name(&path, node.field("alias"), space, exposure);
            }
        }
    }

    fn use_name(
        &mut self,
        path: &[Node<'_>],
        alias: Option<Node<'_>>,
        space: Space,
        exposure: Exposure,
    ) {
        let Some((last, before)) = path.split_last() else {
            return;
        };
        let mut value = self.imported(path, space);
        if let [root] = before {
            value = self.or_exported_macro(value, *root, last.name());
        }
        self.import_site(before, None);
        self.import_site(path, Some(value));

        let (scope, name) = (self.b.scope, alias.unwrap_or(*last).name());
        if name != last.name() {
            self.renames.insert((scope, name), last.name());
        }
        // A trait under another name is in scope all the same, as it is under `_`.
        if name != last.name() && name != "_" && is_capitalised(*last) {
            self.b.bind(scope, "_".into(), Space::TYPE, value, exposure);
        }
        self.b.bind(scope, name, space, value, exposure);
    }

    fn use_all(&mut self, path: &[Node<'_>], exposure: Exposure) {
        let Some(last) = path.last() else { return };
        let mut value = self.imported(path, Space::TYPE);
        self.import_site(path, Some(value));
        if is_capitalised(*last) {
            value = self.b.unwrapped(value, VARIANTS);
        }
        // A module sees what is private in the modules above it.
        self.b.glob(value, exposure).privileged = matches!(last.kind(), "super" | "crate");
    }

    fn import_site(&mut self, path: &[Node<'_>], value: Option<ExprId>) {
        let Some(last) = path.last().filter(|last| last.kind() != "::") else {
            return;
        };
        let value = value.unwrap_or_else(|| self.imported(path, Space::TYPE));
        let names = path.iter().map(|one| one.text().trim_matches(':'));
        let written = Name::from(&names.collect::<Vec<_>>().join("::"));
        let site = (last.line(), last.column());
        // The names of one list share their module.
        let mut earlier = self.b.facts.sites.iter().rev().take(MAX_SEGMENTS);
        if !earlier.any(|one| (one.line, one.column) == site) {
            self.b.named_site(SiteKind::Import, value, *last, written);
        }
    }

    fn imported(&mut self, path: &[Node<'_>], space: Space) -> ExprId {
        match path {
            [] => ExprId::UNKNOWN,
            [first] if first.kind() == "identifier" => {
                // In the 2015 edition an import starts at the crate's root.
                let root = self.route(Route::OldRoot);
                let choices = [
                    self.b.member(root, first.name(), space),
                    self.b.lookup(first.name(), space),
                ];
                self.b.first_of(&choices)
            }
            [first] => self.path(*first, space),
            [root, name] if root.kind() == "::" => self.rooted(name.name(), space),
            [before @ .., last] => {
                let of = self.imported(before, Space::TYPE);
                self.b.member(of, last.name(), space)
            }
        }
    }

    pub(super) fn extern_crate(&mut self, node: Node<'_>) {
        let Some(name) = node.field("name") else {
            return;
        };
        let module = match name.text() {
            "self" => self.route(Route::Crate),
            other => self.extern_module(other),
        };
        self.b.site(SiteKind::Import, module, name);
        let (scope, bound) = (self.b.scope, node.field("alias").unwrap_or(name).name());
        self.b
            .bind(scope, bound, Space::TYPE, module, exposure(node));
    }
}

fn push_segments<'t>(path: Node<'t>, segments: &mut Segments<'t>) {
    if path.kind() != "scoped_identifier" {
        return segments.push(path);
    }
    match path.field("path") {
        Some(prefix) => push_segments(prefix, segments),
        None => segments.extend(path.child("::")),
    }
    segments.extend(path.field("name"));
}
