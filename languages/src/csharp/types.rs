//! Types as they are written, each as a value that has it.

use rkg_graph::{DeclId, Expr, ExprId, Name, SiteKind, Space, Variance};

use super::entries::Request;
use super::{Walker, name_of};
use crate::builder::declared::NamedType;
use crate::dotnet::with_arity;
use crate::syntax::Node;

/// The prelude starts with a `_` what the language has syntax for and the library no name.
pub(super) const ARRAY: &str = "_Array`1";
pub(super) const COLLECTION: &str = "_Collection`1";
pub(super) const REF_STRUCT: &str = "_RefStruct";
pub(super) const UNTYPED: &str = "_Untyped";
pub(super) const STRUCT: &str = "_Struct`1";

/// A name with its type arguments, as in `List<int>`.
pub(super) struct SimpleName<'t> {
    pub identifier: Node<'t>,
    /// With its arity.
    pub bound: Name,
    pub arguments: Vec<ExprId>,
}

impl Walker<'_> {
    pub(super) fn ty(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "predefined_type" => self.keyword_type(node.text()),
            "identifier" if node.text() == "dynamic" => ExprId::UNKNOWN,
            "identifier" if matches!(node.text(), "nint" | "nuint") => self.keyword_type("long"),
            "array_type" => {
                let element = self.field_type(node, "type");
                let sizes = node.field("rank");
                sizes.into_iter().for_each(|sizes| self.statements(sizes));
                let is_grid = sizes.is_some_and(|sizes| sizes.child(",").is_some());
                let array = if is_grid { "_Grid`1" } else { ARRAY };
                self.b.builtin_instance(array, &[element])
            }
            "nullable_type" => {
                let inner = self.field_type(node, "type");
                self.nullable(inner)
            }
            "pointer_type" | "ref_type" | "scoped_type" => self.field_type(node, "type"),
            "tuple_type" => {
                let mut parts = Vec::new();
                for element in node.children() {
                    let name = element.field("name").map(name_of);
                    parts.push((name, self.field_type(element, "type")));
                }
                self.tuple(&parts)
            }
            _ => match self.named_type(node) {
                Some(named) => {
                    self.b.site(SiteKind::Read, named.applied, named.name);
                    self.b.instance(named.applied)
                }
                None => ExprId::UNKNOWN,
            },
        }
    }

    /// A type as a value, or a namespace.
    pub(super) fn class_of(&mut self, node: Node<'_>) -> ExprId {
        let instance = self.ty(node);
        self.b.class_of(instance)
    }

    pub(super) fn field_type(&mut self, node: Node<'_>, field: &str) -> ExprId {
        node.field(field).map_or(ExprId::UNKNOWN, |ty| self.ty(ty))
    }

    /// `None` for `var`.
    pub(super) fn declared_type(&mut self, node: Node<'_>) -> Option<ExprId> {
        let ty = node.field("type")?;
        let is_var = ty.field("type").unwrap_or(ty).kind() == "implicit_type";
        (!is_var).then(|| self.ty(ty))
    }

    pub(super) fn keyword_type(&mut self, keyword: &str) -> ExprId {
        let name = match keyword {
            "bool" => "Boolean",
            "byte" => "Byte",
            "sbyte" => "SByte",
            "char" => "Char",
            "short" => "Int16",
            "ushort" => "UInt16",
            "int" => "Int32",
            "uint" => "UInt32",
            "long" | "nint" => "Int64",
            "ulong" | "nuint" => "UInt64",
            "float" => "Single",
            "double" => "Double",
            "decimal" => "Decimal",
            "string" => "String",
            "void" => "Void",
            _ => "Object",
        };
        self.b.builtin_instance(name, &[])
    }

    /// `T?`, which is another type only if `T` is a struct.
    pub(super) fn nullable(&mut self, ty: ExprId) -> ExprId {
        self.b.unwrapped(ty, "_nullable")
    }

    /// The value where it is known not to be null.
    pub(super) fn present(&mut self, value: ExprId) -> ExprId {
        self.b.unwrapped(value, "_present")
    }

    pub(super) fn awaited(&mut self, value: ExprId) -> ExprId {
        self.b.unwrapped(value, "_awaited")
    }

    /// A tuple. One with names is an object with those members as well.
    pub(super) fn tuple(&mut self, parts: &[(Option<Name>, ExprId)]) -> ExprId {
        let values = parts.iter().map(|(_, value)| *value);
        let tuple = self.b.expr(Expr::Tuple(values.collect()));
        match parts.iter().any(|(name, _)| name.is_some()) {
            true => self.b.object(with_names(parts), Space::VALUE, Some(tuple)),
            false => tuple,
        }
    }

    pub(super) fn simple_name<'t>(&mut self, node: Node<'t>) -> SimpleName<'t> {
        let identifier = node.child("identifier").unwrap_or(node);
        let list = node.child("type_argument_list");
        let written = list.into_iter().flat_map(Node::children);
        // `typeof(Dictionary<,>)` has only its commas to count.
        let commas = |list: Node<'_>| list.tokens().filter(|one| one.kind() == ",").count();
        SimpleName {
            identifier,
            bound: with_arity(name_of(identifier), list.map_or(0, |it| commas(it) + 1)),
            arguments: written.map(|argument| self.ty(argument)).collect(),
        }
    }

    pub(super) fn named_type<'t>(&mut self, node: Node<'t>) -> Option<NamedType<'t>> {
        self.type_bound_as(node, |name| name)
    }

    /// A named type whose last name is bound as `spell` has it.
    pub(super) fn type_bound_as<'t>(
        &mut self,
        node: Node<'t>,
        spell: fn(Name) -> Name,
    ) -> Option<NamedType<'t>> {
        let outer = match node.kind() {
            "identifier" | "generic_name" => None,
            "alias_qualified_name" => Some(match node.field("alias")? {
                alias if alias.text() == "global" => self.request(Request::Root),
                alias => self.b.lookup(name_of(alias), Space::TYPE),
            }),
            "qualified_name" => {
                let outer = self.named_type(node.field("qualifier")?)?;
                self.b.site(SiteKind::Read, outer.applied, outer.name);
                Some(outer.applied)
            }
            _ => return None,
        };
        let name = self.simple_name(node.field("name").unwrap_or(node));
        let generic = match outer {
            Some(outer) => self.b.member(outer, spell(name.bound), Space::TYPE),
            None => self.b.lookup(spell(name.bound), Space::TYPE),
        };
        Some(NamedType {
            name: name.identifier,
            applied: self.b.apply(generic, &name.arguments),
        })
    }

    /// Declares the type parameters of a type or a function, in a new scope if it has any.
    pub(super) fn type_parameters(&mut self, decl: DeclId, node: Node<'_>) -> Vec<DeclId> {
        let names = type_parameter_names(node);
        if names.is_empty() {
            return Vec::new();
        }
        self.b.enter_scope();
        let declared = names.iter().map(|name| self.b.type_parameter(*name));
        let (parameters, values): (Vec<_>, Vec<_>) = declared.unzip();
        self.b.facts[decl].type_parameters = values.into();

        for (written, parameter) in type_parameter_nodes(node).zip(&parameters) {
            self.b.facts[*parameter].variance = match (written.child("out"), written.child("in")) {
                (Some(_), _) => Variance::Covariant,
                (_, Some(_)) => Variance::Contravariant,
                _ => Variance::Invariant,
            };
        }

        let clauses = node.children();
        for clause in clauses.filter(|one| one.kind() == "type_parameter_constraints_clause") {
            let bounds = clause.children().filter_map(|one| one.field("type"));
            let bounds = bounds.filter(|ty| !matches!(ty.text(), "notnull" | "unmanaged"));
            let mut bounds: Vec<_> = bounds.map(|ty| self.ty(ty)).collect();
            let name = clause.first_child().map(name_of);
            if let Some(index) = names.iter().position(|one| Some(*one) == name) {
                let mut written = clause.children().map(Node::text);
                if written.any(|bound| matches!(bound, "struct" | "unmanaged")) {
                    let own = self.b.facts[decl].type_parameters[index];
                    bounds.insert(0, self.b.builtin_instance(STRUCT, &[own]));
                }
                self.b.facts[parameters[index]].bases = bounds.into();
            }
        }
        parameters
    }
}

pub(super) fn type_parameter_names(declaration: Node<'_>) -> Vec<Name> {
    let names = type_parameter_nodes(declaration).filter_map(|one| one.field("name"));
    names.map(name_of).collect()
}

fn type_parameter_nodes(declaration: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let parameters = declaration.children_under("type_parameter_list");
    parameters.filter(|one| one.field("name").is_some())
}

/// The parts of a tuple or an anonymous object that can be named.
pub(super) fn with_names(parts: &[(Option<Name>, ExprId)]) -> impl Iterator<Item = (Name, ExprId)> {
    parts
        .iter()
        .filter_map(|&(name, value)| Some((name?, value)))
}
