//! Namespaces, modules, `open` and `#load`.
//!
//! A module has two kinds of scope. Its members are what other code can name. Its own code looks
//! through a chain of scopes, in which each `open` starts a new link.

use rkg_graph::{
    DeclId, DeclKind, Exposure, ExprId, Name, ScopeId, SiteKind, Space, SymbolIndex, SymbolKind,
};

use super::bindings::Level;
use super::names::{plain, segments};
use super::namespaces::{IMPLEMENTED, LOADED, NAMESPACE, OTHER_FILES};
use super::symbols::{documentation, has_attribute};
use super::{PRELUDE, SIGNATURE, Walker};
use crate::builder::NewSymbol;
use crate::spelling::dotted;
use crate::syntax::Node;

/// The module or namespace that declarations go into.
#[derive(Clone, Copy)]
pub(super) struct Container {
    pub members: ScopeId,
    /// Whether its code may use what it declares further down.
    pub is_recursive: bool,
    /// The dotted name of the namespace that it is, or is in.
    pub namespace: Name,
    /// In a signature file, the same module in the implementation.
    pub implemented: Option<ExprId>,
}

impl Container {
    pub fn of(members: ScopeId) -> Container {
        Container {
            members,
            is_recursive: false,
            namespace: Name::default(),
            implemented: None,
        }
    }
}

impl Walker {
    pub(super) fn file(&mut self, root: Node<'_>) {
        if self.file_type == PRELUDE {
            return root.children().for_each(|node| self.declaration(node));
        }
        self.directives(root);
        self.b.enter_scope();
        let everywhere = self.b.module(OTHER_FILES);
        self.b.glob(everywhere, Exposure::LOCAL);
        let top = self.b.scope;

        let mut nodes = root.children().peekable();
        match nodes.peek().map(|first| first.kind()) {
            Some("namespace" | "module_header") => {}
            _ => self.module_of_file(),
        }
        for node in nodes {
            let names = node.field("name").map_or(Vec::new(), segments);
            match node.kind() {
                "namespace" => {
                    self.b.scope = top;
                    self.namespace(&names);
                    self.allow_recursion(node);
                }
                "module_header" => {
                    self.b.scope = top;
                    self.top_module(node, &names);
                }
                _ => self.declaration(node),
            }
        }
    }

    fn directives(&mut self, root: Node<'_>) {
        for node in root.descendants().filter(|it| it.kind() == "directive") {
            if node.text().starts_with("#e") {
                self.twins.note_branch(node.line());
            }
            let quoted = node.text().strip_prefix("#load").unwrap_or_default();
            let quoted = quoted.split(" //").next().unwrap_or_default();
            for path in quoted.split('"').skip(1).step_by(2) {
                let path = path.replace('\\', "/");
                let file = self.b.module(&format!("{LOADED}{path}"));
                self.b
                    .named_site(SiteKind::Import, file, node, Name::from(&path));
                self.b.bind(
                    ScopeId::FILE,
                    LOADED.into(),
                    Space::MACRO,
                    file,
                    Exposure::OUTWARD,
                );
            }
        }
    }

    /// Starts a group of declarations that the module rules find under `key`.
    fn group(&mut self, key: Name) {
        let decl = self.b.decl(Name::default(), DeclKind::Module);
        let members = self.b.new_scope(None);
        self.b.facts[decl].members = Some(members);
        let value = self.b.named(decl);
        self.b
            .bind(ScopeId::FILE, key, Space::MACRO, value, Exposure::OUTWARD);
        self.container = Container::of(members);
        self.b.enter_scope();
    }

    /// A file without a header is a module that takes its name from the path.
    fn module_of_file(&mut self) {
        self.group(Name::default());
    }

    fn namespace(&mut self, names: &[Name]) {
        let names = names.strip_prefix(&["global".into()]).unwrap_or(names);
        let path = dotted(names);
        let key = Name::from(&format!("{NAMESPACE}{path}"));
        self.open_own_namespace(&path);
        self.group(key);
        self.container.namespace = Name::from(&path);
        if self.file_type == SIGNATURE {
            self.container.implemented = Some(self.b.module(&format!("{IMPLEMENTED}{path}")));
        }
    }

    /// Opens what other files, and earlier groups of this one, have put in a namespace.
    fn open_own_namespace(&mut self, path: &str) {
        const MAX_GROUPS: usize = 32;
        self.b.enter_scope();
        let groups = self.b.facts[ScopeId::FILE].bindings.iter().rev();
        let groups = groups.take(MAX_GROUPS);
        let same = groups.filter(|group| group.name.strip_prefix(NAMESPACE) == Some(path));
        let mut parts: Vec<_> = same.map(|group| group.value).collect();
        parts.push(self.b.module(&format!("{OTHER_FILES}{path}")));
        for part in parts {
            self.b.glob(part, Exposure::LOCAL);
        }
    }

    /// `module A.B` at the top is the file's own module, in the namespace `A`.
    fn top_module(&mut self, node: Node<'_>, names: &[Name]) {
        let Some((&name, namespace)) = names.split_last() else {
            return self.module_of_file();
        };
        self.namespace(namespace);
        let decl = self.b.decl(name, DeclKind::Module);
        self.b.facts[decl].symbol = Some(SymbolIndex::MODULE);
        let symbol = &mut self.b.facts[SymbolIndex::MODULE];
        symbol.doc = documentation(node);
        symbol.signature = format!("module {}", dotted(names));
        // It is not in scope inside itself.
        let scope = self.b.enter_scope();
        self.define_module(decl, node);
        self.b.scope = scope;
        self.enter_module(decl, node);
    }

    fn enter_module(&mut self, decl: DeclId, node: Node<'_>) {
        let name = self.b.facts[decl].name;
        self.container.members = self.b.member_scope(decl);
        self.container.implemented = self.container.implemented.map(|outer| {
            let named = self.b.member(outer, name, Space::QUALIFIER);
            self.qualifier(named, false)
        });
        if self.file_type == PRELUDE {
            self.b.scope = self.container.members;
        } else {
            self.b.enter_scope();
            self.allow_recursion(node);
        }
    }

    /// In a recursive module or namespace, brings all its members into scope from its start.
    fn allow_recursion(&mut self, node: Node<'_>) {
        self.container.is_recursive |= node.child("rec").is_some();
        if self.container.is_recursive {
            let whole = self.b.decl(Name::default(), DeclKind::Module);
            self.b.facts[whole].members = Some(self.container.members);
            let whole = self.b.named(whole);
            self.b.glob(whole, Exposure::LOCAL);
        }
    }

    fn define_module(&mut self, decl: DeclId, node: Node<'_>) {
        let value = self.b.named(decl);
        self.define(self.b.facts[decl].name, Space::QUALIFIER, value);
        if has_attribute(node, "AutoOpen") {
            self.open_automatically(value);
        }
    }

    /// Opens a module or a type for the code that follows, and wherever its container is opened.
    pub(super) fn open_automatically(&mut self, value: ExprId) {
        let members = self.container.members;
        self.b.glob_in(members, value, Exposure::OUTWARD);
        self.b.facts[members].globs.rotate_right(1);
        self.bring_in(value);
    }

    fn bring_in(&mut self, value: ExprId) {
        self.b.enter_scope();
        self.b.glob(value, Exposure::LOCAL);
    }

    fn declaration(&mut self, node: Node<'_>) {
        match node.kind() {
            "module" => self.module(node),
            "open" => self.open(node),
            "types" => self.type_group(node),
            "exception" => self.exception(node),
            "let" => self.bindings(node, Level::Module),
            "member" | "extern" => self.declared_value(node),
            "annotation" => self.attributes_in(node, SiteKind::Read),
            _ => _ = self.expression(node),
        }
        self.type_variables.clear();
    }

    fn module(&mut self, node: Node<'_>) {
        let Some(name) = node.field("name") else {
            return;
        };
        let body = node.field("body");
        let mut inside = body.into_iter().flat_map(Node::children);
        if let (Some(path), None) = (inside.next(), inside.next())
            && matches!(path.kind(), "identifier" | "dot")
        {
            let abbreviated = self.import(path);
            return self.define_privately(plain(name), Space::QUALIFIER, abbreviated);
        }

        let decl = self.b.decl(plain(name), DeclKind::Module);
        let (scope, container) = (self.b.scope, self.container);
        let new = NewSymbol::new(SymbolKind::Module, name, node);
        let symbol = self.new_symbol(decl, new, "module");
        self.in_symbol(symbol, node, |this| {
            this.enter_module(decl, node);
            this.join_implementation(this.container.implemented, name);
            for child in body.into_iter().flat_map(Node::children) {
                this.declaration(child);
            }
        });
        (self.b.scope, self.container) = (scope, container);
        self.define_module(decl, node);
    }

    fn open(&mut self, node: Node<'_>) {
        let Some(path) = node.field("name") else {
            return;
        };
        if node.child("type").is_some() {
            let instance = self.ty(path);
            let opened = self.b.type_of(instance);
            return self.bring_in(opened);
        }
        let opened = self.import(path);
        // Opening one's own namespace does not bring what this file has yet to declare.
        let written = dotted(&segments(path));
        match written == *self.container.namespace && self.container.implemented.is_none() {
            true => self.reopen(&written),
            false => self.bring_in(opened),
        }
    }

    fn reopen(&mut self, namespace: &str) {
        // A module may have the same path.
        let (outer, last) = namespace.rsplit_once('.').unwrap_or(("", namespace));
        let outer = self.b.module(&format!("{OTHER_FILES}{outer}"));
        let module = self.b.member(outer, last, Space::QUALIFIER);
        self.bring_in(module);
        let others = self.b.module(&format!("{OTHER_FILES}{namespace}"));
        self.bring_in(others);
    }

    fn import(&mut self, path: Node<'_>) -> ExprId {
        let names = segments(path);
        let value = self.module_path(&names);
        let written = Name::from(&dotted(&names));
        self.b.named_site(SiteKind::Import, value, path, written);
        value
    }
}
