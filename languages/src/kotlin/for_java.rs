//! What Java sees of Kotlin's declarations: accessors, static members, and other names.
//!
//! Each is a [foreign](Space::FOREIGN) binding, which leads to the symbol of what was written.

use rkg_graph::{DeclId, DeclKind, Exposure, ExprId, Name, Parameter, ScopeId, Space};

use super::declarations::{annotations_of, has_modifier};
use super::properties::is_mutable;
use super::{Class, Home, SOURCE, Walker};
use crate::java::accessors::{getter_name, setter_name};
use crate::java::packages::FACADE;
use crate::syntax::Node;

const METHOD: Space = Space::FUNCTION.with(Space::FOREIGN);
const FIELD: Space = Space::DATA.with(Space::FOREIGN);

impl Walker {
    /// Notes the name of the class that holds the file's functions. Without one of its own, the
    /// class is named after the file.
    pub(super) fn name_facade(&mut self, root: Node<'_>) {
        if self.file_type == SOURCE {
            // Not as a text, which is no part of a file's interface.
            let name = self.b.builtin(&jvm_name(root, "file").unwrap_or_default());
            self.b
                .bind(ScopeId::FILE, FACADE.into(), FIELD, name, Exposure::LOCAL);
        }
    }

    pub(super) fn instance_for_java(&mut self, object: Class, instance: ExprId) {
        let (name, exposure) = ("INSTANCE".into(), Exposure::OUTWARD);
        self.b.bind(object.members, name, FIELD, instance, exposure);
    }

    pub(super) fn function_for_java(&mut self, decl: DeclId, node: Node<'_>, home: Home) {
        let renamed = jvm_name(node, "");
        let Some(signature) = self.b.facts[decl].signature.clone() else {
            return;
        };
        let name = renamed.unwrap_or(self.b.facts[decl].name);
        let is_as_written = renamed.is_none() && self.extended_type(decl).is_none();
        let mut scopes = scopes_for_java(node, home);
        if is_as_written && !scopes.is_empty() {
            scopes.remove(0);
        }
        self.method_for_java(decl, name, signature.parameters, signature.result, &scopes);
    }

    pub(super) fn property_for_java(
        &mut self,
        decl: DeclId,
        node: Node<'_>,
        accessors: &[Node<'_>],
        home: Home,
    ) {
        let (name, ty) = (self.b.facts[decl].name, self.b.facts[decl].value);
        let is_field = has_modifier(node, "const") || is_marked(node, "JvmField");
        if let Home::Class(class) = home
            && let Some(host) = class.host.filter(|_| is_field)
        {
            let value = self.b.named(decl);
            self.b.bind(host, name, FIELD, value, Exposure::OUTWARD);
        }
        if is_field {
            return;
        }
        let renamed = |kind: &str, target: &str| {
            let accessor = accessors.iter().find(|one| one.kind() == kind);
            let own = accessor.and_then(|accessor| jvm_name(*accessor, ""));
            own.or_else(|| jvm_name(node, target))
        };
        let scopes = scopes_for_java(node, home);
        let getter = renamed("getter", "get").unwrap_or_else(|| getter_name(&name));
        self.method_for_java(decl, getter, Vec::new(), ty, &scopes);
        if is_mutable(node) {
            let setter = renamed("setter", "set").unwrap_or_else(|| setter_name(&name));
            let parameters = vec![Parameter::required(name, ty)];
            self.method_for_java(decl, setter, parameters, ExprId::UNKNOWN, &scopes);
        }
    }

    /// Declares a method that stands for `written`. An extension's takes the receiver first.
    fn method_for_java(
        &mut self,
        written: DeclId,
        name: Name,
        mut parameters: Vec<Parameter>,
        result: ExprId,
        scopes: &[ScopeId],
    ) {
        let Some(home) = scopes.first() else {
            return;
        };
        if let Some(receiver) = self.extended_type(written) {
            parameters.insert(0, Parameter::required(super::THIS.into(), receiver));
        }
        let decl = self.b.decl(name, DeclKind::Function);
        let facts = &mut self.b.facts;
        facts[decl].symbol = facts[written].symbol;
        facts[decl].type_parameters = facts[written].type_parameters.clone();
        facts[decl].owner = facts[*home].owner;
        self.b.set_signature(decl, parameters, result);
        let value = self.b.named(decl);
        for scope in scopes {
            self.b.bind(*scope, name, METHOD, value, Exposure::OUTWARD);
        }
    }

    pub(super) fn extended_type(&self, decl: DeclId) -> Option<ExprId> {
        let owner = &self.b.facts[self.b.facts[decl].owner?];
        (owner.kind == DeclKind::Extension).then_some(owner.value)
    }
}

/// Where Java finds a declaration: in its home, and a companion's static one in the class too.
fn scopes_for_java(node: Node<'_>, home: Home) -> Vec<ScopeId> {
    match home {
        _ if has_modifier(node, "private") => Vec::new(),
        Home::File => vec![ScopeId::FILE],
        Home::Class(class) => {
            let host = class.host.filter(|_| is_marked(node, "JvmStatic"));
            [class.members].into_iter().chain(host).collect()
        }
        Home::Block => Vec::new(),
    }
}

fn is_marked(node: Node<'_>, annotation: &str) -> bool {
    annotations_of(node).any(|(name, _)| name == annotation)
}

/// The name that `@target:JvmName` gives, or with an empty target, that a plain `@JvmName` does.
fn jvm_name(node: Node<'_>, target: &str) -> Option<Name> {
    let named = annotations_of(node).filter(|(name, _)| *name == "JvmName");
    let mut lists = named.filter_map(|(_, arguments)| arguments);
    let list = lists.find(|list| {
        let annotation = list.parent().and_then(Node::parent);
        annotation.is_some_and(|whole| whole.text()[1..].starts_with(target))
    })?;
    let mut parts = list.descendants();
    parts.find_map(|part| (part.kind() == "string_content").then(|| part.name()))
}
