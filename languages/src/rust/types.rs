//! Paths, types and generics.

use rkg_graph::{Argument, DeclId, Expr, ExprId, Name, Passing, Space};

use super::Walker;
use super::inference::Expected;
use super::items::own_associated;
use super::routes::Route;
use crate::spelling::is_capitalised_past_underscores;
use crate::syntax::Node;

const SLICE: &str = "__Slice";
const POINTER: &str = "__Pointer";

impl Walker {
    pub(super) fn optional_type(&mut self, node: Option<Node<'_>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.ty(node))
    }

    /// A value of the type that is written.
    pub(super) fn ty(&mut self, node: Node<'_>) -> ExprId {
        self.filled(node, ExprId::UNKNOWN)
    }

    /// As [`ty`](Self::ty), for a collection of `item`, which its `_` then stands for.
    pub(super) fn filled(&mut self, node: Node<'_>, item: ExprId) -> ExprId {
        match node.kind() {
            "type_identifier" if node.text() == "_" => item,
            "type_identifier" | "scoped_type_identifier" | "identifier" | "scoped_identifier" => {
                let named = self.read_path(node, Space::TYPE);
                let applied = self.with_defaults(named, node);
                self.b.instance(applied)
            }
            "generic_type" => self.generic_type(node, item),
            "primitive_type" => self.b.builtin_instance(node.text(), &[]),
            "reference_type" | "higher_ranked_trait_bound" => {
                self.optional_type(node.field("type"))
            }
            "abstract_type" | "dynamic_type" => self.optional_type(node.field("trait")),
            "pointer_type" => {
                let pointee = self.optional_type(node.field("type"));
                self.b.builtin_instance(POINTER, &[pointee])
            }
            "array_type" => {
                self.optional(node.field("length"), Expected::NOTHING);
                let element = node.field("element").map(|ty| self.filled(ty, item));
                self.slice_of(element.unwrap_or(item))
            }
            "tuple_type" => {
                let parts: Vec<_> = node.children().map(|part| self.ty(part)).collect();
                match parts[..] {
                    [only] if node.child(",").is_none() => only,
                    _ => self.b.expr(Expr::Tuple(parts.into())),
                }
            }
            "bounded_type" | "trait_bounds" => match &self.bounds(Some(node))[..] {
                [only] => *only,
                several => self.b.expr(Expr::Intersection(several.into())),
            },
            "function_type" => self.function_type(node),
            "unit_type" => self.b.expr(Expr::Tuple(Box::default())),
            "never_type" => self.b.expr(Expr::Null),
            "macro_invocation" | "block" => {
                self.expression(node, Expected::NOTHING);
                ExprId::UNKNOWN
            }
            _ => ExprId::UNKNOWN,
        }
    }

    /// A type that is written without type arguments has the defaults of its parameters.
    fn with_defaults(&mut self, generic: ExprId, written: Node<'_>) -> ExprId {
        if written.text().starts_with("Self") || self.parameter_named(written).is_some() {
            return generic;
        }
        let arguments = Box::default();
        self.b.expr(Expr::Apply { generic, arguments })
    }

    pub(super) fn slice_of(&mut self, element: ExprId) -> ExprId {
        self.b.builtin_instance(SLICE, &[element])
    }

    fn function_type(&mut self, node: Node<'_>) -> ExprId {
        let list = node.children_in("parameters");
        let written = list.map(|one| match one.kind() {
            "parameter" => self.optional_type(one.field("type")),
            _ => self.ty(one),
        });
        let parameters: Vec<_> = written.collect();
        let mut result = self.optional_type(node.field("return_type"));
        if node.text().starts_with("AsyncFn") {
            result = self.future(result);
        }
        self.b.function_type(&parameters, result)
    }

    /// The type that an `impl` extends, with no convention applied to its name.
    pub(super) fn extended_type(&mut self, node: Node<'_>) -> ExprId {
        if node.kind() != "generic_type" || head_name(node) == "Result" {
            return self.ty(node);
        }
        let applied = self.read_path(node, Space::TYPE);
        self.b.instance(applied)
    }

    fn generic_type(&mut self, node: Node<'_>, mut item: ExprId) -> ExprId {
        let name = last_name(node).text();
        if item != ExprId::UNKNOWN && (name == "Option" || name.ends_with("Result")) {
            item = self.tried(item);
        }
        let path = node.field("type");
        let generic = path.map_or(ExprId::UNKNOWN, |path| self.read_path(path, Space::TYPE));
        let applied = self.applied(generic, node.field("type_arguments"), item);
        let applied = if applied == generic {
            self.with_defaults(generic, node)
        } else {
            applied
        };
        let written = self.b.instance(applied);

        // By convention a library's `Result<T>` is the standard one with its own error.
        let first = match &self.b.facts[applied] {
            Expr::Apply { arguments, .. } if arguments.len() == 1 => arguments[0].value,
            _ => return written,
        };
        if !name.ends_with("Result") {
            return written;
        }
        let standard = self.b.builtin_instance("Result", &[first]);
        if name == "Result" {
            let (value, to) = (written, standard);
            return self.b.expr(Expr::Narrow { value, to });
        }
        // A longer name may be a type of its own, whose members must come first.
        let fallback = self.b.builtin_instance("__Guard", &[standard]);
        self.b.expr(Expr::Intersection([written, fallback].into()))
    }

    /// `generic` with the type arguments in `list`. See [`filled`](Self::filled) for `item`.
    pub(super) fn applied(
        &mut self,
        generic: ExprId,
        list: Option<Node<'_>>,
        item: ExprId,
    ) -> ExprId {
        let written = list.into_iter().flat_map(Node::children);
        let written = written.filter(|one| !matches!(one.kind(), "lifetime" | "trait_bounds"));
        let written: Vec<_> = written.collect();
        let is_map = written.len() > 1
            && list
                .and_then(Node::parent)
                .is_some_and(|ty| head_name(ty) != "Result");

        let mut arguments = Vec::new();
        for (index, node) in (0..).zip(written) {
            let hole = match index {
                _ if item == ExprId::UNKNOWN => item,
                _ if is_map => self.element(item, index),
                0 => item,
                _ => ExprId::UNKNOWN,
            };
            arguments.push(match node.field("name") {
                Some(name) if node.kind() == "type_binding" => Argument {
                    value: self.optional_type(node.field("type")),
                    passing: Passing::Labelled(name.name()),
                },
                _ => Argument::positional(self.filled(node, hole)),
            });
        }
        if arguments.is_empty() {
            return generic;
        }
        let arguments = arguments.into();
        self.b.expr(Expr::Apply { generic, arguments })
    }

    /// What a path names, with a site for its use.
    pub(super) fn read_path(&mut self, node: Node<'_>, space: Space) -> ExprId {
        let named = self.path(node, space);
        let name = last_name(node);
        let used = match self.b.facts[named] {
            Expr::Apply { generic, .. } => generic,
            _ => named,
        };
        if name.text() != "Self" && self.parameter_named(node).is_none() {
            self.b.read(used, name);
        }
        named
    }

    /// What a path names. The types that it passes through get sites, and its last name does not.
    pub(super) fn path(&mut self, node: Node<'_>, space: Space) -> ExprId {
        match node.kind() {
            "identifier" | "type_identifier" => self.b.lookup(node.name(), space),
            "self" | "super" => self.b.lookup(node.name(), Space::TYPE),
            "crate" => self.route(Route::Crate),
            "metavariable" if node.text() == "$crate" => self.route(Route::Crate),
            "scoped_identifier" | "scoped_type_identifier" => self.scoped_path(node, space),
            "generic_type" | "generic_type_with_turbofish" => {
                let path = node.field("type");
                let generic = path.map_or(ExprId::UNKNOWN, |path| self.path(path, space));
                self.applied(generic, node.field("type_arguments"), ExprId::UNKNOWN)
            }
            "bracketed_type" => {
                let ty = self.optional_type(node.first_child());
                self.b.type_of(ty)
            }
            _ => ExprId::UNKNOWN,
        }
    }

    fn scoped_path(&mut self, node: Node<'_>, space: Space) -> ExprId {
        let Some(name) = node.field("name") else {
            return ExprId::UNKNOWN;
        };
        let Some(prefix) = node.field("path") else {
            return self.rooted(name.name(), space);
        };
        if let Some(qualified) = prefix.child("qualified_type") {
            let ty = self.optional_type(qualified.field("type"));
            let implemented = self.optional_type(qualified.field("alias"));
            return self.trait_member(ty, implemented, name.name(), space);
        }
        // Modules are spelt in lower case, and are not worth a site each time that they are passed.
        let of = match is_capitalised(last_name(prefix)) {
            true => self.read_path(prefix, Space::TYPE),
            false => self.path(prefix, Space::TYPE),
        };
        let member = self.b.member(of, name.name(), space);
        if prefix.text() == "Self" && space == Space::TYPE {
            let own = self.b.lookup(own_associated(name), space);
            return self.b.first_of(&[own, member]);
        }
        member
    }

    /// `<ty as interface>::name`.
    fn trait_member(&mut self, ty: ExprId, interface: ExprId, name: Name, space: Space) -> ExprId {
        let [member, declared] = [ty, interface].map(|instance| {
            let of = self.b.type_of(instance);
            self.b.member(of, name, space)
        });
        let implemented = self.b.expr(Expr::Implementation { member, interface });
        self.b.first_of(&[implemented, declared])
    }

    /// `::name`: a crate or, in the 2015 edition, an item at the root of this one.
    pub(super) fn rooted(&mut self, name: Name, space: Space) -> ExprId {
        let root = self.route(Route::OldRoot);
        let choices = [self.b.member(root, name, space), self.extern_module(&name)];
        self.b.first_of(&choices)
    }

    pub(super) fn extern_module(&mut self, name: &str) -> ExprId {
        let choices = [self.b.builtin(name), self.route(Route::Extern(name))];
        self.b.first_of(&choices)
    }

    /// Declares the type parameters of `item`, in a new scope if the current one is not its own.
    pub(super) fn generics(&mut self, decl: DeclId, item: Node<'_>) {
        let has_own_scope = item.kind().starts_with("function")
            || matches!(item.kind(), "impl_item" | "trait_item");
        if !has_own_scope {
            self.b.enter_scope();
        }
        let written = item.children_in("type_parameters").filter_map(|node| {
            let name = node.field("name").filter(|name| name.kind() != "lifetime");
            name.map(|name| (node, name.name()))
        });
        let mut parameters = Vec::new();
        for (node, name) in written {
            let (parameter, instance) = self.b.type_parameter(name);
            self.type_parameters.insert((self.b.scope, name), parameter);
            self.b.facts[parameter].bases = self.bounds(node.field("bounds")).into();
            self.b.facts[parameter].value = self.optional_type(node.field("default_type"));
            parameters.push(instance);
        }
        self.b.facts[decl].type_parameters = parameters.into();

        for predicate in item.children_under("where_clause") {
            let bounds = self.bounds(predicate.field("bounds"));
            let left = predicate.field("left");
            if let Some(parameter) = left.and_then(|left| self.parameter_named(left)) {
                self.b.add_bases(parameter, bounds);
            }
        }
    }

    /// The type parameter in scope that `node` is the name of.
    pub(super) fn parameter_named(&self, node: Node<'_>) -> Option<DeclId> {
        let name = node.kind().ends_with("identifier").then(|| node.name())?;
        let mut scopes = self.b.scopes_from(self.b.scope);
        scopes.find_map(|scope| self.type_parameters.get(&(scope, name)).copied())
    }

    pub(super) fn bounds(&mut self, list: Option<Node<'_>>) -> Vec<ExprId> {
        let written = list.into_iter().flat_map(Node::children);
        written.filter_map(|bound| self.bound(bound)).collect()
    }

    pub(super) fn bound(&mut self, node: Node<'_>) -> Option<ExprId> {
        let is_trait = !matches!(
            node.kind(),
            "lifetime" | "use_bounds" | "removed_trait_bound"
        );
        is_trait.then(|| self.ty(node))
    }
}

/// The name that a path ends in, before any type arguments.
pub(super) fn last_name(node: Node<'_>) -> Node<'_> {
    let inner = match node.kind() {
        "generic_type" | "generic_type_with_turbofish" => node.field("type"),
        "generic_function" => node.field("function"),
        "scoped_identifier" | "scoped_type_identifier" => node.field("name"),
        "field_expression" => node.field("field"),
        _ => None,
    };
    inner.map_or(node, last_name)
}

/// The name of the declaration that a type is an instance of.
pub(super) fn head_name(ty: Node<'_>) -> Name {
    let inner = match ty.kind() {
        "array_type" => return SLICE.into(),
        "pointer_type" => return POINTER.into(),
        "tuple_type" if ty.child(",").is_none() => ty.first_child(),
        "tuple_type" | "unit_type" => return "__Tuple".into(),
        "function_type" => return "__Fn".into(),
        "reference_type" => ty.field("type"),
        "dynamic_type" => ty.field("trait"),
        "bounded_type" => ty.first_child(),
        _ => None,
    };
    inner.map_or_else(|| last_name(ty).name(), head_name)
}

/// Whether a name is spelt as a type, a variant or a constant is.
pub(super) fn is_capitalised(name: Node<'_>) -> bool {
    is_capitalised_past_underscores(name.text())
}
