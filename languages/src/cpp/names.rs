//! Names with their qualifiers and template arguments.

use rkg_graph::{Expr, ExprId, Name, Space};

use super::Walker;
use super::rules::INCLUDED;
use crate::builder::Walk;
use crate::spelling::is_in_word;
use crate::syntax::Node;

/// What a name in an expression may be.
pub(super) const VALUE: Space = Space::VALUE.with(Space::MACRO);

/// `::outer::Inner<T>::last<U>`
pub(super) struct Path<'t> {
    pub is_global: bool,
    pub scopes: Vec<Node<'t>>,
    pub last: Node<'t>,
}

impl<'t> Path<'t> {
    pub fn of(node: Node<'t>) -> Path<'t> {
        let mut path = Path {
            is_global: node.kind() == "qualified_identifier" && node.field("scope").is_none(),
            scopes: Vec::new(),
            last: node,
        };
        loop {
            let inner = match path.last.kind() {
                "qualified_identifier" => path.last.fields("name").last(),
                "dependent_name" | "dependent_type" => path.last.first_child(),
                _ => None,
            };
            let Some(inner) = inner else {
                return path;
            };
            path.scopes.extend(path.last.field("scope"));
            path.last = inner;
        }
    }

    /// The last name, without its template arguments.
    pub fn identifier(&self) -> Node<'t> {
        self.last.field("name").unwrap_or(self.last)
    }

    pub fn arguments(&self) -> Option<Node<'t>> {
        self.last.field("arguments")
    }

    /// The last name, spelt in one way however it is spaced.
    pub fn name(&self) -> Name {
        let node = self.identifier();
        let text = node.text();
        let is_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '$');
        if text.chars().all(is_word) {
            return node.name();
        }
        let text = match node.kind() {
            "operator_cast" => text.split('(').next().unwrap_or(text),
            _ => text,
        };
        Name::from(&tightly(text.split_whitespace()))
    }

    /// The last name with its template arguments, as a specialisation is bound.
    pub fn specialised(&self) -> Name {
        let arguments = self.arguments().map_or("", Node::text);
        let arguments: String = arguments.split_whitespace().collect();
        Name::from(&format!("{}{arguments}", self.name()))
    }

    pub fn is_bare(&self) -> bool {
        self.scopes.is_empty() && !self.is_global
    }

    /// The qualifiers without their template arguments, with `separator` between them.
    pub fn outer(&self, separator: &str) -> String {
        let names = self.scopes.iter().map(|it| Path::of(*it).name().as_str());
        names.collect::<Vec<_>>().join(separator)
    }
}

/// Joins tokens, with a space only between two words.
pub(super) fn tightly<'a>(tokens: impl Iterator<Item = &'a str>) -> String {
    let mut text = String::new();
    for token in tokens {
        if text.ends_with(is_in_word) && token.starts_with(is_in_word) {
            text.push(' ');
        }
        text.push_str(token);
    }
    text
}

impl Walker<'_> {
    /// What a path names, with sites for all but its last name.
    pub(super) fn path(&mut self, path: &Path<'_>, space: Space) -> ExprId {
        let outer = self.qualifier(path);
        self.name_in(outer, path, space)
    }

    /// The namespace or the class that a path's last name is in, unless the name is bare.
    pub(super) fn qualifier(&mut self, path: &Path<'_>) -> Option<ExprId> {
        self.qualifiers(path).pop()
    }

    /// What each start of a path names, from the shortest.
    pub(super) fn qualifiers(&mut self, path: &Path<'_>) -> Vec<ExprId> {
        let mut all = Vec::from_iter(path.is_global.then(|| self.module(INCLUDED, "")));
        for node in &path.scopes {
            let inner = if node.kind() == "decltype" {
                let ty = self.type_specifier(*node);
                self.b.type_of(ty)
            } else {
                let step = Path::of(*node);
                let named = self.name_in(all.last().copied(), &step, Space::TYPE);
                self.b
                    .site(rkg_graph::SiteKind::Read, named, step.identifier());
                self.specialisation(all.last().copied(), &step, named)
            };
            all.push(inner);
        }
        all
    }

    /// The specialisation whose arguments are spelt as those of `path` are, or else the template.
    fn specialisation(
        &mut self,
        outer: Option<ExprId>,
        path: &Path<'_>,
        template: ExprId,
    ) -> ExprId {
        const MAX_LENGTH: usize = 100;
        if path
            .arguments()
            .is_none_or(|it| it.text().len() > MAX_LENGTH)
        {
            return template;
        }
        let exact = match outer {
            Some(outer) => self.b.member(outer, path.specialised(), Space::TYPE),
            None => self.b.lookup(path.specialised(), Space::TYPE),
        };
        let arguments = match &self.b.facts[template] {
            Expr::Apply { arguments, .. } => vec![ExprId::UNKNOWN; arguments.len()],
            _ => Vec::new(),
        };
        let exact = self.b.apply(exact, &arguments);
        // One specialisation hands over to another, and only a compiler can tell to which.
        let is_sibling = self.at.specialised == Some(path.name());
        let otherwise = if is_sibling {
            ExprId::UNKNOWN
        } else {
            template
        };
        self.b.expr(Expr::FirstKnown(Box::new([exact, otherwise])))
    }

    /// The last name of `path`, as a member of `outer` or else in scope.
    pub(super) fn name_in(
        &mut self,
        outer: Option<ExprId>,
        path: &Path<'_>,
        space: Space,
    ) -> ExprId {
        let name = path.name();
        let named = match outer {
            // `::open` may be the library's.
            Some(outer) if outer == self.module(INCLUDED, "") => {
                let ours = self.b.member(outer, name, space);
                let beyond = self.b.new_scope(None);
                let other = self.in_scope(beyond, |this| this.b.lookup(name, space));
                self.b.first_of(&[ours, other])
            }
            Some(outer) => self.b.member(outer, name, space),
            None if space.meets(Space::DATA) && self.is_foreign(path.last) => {
                self.foreign_name(name, space)
            }
            None if space.meets(Space::DATA) => self.b.name(name, space),
            None => self.b.lookup(name, space),
        };
        let arguments = self.template_arguments(path.arguments());
        self.b.apply(named, &arguments)
    }
}
