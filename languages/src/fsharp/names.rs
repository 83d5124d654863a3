//! Names: how they are spelt, bound and looked up, alone and after dots.

use rkg_graph::{Exposure, Expr, ExprId, Name, ScopeId, SiteKind, Space, SymbolKind};

use super::{PRELUDE, Walker};
use crate::spelling::is_capitalised;
use crate::syntax::Node;

/// An identifier without its backticks, or an operator or an active pattern without its brackets.
pub(super) fn plain(node: Node<'_>) -> Name {
    let text = node.text();
    if let Some(inner) = text.strip_prefix('(').and_then(|it| it.strip_suffix(')')) {
        let parts: Vec<_> = inner
            .split('|')
            .map(|it| it.trim().trim_matches('`'))
            .collect();
        return Name::from(&parts.join("|"));
    }
    match text.strip_prefix("``").and_then(|it| it.strip_suffix("``")) {
        Some(quoted) => Name::from(quoted),
        None => node.name(),
    }
}

pub(super) fn of_pattern(case: &str) -> Name {
    Name::from(&format!("| {case}"))
}

pub(super) fn of_label(field: Name) -> Name {
    Name::from(&format!(". {field}"))
}

/// For the record that has just these fields.
pub(super) fn of_labels(mut fields: Vec<Name>) -> Name {
    fields.sort_unstable();
    let fields: Vec<_> = fields.iter().map(|field| field.as_str()).collect();
    Name::from(&format!("{{{}", fields.join(";")))
}

pub(super) fn of_attribute(name: &str) -> Name {
    Name::from(&format!("[<{}", short_attribute(name)))
}

pub(super) fn short_attribute(name: &str) -> &str {
    name.strip_suffix("Attribute").unwrap_or(name)
}

/// A custom operation of a computation expression.
pub(super) fn of_operation(keyword: &str) -> Name {
    Name::from(&format!("{{ {keyword}"))
}

/// The last identifier of `A.B.c` or `f<'T>`.
pub(super) fn last_name(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        "identifier" => Some(node),
        "dot" => node.field("name"),
        "generic" => last_name(node.first_child()?),
        _ => None,
    }
}

/// The names in `A.B.c`, in order.
pub(super) fn segments(node: Node<'_>) -> Vec<Name> {
    let all = node.subtree();
    all.filter(|it| it.kind() == "identifier")
        .map(plain)
        .collect()
}

impl Walker {
    /// Binds a name for the code that follows, and as a member of the module or namespace.
    pub(super) fn define(&mut self, name: Name, space: Space, value: ExprId) {
        self.define_privately(name, space, value);
        if self.file_type != PRELUDE {
            self.export(name, space, value);
        }
    }

    pub(super) fn define_privately(&mut self, name: Name, space: Space, value: ExprId) {
        if self.file_type == PRELUDE {
            return self
                .b
                .bind(self.b.scope, name, space, value, Exposure::PUBLIC);
        }
        // Code that has looked the name up must not see what it means from here on.
        let sought = self.sought.get(&(name, space));
        if sought.is_some_and(|latest| latest.0 >= self.b.scope.0) {
            self.b.enter_scope();
        }
        match self.earlier_place(self.b.scope, name, space) {
            Some(place) => self.b.facts[self.b.scope].bindings[place].value = value,
            None => self
                .b
                .bind(self.b.scope, name, space, value, Exposure::LOCAL),
        }
    }

    /// Of two values with one name, such as the cases of two unions, only the later is exported.
    /// What `let` binds hides a case or a constructor, wherever that stands.
    fn export(&mut self, name: Name, space: Space, value: ExprId) {
        let scope = self.container.members;
        let Some(place) = self.earlier_place(scope, name, space) else {
            return self.b.bind(scope, name, space, value, Exposure::OUTWARD);
        };
        if self.is_let(value) || !self.is_let(self.b.facts[scope].bindings[place].value) {
            self.b.facts[scope].bindings[place].value = value;
        }
    }

    /// The binding that the next one of `scope` replaces. Extensions and qualifiers hide nothing.
    fn earlier_place(&mut self, scope: ScopeId, name: Name, space: Space) -> Option<usize> {
        let next = self.b.facts[scope].bindings.len();
        let place = *self.places.entry((scope, name, space)).or_insert(next);
        (place < next && space != Space::EXTENSION && space != Space::QUALIFIER).then_some(place)
    }

    fn note_lookup(&mut self, name: Name, space: Space) {
        let latest = ScopeId(self.b.facts.scopes.len() as u32 - 1);
        self.sought.insert((name, space), latest);
    }

    fn is_let(&self, value: ExprId) -> bool {
        let facts = &self.b.facts;
        let Expr::Decl(decl) = facts[value] else {
            return false;
        };
        let kind = facts[decl].symbol.map(|symbol| facts[symbol].kind);

        facts[decl].owner.is_none() && !kind.is_some_and(SymbolKind::is_type)
    }

    /// A name as the scopes have it, whatever local variables there are.
    pub(super) fn lookup(&mut self, name: Name, space: Space) -> ExprId {
        let bound_in = if space == Space::DATA {
            Space::VALUE
        } else {
            space
        };
        self.note_lookup(name, bound_in);
        self.b.lookup(name, space)
    }

    /// A local variable, or else a lookup.
    pub(super) fn value_named(&mut self, name: Name) -> ExprId {
        match self.b.is_local(name) {
            true => self.b.name(name, Space::VALUE),
            false => self.lookup(name, Space::VALUE),
        }
    }

    /// The modules, namespaces and perhaps types that `of` may mean.
    pub(super) fn qualifier(&mut self, of: ExprId, with_types: bool) -> ExprId {
        if let Expr::Name { name, .. } = self.b.facts[of] {
            self.note_lookup(name, Space::QUALIFIER);
        }
        self.b.expr(Expr::Qualifier { of, with_types })
    }

    /// The modules and namespaces that a path means.
    pub(super) fn module_path(&mut self, names: &[Name]) -> ExprId {
        self.path(names, false)
    }

    fn path(&mut self, names: &[Name], with_types: bool) -> ExprId {
        let mut value = None;
        for &name in names {
            let named = match value {
                None if name == "global" => {
                    value = Some(self.b.module(""));
                    continue;
                }
                None => self.lookup(name, Space::QUALIFIER),
                Some(outer) => self.b.member(outer, name, Space::QUALIFIER),
            };
            value = Some(self.qualifier(named, with_types));
        }
        value.unwrap_or(ExprId::UNKNOWN)
    }

    /// What is bound as `key` where the long name `node` looks, which no variable starts.
    pub(super) fn qualified(&mut self, node: Node<'_>, key: Name, space: Space) -> ExprId {
        match node.first_child().filter(|_| node.kind() == "dot") {
            Some(outer) => {
                let outer = self.path(&segments(outer), true);
                let member = self.b.member(outer, key, space);
                self.or_from_prelude(node, member, key)
            }
            None => self.lookup(key, space),
        }
    }

    /// What an identifier or a member names in an expression, without a site for its last name.
    /// A member is sought in `space`.
    pub(super) fn named(&mut self, node: Node<'_>, space: Space) -> ExprId {
        match (node.kind(), node.first_child(), node.field("name")) {
            ("identifier", ..) => self.value_named(plain(node)),
            ("dot", Some(object), Some(name)) => {
                let of = self.before_dot(object).0;
                self.member_of(of, plain(name), space)
            }
            ("generic", Some(generic), _) => {
                let arguments = self.type_arguments(node);
                let generic = self.named(generic, space);
                self.b.apply(generic, &arguments)
            }
            _ => self.expression(node),
        }
    }

    fn member_of(&mut self, of: ExprId, name: Name, space: Space) -> ExprId {
        if space == Space::DATA {
            self.note_label(of, name);
        }
        self.b.extended_member(of, name, space)
    }

    /// The value before a dot, and whether it may be a module or a type.
    fn before_dot(&mut self, node: Node<'_>) -> (ExprId, bool) {
        let (named, name) = match (node.kind(), node.first_child(), node.field("name")) {
            ("identifier", ..) if node.text() == "global" => return (self.b.module(""), true),
            ("identifier", ..) if !self.b.is_local(plain(node)) => {
                (self.lookup(plain(node), Space::DATA), node)
            }
            ("dot", Some(object), Some(name)) => {
                let (of, is_path) = self.before_dot(object);
                let member = self.member_of(of, plain(name), Space::DATA);
                if !is_path {
                    return (self.read(member, name), false);
                }
                (member, name)
            }
            ("generic", ..) if last_name(node).is_some_and(|it| is_capitalised(it.text())) => {
                let instance = self.ty(node);
                return (self.b.type_of(instance), false);
            }
            _ => return (self.expression(node), false),
        };
        let qualifier = self.qualifier(named, true);
        self.read(qualifier, name);
        match node.kind() {
            "dot" => (self.or_from_prelude(node, qualifier, plain(name)), true),
            _ => (qualifier, true),
        }
    }

    /// The prelude has no namespaces, so `System.String` is its `String`.
    fn or_from_prelude(&mut self, path: Node<'_>, value: ExprId, key: Name) -> ExprId {
        let roots = ["System.", "FSharp.", "Microsoft.FSharp.", "Quotations."];
        if !roots.iter().any(|root| path.text().starts_with(root)) || !is_capitalised(&key) {
            return value;
        }
        let builtin = self.b.builtin(&key);
        let choice = self.first_known(&[value, builtin, value]);
        match self.b.facts[value] {
            Expr::Qualifier { .. } => self.qualifier(choice, true),
            _ => choice,
        }
    }

    /// A site for a use of `value` at the identifier `at`.
    pub(super) fn read(&mut self, value: ExprId, at: Node<'_>) -> ExprId {
        self.b.named_site(SiteKind::Read, value, at, plain(at));
        value
    }

    pub(super) fn first_known(&mut self, choices: &[ExprId]) -> ExprId {
        match choices {
            [only] => *only,
            [ExprId::UNKNOWN, rest @ ..] => self.first_known(rest),
            _ => self.b.expr(Expr::FirstKnown(choices.into())),
        }
    }
}
