//! Calls and annotations as they are written, in one shape for the languages that have both.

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
