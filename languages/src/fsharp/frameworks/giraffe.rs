//! Giraffe: handlers that are composed with `>=>` and `choose`, and its lists of endpoints.
//!
//! A chain is read from left to right, and each link narrows a `Place`. Its last link is a route's
//! handler if a path was given on the way, and else may name a value that holds more routes.

use rkg_graph::{EdgeKind, LabelKind, SymbolIndex};
use rustc_hash::FxHashMap;

use super::giraffe_syntax::{PACKAGE, applied, bound_in, path_of, type_argument, word_of};
use crate::frameworks::routes::{Mount, Named, Path, Route};
use crate::frameworks::{Rule, Scene, Sign};
use crate::fsharp::names::last_name;
use crate::fsharp::operators::operator;
use crate::fsharp::patterns::without_brackets;
use crate::syntax::Node;

pub const RULE: Rule = Rule {
    name: "giraffe",
    signs: &[Sign::Use {
        package: PACKAGE,
        words: &[
            "Giraffe",
            "EndpointRouting",
            "choose",
            "route",
            "routef",
            "subRoute",
        ],
    }],
    derive,
};

const METHODS: [&str; 10] = [
    "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "CONNECT", "GET_HEAD",
];
const ROUTES: [&str; 9] = [
    "route",
    "routeCi",
    "routef",
    "routeCif",
    "routex",
    "routeCix",
    "routexp",
    "routeBind",
    "routeStartsWith",
];
const MAX_MIDDLEWARE: usize = 16;
const MAX_OPEN_LOCALS: usize = 4;

#[derive(Clone, Default)]
struct Place<'t> {
    /// The nearest mount. Without one, the declaration around a route holds it.
    holder: Option<SymbolIndex>,
    prefix: String,
    methods: Vec<String>,
    /// With the function that gives it.
    path: Option<(Path<'t>, Node<'t>)>,
    middleware: Vec<Named<'t>>,
    requests: Vec<Named<'t>>,
    /// Whether anything has shown that this is where requests are routed.
    is_routing: bool,
}

struct Walk<'s, 't, 'w> {
    scene: &'s mut Scene<'t, 'w>,
    /// The bodies of the local values that are not used yet. Each is read where it first is.
    locals: FxHashMap<&'t str, Node<'t>>,
    /// Locals make the walk deeper than the tree, so few are read inside each other.
    open_locals: usize,
}

fn derive(scene: &mut Scene<'_, '_>) {
    let root = scene.root;
    let mut walk = Walk {
        scene,
        locals: FxHashMap::default(),
        open_locals: 0,
    };
    walk.read(root, &Place::default());
    // A handler's models are those of each of its routes, in any file.
    for function in root.descendants().filter(|node| node.kind() == "binding") {
        let Some(name) = function.field("name") else {
            continue;
        };
        let symbol = walk.scene.declared_at(name);
        let is_top = !function.ancestors().any(|it| it.kind() == "binding");
        if is_top && !function.descendants().any(|it| ROUTES.contains(&it.text())) {
            let models = bound_in(walk.scene, function);
            walk.scene.add_models(symbol, LabelKind::Request, &models);
        }
    }
}

impl<'t> Walk<'_, 't, '_> {
    /// Reads an expression whose value gets the requests that reach `place`.
    fn read(&mut self, node: Node<'t>, place: &Place<'t>) {
        let node = without_brackets(node);
        if operator(node) == ">=>" {
            return self.chain(node, place.clone());
        }
        let (head, operands) = applied(node);
        let mut inner = place.clone();
        inner.is_routing = true;
        let word = word_of(self.scene, head);
        // Such a function takes its extensions first.
        let (word, operands) = match word.strip_suffix("WithExtensions") {
            Some(plain) => (plain, operands.get(1..).unwrap_or_default()),
            None => (word, &operands[..]),
        };
        match (word, operands) {
            ("choose", [list, ..]) => self.read(*list, &inner),
            ("subRoute" | "subRouteCi" | "subRoutef", [path, below, ..]) => {
                self.sub_route(node, *path, *below, inner);
            }
            ("applyBefore", [handler, endpoint]) => {
                self.add_middleware(*handler, &mut inner);
                self.read(*endpoint, &inner);
            }
            (
                "applyAfter" | "addMetadata" | "configureEndpoint" | "addOpenApi"
                | "addOpenApiSimple",
                [.., endpoint],
            ) => {
                self.read(*endpoint, &inner);
            }
            (_, [rest]) if METHODS.contains(&word) => {
                self.narrow(head, &[], &mut inner);
                self.read(*rest, &inner);
            }
            (_, [path, handler, ..]) if ROUTES.contains(&word) => {
                self.narrow(head, &[*path], &mut inner);
                self.read(*handler, &inner);
            }
            _ if node.kind() == "list" || node.kind() == "block" && place.path.is_none() => {
                self.block(node, place)
            }
            _ if let Some(body) = self.local(node) => {
                self.open_locals += 1;
                self.read(body, place);
                self.open_locals -= 1;
            }
            _ if place.path.is_some() => self.route(node, head, place),
            _ => self.pass_on(node, head, place),
        }
    }

    /// Whatever wraps routes, such as a lambda or a condition, is taken to pass requests on.
    fn pass_on(&mut self, node: Node<'t>, head: Node<'t>, place: &Place<'t>) {
        self.refer(node, head, place);
        if last_name(node).is_some() {
            return;
        }
        let inside = match node.kind() {
            "binding" => Place::default(),
            _ => Place {
                is_routing: place.is_routing && head == node,
                ..place.clone()
            },
        };
        node.children().for_each(|part| self.read(part, &inside));
    }

    /// The items of a list, or the statements of a body.
    fn block(&mut self, node: Node<'t>, place: &Place<'t>) {
        let mut declared = Vec::new();
        for item in node.children() {
            let Some((name, body)) = self.local_value(item) else {
                self.read(item, place);
                continue;
            };
            if let Some(shadowed) = self.locals.insert(name, body) {
                self.read(shadowed, &Place::default());
            }
            declared.push(name);
        }
        // The last may use the others.
        for name in declared.into_iter().rev() {
            if let Some(body) = self.locals.remove(name) {
                self.read(body, &Place::default());
            }
        }
    }

    /// The name and the body of a `let` that makes neither a function nor a symbol.
    fn local_value(&self, item: Node<'t>) -> Option<(&'t str, Node<'t>)> {
        let is_single = item.kind() == "let" && item.children().count() == 1;
        let binding = item.first_child().filter(|_| is_single)?;
        let (name, body) = binding.field("name").zip(binding.field("body"))?;
        let is_symbol = self.scene.symbol(self.scene.owner_of(name.line())).name == name.text();
        (!is_symbol && binding.field("parameter").is_none()).then_some((name.text(), body))
    }

    fn local(&mut self, node: Node<'t>) -> Option<Node<'t>> {
        let may_open = node.kind() == "identifier" && self.open_locals < MAX_OPEN_LOCALS;
        may_open.then(|| self.locals.remove(node.text()))?
    }

    fn chain(&mut self, node: Node<'t>, mut place: Place<'t>) {
        let mut links = Vec::new();
        let mut rest = vec![node];
        while let Some(part) = rest.pop().map(without_brackets) {
            match part.first_child().zip(part.field("right")) {
                Some((left, right)) if operator(part) == ">=>" => rest.extend([right, left]),
                _ => links.push(part),
            }
        }
        let Some((last, before)) = links.split_last().filter(|(last, _)| **last != node) else {
            return;
        };
        for link in before {
            let (head, operands) = applied(*link);
            let word = word_of(self.scene, head);
            if word == "choose"
                || word.starts_with("subRoute")
                || ROUTES.contains(&word) && operands.len() > 1
            {
                self.read(*link, &place);
            } else if !self.narrow(head, &operands, &mut place) {
                self.add_middleware(*link, &mut place);
            }
        }
        self.read(*last, &place);
    }

    /// Whether the link is a method or a path, which it then gives to `place`.
    fn narrow(&mut self, head: Node<'t>, operands: &[Node<'t>], place: &mut Place<'t>) -> bool {
        let word = word_of(self.scene, head);
        let word = word.strip_suffix("WithExtensions").unwrap_or(word);
        match operands {
            [] if METHODS.contains(&word) => {
                place.methods = word.split('_').map(str::to_owned).collect()
            }
            [path] if ROUTES.contains(&word) => {
                let mut path = path_of(self.scene, *path);
                path.text.extend((word == "routeStartsWith").then_some('*'));
                place.path = Some((path, head));
                place.requests.extend(type_argument(self.scene, head));
            }
            _ => return false,
        }
        place.is_routing = true;
        true
    }

    /// Giraffe's own are left out, but for those that ask who the user is.
    fn add_middleware(&mut self, link: Node<'t>, place: &mut Place<'t>) {
        let (head, _) = applied(link);
        let Some(name) = last_name(head).filter(|_| place.middleware.len() < MAX_MIDDLEWARE) else {
            return;
        };
        let named = self.scene.named(name);
        if !named.targets.is_empty()
            || name.text().starts_with("requires")
            || name.text().starts_with("authorize")
        {
            place.middleware.push(named);
        }
    }

    fn sub_route(&mut self, node: Node<'t>, path: Node<'t>, below: Node<'t>, mut place: Place<'t>) {
        let path = path_of(self.scene, path);
        place.prefix = path.below(&place.prefix);
        place.holder = Some(self.mount(node, &place, path));
        place.middleware.clear();
        // `subRoutef` takes a function of the path's values.
        let below = without_brackets(below);
        let body = below.children().last().filter(|_| below.kind() == "lambda");
        self.read(body.unwrap_or(below), &place);
    }

    /// Mounts the value of the repository that `node` names, as it may hold routes.
    fn refer(&mut self, node: Node<'t>, head: Node<'t>, place: &Place<'t>) {
        let name = last_name(head).filter(|_| place.is_routing);
        let named = name.map(|name| self.scene.named(name));
        if let Some(named) = named.filter(|it| !it.targets.is_empty()) {
            let mount = match place.holder {
                Some(mount) if place.methods.is_empty() && place.middleware.is_empty() => mount,
                _ => self.mount(node, place, Path::default()),
            };
            self.scene.link_named(mount, EdgeKind::Mounts, &[named]);
        }
    }

    fn mount(&mut self, node: Node<'t>, place: &Place<'t>, path: Path<'t>) -> SymbolIndex {
        let owner = self.scene.owner_of(node.line());
        let mount = Mount {
            path,
            holders: vec![self.scene.id_of(place.holder.unwrap_or(owner))],
            dependencies: place.middleware.clone(),
            ..Mount::default()
        };
        let mount = self.scene.add_mount(owner, node, mount);
        for method in &place.methods {
            self.scene.label(mount, LabelKind::Method, method, node);
        }
        mount
    }

    fn route(&mut self, handler: Node<'t>, head: Node<'t>, place: &Place<'t>) {
        let Some((path, start)) = place.path.clone() else {
            return;
        };
        let covers = |outer: &Node<'t>| outer.range().end >= handler.range().end;
        let is_near = |outer: &Node<'t>| {
            matches!(
                outer.kind(),
                "infix" | "application" | "parentheses" | "generic"
            )
        };
        let whole = start.ancestors().take_while(is_near).find(covers);
        // One of several choices after a path starts where its own chain does.
        let own = handler.parent().filter(|it| operator(*it) == ">=>");
        let node = own.or(whole).unwrap_or(handler);
        let owner = self.scene.owner_of(node.line());
        let named = last_name(head).map(|name| self.scene.named(name));
        let handlers = Vec::from_iter(named.filter(|it| !it.targets.is_empty()));
        let route = Route {
            methods: place.methods.clone(),
            path,
            prefix: place.prefix.clone(),
            holders: vec![self.scene.id_of(place.holder.unwrap_or(owner))],
            inline: Some(handler).filter(|_| handlers.is_empty()),
            handlers,
            requests: [place.requests.clone(), bound_in(self.scene, handler)].concat(),
            dependencies: place.middleware.clone(),
            ..Route::default()
        };
        self.scene.add_route(owner, node, route);
    }
}
