//! What a file sees of other files.
//!
//! A name is sought in the file, then in its own module, and last in the modules that it imports.
//! So the imports are globs of a scope around the top one.

use rkg_graph::{DeclKind, Exposure, Expr, FileFacts, Name, ScopeId, SiteKind, Space};

use super::symbols::has_attribute;
use super::{Walker, name_of};
use crate::syntax::Node;

/// The path of the module that a file is in.
pub(crate) const OWN_MODULE: &str = "";
/// Ends the path of a module whose names are brought into scope.
pub(super) const WHOLE: &str = ".*";

impl Walker {
    pub(super) fn header(&mut self) {
        self.b.surround_file();
        let own = self.b.module(OWN_MODULE);
        self.b.glob(own, Exposure::LOCAL).privileged = true;

        let private = self.b.decl(Name::default(), DeclKind::Module);
        self.private_functions = self.b.member_scope(private);
        let private = self.b.named(private);
        self.b.glob(private, Exposure::LOCAL);
    }

    pub(super) fn import(&mut self, node: Node<'_>) {
        let Some(path) = node.child("identifier") else {
            return;
        };
        let (Some(first), Some(last)) = (path.first_child(), path.children().last()) else {
            return;
        };
        let name = name_of(first);
        self.imports_xctest |= name == "XCTest";
        let mut imported = self.b.module(&name);
        // As in `import struct Shapes.Circle`.
        let is_one_name = path.preceding().next().map(Node::kind) != Some("import");
        if is_one_name {
            imported = self.b.member(imported, name_of(last), Space::ANY);
        }
        self.b
            .named_site(SiteKind::Import, imported, last, path.name());

        let imports = self.b.facts[ScopeId::FILE].parent.unwrap_or(ScopeId::FILE);
        let scope = std::mem::replace(&mut self.b.scope, imports);
        if is_one_name {
            self.b.bind(
                imports,
                name_of(last),
                Space::ANY,
                imported,
                Exposure::LOCAL,
            );
        } else {
            let exposure = match has_attribute(node, "_exported") {
                true => Exposure::PUBLIC,
                false => Exposure::LOCAL,
            };
            let whole = self.b.module(&format!("{name}{WHOLE}"));
            self.b.glob(whole, exposure).privileged = has_attribute(node, "testable");
        }
        self.b.scope = scope;
    }
}

pub(super) struct Import {
    pub module: &'static str,
    /// Whether all that see the file's module see this one too.
    pub is_exported: bool,
}

/// The modules that a file imports whole.
pub(super) fn imports_of(facts: &FileFacts) -> impl Iterator<Item = Import> {
    let scope = facts.scopes.first().and_then(|top| top.parent);
    let globs = scope.into_iter().flat_map(|scope| &facts[scope].globs);
    globs.filter_map(|glob| match facts[glob.of] {
        Expr::Module { path, .. } => Some(Import {
            module: path.as_str().strip_suffix(WHOLE)?,
            is_exported: glob.exposure.by_glob,
        }),
        _ => None,
    })
}
