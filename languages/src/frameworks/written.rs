//! Calls and annotations as they are written, in one shape for the languages that have both.

use rkg_graph::{DeclKind, ExprId, SymbolIndex};
use rkg_resolve::Trails;

use super::Scene;
use crate::syntax::Node;

#[derive(Clone, Copy)]
pub struct WrittenArgument<'t> {
    pub label: Option<&'t str>,
    pub value: Node<'t>,
}

#[derive(Clone, Default)]
pub struct Arguments<'t>(pub Vec<WrittenArgument<'t>>);

impl<'t> Arguments<'t> {
    /// The values that have no label.
    pub fn positional(&self) -> impl Iterator<Item = Node<'t>> {
        let plain = self.0.iter().filter(|it| it.label.is_none());
        plain.map(|argument| argument.value)
    }

    pub fn at(&self, index: usize) -> Option<Node<'t>> {
        self.positional().nth(index)
    }

    pub fn labelled(&self, label: &str) -> Option<Node<'t>> {
        let found = self.0.iter().find(|it| it.label == Some(label));
        found.map(|argument| argument.value)
    }

    /// The argument of a parameter that can be given by its place or by its name.
    pub fn of(&self, index: usize, label: &str) -> Option<Node<'t>> {
        self.labelled(label).or_else(|| self.at(index))
    }
}

impl<'t> FromIterator<WrittenArgument<'t>> for Arguments<'t> {
    fn from_iter<I: IntoIterator<Item = WrittenArgument<'t>>>(arguments: I) -> Self {
        Arguments(Vec::from_iter(arguments))
    }
}

#[derive(Clone)]
pub struct WrittenCall<'t> {
    /// All of it, from its receiver to its last argument.
    pub node: Node<'t>,
    /// The callee's last name.
    pub name: Node<'t>,
    /// What stands before the dot.
    pub receiver: Option<Node<'t>>,
    pub type_arguments: Option<Node<'t>>,
    pub arguments: Arguments<'t>,
    /// The lambda after the brackets.
    pub trailing: Option<Node<'t>>,
}

/// An annotation or an attribute.
#[derive(Clone)]
pub struct Annotation<'t> {
    pub node: Node<'t>,
    /// Its last name, where its site is: what `Scene::trails_of` takes.
    pub name: Node<'t>,
    pub arguments: Arguments<'t>,
}

impl<'t> Scene<'t, '_> {
    /// The symbol of the declaration whose name is `name`.
    pub fn declared_at(&self, name: Node<'t>) -> SymbolIndex {
        let innermost = self.owner_of(name.line());
        let mut outwards = std::iter::successors(Some(innermost), |it| self.symbol(*it).parent);
        let found = outwards.find(|it| self.symbol(*it).name == name.text());
        found.unwrap_or(innermost)
    }

    /// Whether `callee` is a function of the repository that extends or takes a wanted type.
    pub fn takes(&mut self, callee: ExprId, is_wanted: fn(&Trails) -> bool) -> bool {
        let here = self.file();
        let declarations = self.declarations(here, callee);
        declarations.into_iter().any(|(file, decl)| {
            let facts = file.facts();
            let extension = facts[decl].owner.map(|owner| &facts[owner]);
            let extension = extension.filter(|it| it.kind == DeclKind::Extension);
            let parameters = facts[decl].signature.iter().flat_map(|it| &it.parameters);
            let mut types = parameters
                .map(|it| it.value)
                .chain(extension.map(|it| it.value));
            types.any(|ty| is_wanted(&self.trails_in(file, ty)))
        })
    }
}
