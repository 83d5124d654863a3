//! What the rules about HTTP routes share: the symbols of a route and of a mount.
//!
//! A route is added to *holders*: any symbols that stand for a router. A mount adds holders to
//! others, under a prefix. Each file states only its own part, and queries join the parts.

use rkg_graph::{EdgeKind, LabelKind, Span, SymbolId, SymbolIndex, SymbolKind, join_route};
use rkg_resolve::{NewEdge, NewSymbol};

use super::Scene;
use crate::syntax::Node;

/// The methods of HTTP, as functions, decorators and the members of a view are called.
pub const METHODS: [&str; 9] = [
    "get", "post", "put", "patch", "delete", "head", "options", "trace", "connect",
];

/// The method that a constant such as `HttpMethod.Get` or `Method::GET` is. A variable is none.
pub fn method_named(constant: &str) -> Option<String> {
    let word = super::last_word(constant).to_lowercase();
    METHODS.contains(&&*word).then_some(word)
}

/// Something as it is written, and what of the repository it names, which may be nothing.
#[derive(Clone)]
pub struct Named<'t> {
    pub at: Node<'t>,
    pub targets: Vec<SymbolId>,
}

/// A path or a prefix. A part that is no literal is written `${NAME}`, and queries fill it in if
/// it names a constant.
#[derive(Clone, Default)]
pub struct Path<'t> {
    pub text: String,
    /// Each after the name that the text has for it.
    constants: Vec<(&'t str, Named<'t>)>,
}

impl<'t> Path<'t> {
    pub fn literal(text: &str) -> Path<'t> {
        Path {
            text: text.to_owned(),
            constants: Vec::new(),
        }
    }

    pub fn computed(part: Named<'t>) -> Path<'t> {
        Path::standing_for(part.at.text(), part)
    }

    /// A constant that the framework reads by itself, so that `at` does not name it.
    pub fn constant(name: &'t str, constant: SymbolId, at: Node<'t>) -> Path<'t> {
        let targets = vec![constant];
        Path::standing_for(name, Named { at, targets })
    }

    fn standing_for(name: &'t str, part: Named<'t>) -> Path<'t> {
        Path {
            text: format!("${{{name}}}"),
            constants: vec![(name, part)],
        }
    }

    /// Appends `rest` as it is, as `+` does.
    pub fn push(&mut self, rest: Path<'t>) {
        self.text.push_str(&rest.text);
        self.constants.extend(rest.constants);
    }

    /// This below a [prefix](Route::prefix), cut where the name of a symbol would be.
    pub fn below(&self, prefix: &str) -> String {
        const MAX_PREFIX: usize = 300;

        let mut whole = join_route([prefix, &self.text]);
        whole.truncate(whole.floor_char_boundary(MAX_PREFIX));
        whole
    }

    /// `rest` below this prefix, with one slash between them.
    pub fn join(&self, rest: &Path<'t>) -> Path<'t> {
        Path {
            text: join_route([&*self.text, &*rest.text]),
            constants: [&*self.constants, &*rest.constants].concat(),
        }
    }
}

#[derive(Clone, Default)]
pub struct Route<'t> {
    /// Where it starts, if not where its node does: at its method's name, in a chain of calls.
    pub start: Option<Node<'t>>,
    /// In any case. With none, it answers every method.
    pub methods: Vec<String>,
    /// What it adds to the path of its holders.
    pub path: Path<'t>,
    /// What its holders add, as far as this file knows. It is only for the symbol's name.
    pub prefix: String,
    pub holders: Vec<SymbolId>,
    pub handlers: Vec<Named<'t>>,
    /// A lambda that handles it, whose uses become the route's.
    pub inline: Option<Node<'t>>,
    /// Whole types as they are written, each with the repository's types in it.
    pub requests: Vec<Named<'t>>,
    pub responses: Vec<Named<'t>>,
    /// Middleware, guards and what is injected.
    pub dependencies: Vec<Named<'t>>,
}

#[derive(Default)]
pub struct Mount<'t> {
    /// As [`Route::start`].
    pub start: Option<Node<'t>>,
    pub path: Path<'t>,
    /// Whether the path stands in place of the prefix that the routers have of their own.
    pub replaces: bool,
    pub holders: Vec<SymbolId>,
    /// What it adds to the holders. A group has none, and is itself the holder of its routes.
    pub routers: Vec<Named<'t>>,
    /// They are those of every route below it.
    pub dependencies: Vec<Named<'t>>,
}

impl<'t> Scene<'t, '_> {
    /// Adds a route that spans `node`. To own an inline handler's uses, `parent` must be the
    /// symbol whose they were.
    pub fn add_route(
        &mut self,
        parent: SymbolIndex,
        node: Node<'t>,
        route: Route<'t>,
    ) -> SymbolIndex {
        let methods: Vec<_> = route.methods.iter().map(|it| it.to_uppercase()).collect();
        let path = join_route([&*route.prefix, &*route.path.text]);
        let name = match methods.is_empty() {
            true => format!("ANY {path}"),
            false => format!("{} {path}", methods.join(",")),
        };
        let symbol = self.derive_from(route.start, SymbolKind::Route, &name, parent, node);
        let node = route.start.unwrap_or(node);
        self.list(symbol, LabelKind::Route, node);
        for method in &methods {
            self.label(symbol, LabelKind::Method, method, node);
        }
        self.add_prefix(symbol, &route.path, node);
        self.link_holders(symbol, &route.holders, node);
        self.link_named(symbol, EdgeKind::HandledBy, &route.handlers);
        self.describe_handler(symbol, &route);
        if let Some(lambda) = route.inline {
            self.adopt_all_in(symbol, lambda);
        }
        symbol
    }

    /// Gives a symbol the models and the dependencies of `route`. Those of a handler are those of
    /// each of its routes.
    pub fn describe_handler(&mut self, symbol: SymbolIndex, route: &Route<'t>) {
        self.link_named(symbol, EdgeKind::DependsOn, &route.dependencies);
        self.add_models(symbol, LabelKind::Request, &route.requests);
        self.add_models(symbol, LabelKind::Response, &route.responses);
    }

    pub fn add_models(&mut self, symbol: SymbolIndex, kind: LabelKind, models: &[Named<'t>]) {
        for Named { at, targets } in models {
            self.label(symbol, kind, at.text(), *at);
            self.link(symbol, EdgeKind::UsesType, targets.clone(), *at);
        }
    }

    /// Adds a mount that spans `node`.
    pub fn add_mount(
        &mut self,
        parent: SymbolIndex,
        node: Node<'t>,
        mount: Mount<'t>,
    ) -> SymbolIndex {
        let name = match (&*mount.path.text, mount.routers.first()) {
            ("", Some(router)) => format!("mount {}", super::last_word(router.at.text())),
            (path, _) => format!("mount {}", join_route([path])),
        };
        let symbol = self.derive_from(mount.start, SymbolKind::Mount, &name, parent, node);
        let node = mount.start.unwrap_or(node);
        self.add_prefix(symbol, &mount.path, node);
        if mount.replaces {
            self.list(symbol, LabelKind::Replaces, node);
        }
        self.link_holders(symbol, &mount.holders, node);
        self.link_named(symbol, EdgeKind::Mounts, &mount.routers);
        self.link_named(symbol, EdgeKind::DependsOn, &mount.dependencies);
        symbol
    }

    fn derive_from(
        &mut self,
        start: Option<Node<'t>>,
        kind: SymbolKind,
        name: &str,
        parent: SymbolIndex,
        node: Node<'t>,
    ) -> SymbolIndex {
        let Some(start) = start.filter(|start| start.line() > node.line()) else {
            return self.derive(kind, name, parent, node);
        };
        let text = node.text().get(start.range().start - node.range().start..);
        self.add_symbol(NewSymbol {
            kind,
            name,
            parent,
            span: Span {
                start_line: start.line(),
                ..node.span()
            },
            signature: text.and_then(|it| it.lines().next()).unwrap_or_default(),
        })
    }

    /// Gives a holder of this file the prefix that it has wherever it is mounted.
    pub fn add_prefix(&mut self, holder: SymbolIndex, path: &Path<'t>, at: Node<'t>) {
        if !path.text.is_empty() {
            self.label(holder, LabelKind::Segment, &path.text, at);
        }
        for (name, Named { at, targets }) in &path.constants {
            for target in targets {
                self.add_named_edge(holder, EdgeKind::References, Some(*target), name, *at);
            }
        }
    }

    /// An edge to each target. What has none gets an edge that leaves the repository.
    pub fn link_named(&mut self, from: SymbolIndex, kind: EdgeKind, all: &[Named<'t>]) {
        for Named { at, targets } in all {
            self.link(from, kind, targets.clone(), *at);
            if targets.is_empty() {
                self.add_named_edge(from, kind, None, at.text(), *at);
            }
        }
    }

    pub fn link_holders(&mut self, from: SymbolIndex, holders: &[SymbolId], node: Node<'t>) {
        for holder in holders {
            let name = super::last_word(&holder.qualified);
            self.add_named_edge(from, EdgeKind::MountedOn, Some(*holder), name, node);
        }
    }

    fn add_named_edge(
        &mut self,
        from: SymbolIndex,
        kind: EdgeKind,
        target: Option<SymbolId>,
        name: &str,
        at: Node<'t>,
    ) {
        let rule = self.rule;
        self.add_edge(NewEdge {
            kind,
            from,
            target,
            name,
            at: at.position(),
            rule,
        });
    }

    /// A name or a path, with what it names.
    pub fn named(&mut self, at: Node<'t>) -> Named<'t> {
        let targets = self.targets_of(at);
        Named { at, targets }
    }

    /// A type as it is written, with the repository's types in it.
    pub fn named_type(&self, at: Node<'t>) -> Named<'t> {
        let targets = self.types_named_in(at);
        Named { at, targets }
    }
}
