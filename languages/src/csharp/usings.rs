//! Namespace declarations and usings.
//!
//! A name is sought in each namespace around it, innermost first, and after each in the usings of
//! that declaration. So both are globs, in a chain of scopes. The file's top scope is the global
//! namespace. It also lists the file's other namespaces, under names that no code can spell.

use std::fmt::Write;

use rkg_graph::{DeclKind, Exposure, ExprId, FileFacts, Name, ScopeId, SiteKind, Space};

use super::entries::{Entry, Request};
use super::{Namespace, SOURCE, Walker, dotted, name_of};
use crate::dotnet::{Using, usings_in};
use crate::syntax::Node;

/// More than any real namespace has. The outer ones of a longer name are not searched.
const MAX_NAMES: usize = 32;

/// Gives a project file the facts of its static usings and aliases, as MSBuild writes them out.
pub(super) fn with_project_usings(project: FileFacts) -> FileFacts {
    let mut source = String::new();
    for using in project.manifest.iter().flat_map(usings_in) {
        let _ = match using {
            Using::Static(name) => writeln!(source, "global using static {name};"),
            Using::Alias { alias, of } => writeln!(source, "global using {alias} = {of};"),
            Using::Namespace(_) | Using::Removed(_) => Ok(()),
        };
    }
    let written = super::extract(SOURCE, &source);
    // Any other symbol than the file's own was smuggled in by the text of an item.
    if source.is_empty() || written.symbols.len() != 1 {
        return project;
    }
    FileFacts {
        decls: written.decls,
        scopes: written.scopes,
        exprs: written.exprs,
        ..project
    }
}

impl Walker<'_> {
    pub(super) fn compilation_unit(&mut self, root: Node<'_>) {
        let (outermost, usual) = (self.b.new_scope(None), self.request(Request::Usual));
        self.b.glob_in(outermost, usual, Exposure::LOCAL);
        self.namespace.before_usings = self.scope_seeing("", None);
        self.namespace.usings = self.b.new_scope(Some(outermost));
        self.b.facts[ScopeId::FILE].parent = Some(self.namespace.usings);
        let global_usings = self.request(Request::GlobalUsings);
        self.b
            .glob_in(self.namespace.usings, global_usings, Exposure::LOCAL);
        self.see_namespace(ScopeId::FILE, "");
        self.block(root);
    }

    pub(super) fn namespace(&mut self, node: Node<'_>) {
        let written = node.field("name").map_or(Vec::new(), segments);
        let (outer, scope) = (self.namespace, self.b.scope);
        let mut name = outer.name.to_string();
        let mut around = outer.members;
        for (index, segment) in written.iter().enumerate() {
            if index > 0 && written.len() - index < MAX_NAMES {
                around = self.scope_seeing(&name, Some(around));
            }
            name = dotted(&name, segment);
        }
        let before_usings = self.scope_seeing(&name, Some(around));
        let usings = self.b.new_scope(Some(around));
        let members = self.listed_scope(Entry::Namespace(&name), Some(usings));
        self.see_namespace(members, &name);

        self.b.scope = members;
        self.namespace = Namespace {
            name: Name::from(&name),
            members,
            usings,
            before_usings,
        };
        match node.field("body") {
            Some(body) => {
                self.statements(body);
                (self.namespace, self.b.scope) = (outer, scope);
            }
            // It reaches to the end of the file, also past a syntax error that cuts the node short.
            None => {
                let members = node.children().filter(|one| one.role() != "name");
                members.for_each(|member| self.statement(member));
            }
        }
    }

    pub(super) fn using(&mut self, node: Node<'_>) {
        let Some(target) = node.children().last() else {
            return;
        };
        let (scope, exposure) = match node.child("global") {
            Some(_) => (self.listed(Entry::GlobalUsings), Exposure::OUTWARD),
            None => (self.namespace.usings, Exposure::LOCAL),
        };
        let inner = std::mem::replace(&mut self.b.scope, self.namespace.before_usings);
        let names = segments(target);
        let written = names.join(".");
        let within = match target.text().starts_with("global::") {
            true => "",
            false => self.namespace.name.as_str(),
        };
        let members = self.request(Request::Members {
            within,
            name: &written,
        });

        let imported = if let Some(alias) = node.field("name") {
            let ty = self.type_as_value(target);
            self.b
                .bind(scope, name_of(alias), Space::TYPE, ty, exposure);
            ty
        } else if node.child("static").is_some() {
            let ty = self.type_as_value(target);
            self.b.glob_in(scope, ty, exposure);
            // Its extension methods are listed as if it were a namespace.
            self.b.glob_in(scope, members, exposure);
            ty
        } else {
            self.b.glob_in(scope, members, exposure);
            self.request(Request::Import {
                within,
                name: &written,
            })
        };
        self.b
            .named_site(SiteKind::Import, imported, target, Name::from(&written));
        self.b.scope = inner;
    }

    fn type_as_value(&mut self, node: Node<'_>) -> ExprId {
        match self.named_type(node) {
            Some(named) => named.applied,
            None => self.class_of(node),
        }
    }

    /// The scope that the file lists as `entry`, which is made on first use.
    pub(super) fn listed(&mut self, entry: Entry<'_>) -> ScopeId {
        let known = self.declared.get(entry.name().as_str());
        match known.and_then(|decl| self.b.facts[*decl].members) {
            Some(scope) => scope,
            None => self.listed_scope(entry, None),
        }
    }

    fn listed_scope(&mut self, entry: Entry<'_>, parent: Option<ScopeId>) -> ScopeId {
        let decl = self.b.decl(entry.name(), DeclKind::Module);
        let scope = self.b.member_scope(decl);
        self.b.facts[scope].parent = parent;
        self.list(entry, decl);
        self.declared.insert(entry.name().to_string(), decl);
        scope
    }

    /// Lets other files find a declaration, wherever it is nested.
    pub(super) fn list(&mut self, entry: Entry<'_>, decl: rkg_graph::DeclId) {
        let value = self.b.named(decl);
        let top = ScopeId::FILE;
        self.b
            .bind(top, entry.name(), Space::TYPE, value, Exposure::LOCAL);
    }

    fn scope_seeing(&mut self, namespace: &str, parent: Option<ScopeId>) -> ScopeId {
        let scope = self.b.new_scope(parent);
        self.see_namespace(scope, namespace);
        scope
    }

    /// Unlike a using, this brings the namespaces inside it as well as the types.
    fn see_namespace(&mut self, scope: ScopeId, name: &str) {
        let members = self.request(Request::Members { within: "", name });
        self.b.glob_in(scope, members, Exposure::LOCAL).privileged = true;
    }

    pub(super) fn request(&mut self, request: Request<'_>) -> ExprId {
        self.b.file_module(request.path())
    }
}

/// The names in `global::A.B<C>`, which are `A` and `B`.
fn segments(node: Node<'_>) -> Vec<&'static str> {
    let chain = std::iter::successors(Some(node), |link| link.field("qualifier"));
    let last_names = chain.map(|link| link.field("name").unwrap_or(link));
    let identifiers = last_names.map(|name| name.child("identifier").unwrap_or(name));
    let mut names: Vec<_> = identifiers.map(|name| name_of(name).as_str()).collect();
    names.reverse();
    names
}
