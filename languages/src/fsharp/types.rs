//! Types as they are written, each as a value that has it, and type variables.

use rkg_graph::{DeclId, DeclKind, Expr, ExprId, Name, Parameter, Space};

use super::Walker;
use super::names::{last_name, plain};
use crate::dotnet::with_arity;
use crate::syntax::Node;

/// The types of the prelude that the language has syntax for.
pub(super) const ARRAY: &str = "array";
pub(super) const LIST: &str = "list";
pub(super) const SEQUENCE: &str = "seq";
pub(super) const OPTION: &str = "option";
pub(super) const UNIT: &str = "unit";
pub(super) const STRING: &str = "String";
pub(super) const BOOLEAN: &str = "Boolean";

/// How many type variables around a type are searched for one of its own.
const MAX_VARIABLES: usize = 256;

impl Walker {
    pub(super) fn ty(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "type_variable" => {
                let variable = self.type_variable(node);
                self.b.instance_of(variable)
            }
            "constraint" => {
                let bound = self.field_type(node);
                let Some(variable) = node.first_child().map(|it| self.type_variable(it)) else {
                    return bound;
                };
                let bounds = self.b.facts[variable].bases.iter().copied();
                self.b.facts[variable].bases = bounds.take(MAX_VARIABLES).chain([bound]).collect();
                self.b.instance_of(variable)
            }
            "array_type" => {
                let element = self.types_in(node);
                self.b.builtin_instance(ARRAY, &element)
            }
            "tuple_type" => {
                let parts = self.types_in(node);
                self.b.expr(Expr::Tuple(parts.into()))
            }
            "function_type" => {
                let mut parts = self.types_in(node);
                let result = parts.pop().unwrap_or(ExprId::UNKNOWN);
                self.curried_type(&parts, result)
            }
            "labelled_type" => self.field_type(node),
            "group_type" => self
                .types_in(node)
                .first()
                .copied()
                .unwrap_or(ExprId::UNKNOWN),
            "record_type" => {
                let fields = node
                    .children()
                    .filter_map(|it| Some((it.field("name")?, it)));
                let fields = fields.map(|(name, it)| (plain(name), self.field_type(it)));
                let fields: Vec<_> = fields.collect();
                self.b.object(fields, Space::VALUE, None)
            }
            _ => match self.named_type(node) {
                Some((named, name)) => {
                    self.read(named, name);
                    self.b.instance(named)
                }
                None => ExprId::UNKNOWN,
            },
        }
    }

    /// The type that is written in the field `type`, if one is.
    pub(super) fn field_type(&mut self, node: Node<'_>) -> ExprId {
        node.field("type").map_or(ExprId::UNKNOWN, |it| self.ty(it))
    }

    fn types_in(&mut self, node: Node<'_>) -> Vec<ExprId> {
        node.children().map(|it| self.ty(it)).collect()
    }

    pub(super) fn type_arguments(&mut self, generic: Node<'_>) -> Vec<ExprId> {
        let list = generic.child("type_arguments");
        list.map_or(Vec::new(), |list| self.types_in(list))
    }

    /// A type as a value, with its arguments, and the last name in it. It makes no site of its own.
    pub(super) fn named_type<'t>(&mut self, node: Node<'t>) -> Option<(ExprId, Node<'t>)> {
        let (path, arguments) = match node.kind() {
            "generic" => (node.first_child()?, self.type_arguments(node)),
            "postfix_type" => {
                let before = node.first_child()?;
                let arguments = match before.child(",") {
                    Some(_) if before.kind() == "group_type" => self.types_in(before),
                    _ => vec![self.ty(before)],
                };
                (node.field("name")?, arguments)
            }
            _ => (node, Vec::new()),
        };
        let name = last_name(path)?;
        let key = with_arity(plain(name), arguments.len());
        let generic = self.qualified(path, key, Space::TYPE);
        Some((self.b.apply(generic, &arguments), name))
    }

    /// The function that takes `parameters` one after the other.
    pub(super) fn curried_type(&mut self, parameters: &[ExprId], result: ExprId) -> ExprId {
        let unnamed = |value: &ExprId| Parameter::required(Name::default(), *value);
        let decl = self.b.decl(Name::default(), DeclKind::Function);
        self.set_curried(decl, parameters.iter().map(unnamed).collect(), result);
        self.b.named(decl)
    }

    pub(super) fn set_curried(&mut self, decl: DeclId, parameters: Vec<Parameter>, result: ExprId) {
        let signature = self.b.set_signature(decl, parameters, result);
        (signature.is_curried, signature.lenient) = (true, true);
    }

    /// A type variable is declared by its first use.
    fn type_variable(&mut self, node: Node<'_>) -> DeclId {
        let name = variable_name(node);
        let mut visible = self.type_variables.iter().rev().take(MAX_VARIABLES);
        match visible.find(|(other, _)| *other == name) {
            Some((_, known)) => *known,
            None => self.new_type_variable(name),
        }
    }

    fn new_type_variable(&mut self, name: Name) -> DeclId {
        let decl = self.b.decl(name, DeclKind::TypeParameter);
        self.type_variables.push((name, decl));
        decl
    }

    /// Declares the type parameters that are written after the name of `node`, without constraints.
    pub(super) fn declare_type_parameters(&mut self, node: Node<'_>) {
        for variable in type_parameters(node) {
            self.new_type_variable(variable_name(variable));
        }
    }

    pub(super) fn constrain_type_parameters(&mut self, node: Node<'_>) {
        let lists = node.children_of("type_parameters");
        let all = lists.flat_map(Node::children).chain(node.children());
        for constraint in all.filter(|it| it.kind() == "constraint" && it.role().is_empty()) {
            self.ty(constraint);
        }
    }

    /// Walks the declaration `node`, and makes `decl` generic over the type variables that it
    /// declares or is the first to use.
    pub(super) fn generic<T>(
        &mut self,
        decl: DeclId,
        node: Node<'_>,
        walk: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.type_variables.len();
        self.declare_type_parameters(node);
        self.constrain_type_parameters(node);
        let walked = walk(self);
        let own = self.type_variables.split_off(outer);
        self.set_type_parameters(decl, &own);
        walked
    }

    pub(super) fn set_type_parameters(&mut self, decl: DeclId, variables: &[(Name, DeclId)]) {
        let instances = variables.iter().map(|(_, one)| self.b.instance_of(*one));
        self.b.facts[decl].type_parameters = instances.collect();
    }

    /// What going through a collection gives.
    pub(super) fn element_of(&mut self, collection: ExprId) -> ExprId {
        let element = self.b.builtin("$element");
        self.b.call(element, &[collection])
    }

    pub(super) fn part_of(&mut self, tuple: ExprId, index: usize) -> ExprId {
        match tuple {
            ExprId::UNKNOWN => tuple,
            _ => self.b.element(tuple, index as u32, ExprId::UNKNOWN),
        }
    }

    pub(super) fn parameter_of(&mut self, function: ExprId, index: usize) -> ExprId {
        match function {
            ExprId::UNKNOWN => function,
            _ => self.b.parameter_of(function, index as u32),
        }
    }

    pub(super) fn result_of(&mut self, function: ExprId) -> ExprId {
        match function {
            ExprId::UNKNOWN => function,
            _ => self.b.expr(Expr::Result(function)),
        }
    }
}

pub(super) fn type_parameters(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let lists = node.children_of("type_parameters");
    lists
        .flat_map(Node::children)
        .filter(|it| it.kind() == "type_variable")
}

/// `'T` and `^T` are one variable.
pub(super) fn variable_name(node: Node<'_>) -> Name {
    Name::from(node.text().get(1..).unwrap_or_default().trim_start())
}
