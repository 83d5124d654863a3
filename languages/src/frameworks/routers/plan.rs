//! The routers, mounts and routes of one file, before they are symbols.

use rkg_graph::{EdgeKind, LabelKind, SymbolId, SymbolIndex, join_route};
use rustc_hash::FxHashMap;

use super::dialect::Invocation;
use crate::frameworks::Scene;
use crate::frameworks::routes::{Mount, Named, Path, Route};
use crate::syntax::Node;

/// How many routers above a route lend their prefixes to its name.
const MAX_DEPTH: usize = 32;
/// How much of a router's middleware is kept, as each of its routes repeats it.
const MAX_MIDDLEWARE: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RouterId(usize);

#[derive(Default)]
pub struct Plan<'t> {
    routers: Vec<Router<'t>>,
    declared: FxHashMap<(SymbolId, Option<usize>), RouterId>,
    routes: Vec<(Place<'t>, RouterId, Route<'t>)>,
}

#[derive(Clone, Copy)]
struct Place<'t> {
    parent: SymbolIndex,
    node: Node<'t>,
    /// The last name of a call's callee.
    name: Node<'t>,
}

#[derive(Clone, Copy)]
enum Origin<'t> {
    /// A variable, a module or a function, or with a number, that parameter of a function.
    Declared(SymbolId, Option<usize>),
    /// A router in no variable that is a symbol.
    Local(Place<'t>),
    /// A group of routes, or a mount, and the router that it is on.
    Group(Place<'t>, RouterId),
    /// One path of another router, whose methods are still to be given.
    Path(RouterId),
}

pub struct Router<'t> {
    origin: Origin<'t>,
    /// The call that makes it, if that is in this file.
    pub made_at: Option<Node<'t>>,
    pub path: Path<'t>,
    /// As [`Mount::replaces`].
    pub replaces: bool,
    /// Those of all its routes.
    pub dependencies: Vec<Named<'t>>,
    /// The path of its latest route, which the next one in a chain of calls may leave out.
    pub latest: Option<Path<'t>>,
    /// What is added to it from now on passes through each of these, if its path fits the pattern.
    middleware: Vec<(String, Named<'t>)>,
    mounts: Vec<(RouterId, Node<'t>)>,
    mounted_by: Vec<RouterId>,
}

impl<'t> Plan<'t> {
    pub fn get(&mut self, id: RouterId) -> &mut Router<'t> {
        &mut self.routers[id.0]
    }

    pub fn declared(&mut self, symbol: SymbolId, parameter: Option<usize>) -> RouterId {
        if let Some(known) = self.declared.get(&(symbol, parameter)) {
            return *known;
        }
        let id = self.add(Origin::Declared(symbol, parameter));
        self.declared.insert((symbol, parameter), id);
        id
    }

    pub fn add_local(&mut self, call: &Invocation<'t>) -> RouterId {
        self.add(Origin::Local(Place::of(call)))
    }

    pub fn add_group(&mut self, call: &Invocation<'t>, on: RouterId, path: Path<'t>) -> RouterId {
        self.add_group_in(Place::of(call), on, path)
    }

    /// As [`Plan::add_group`], where no call makes it.
    pub fn add_group_at(
        &mut self,
        parent: SymbolIndex,
        node: Node<'t>,
        on: RouterId,
        path: Path<'t>,
    ) -> RouterId {
        let name = node;
        self.add_group_in(Place { parent, node, name }, on, path)
    }

    fn add_group_in(&mut self, place: Place<'t>, on: RouterId, path: Path<'t>) -> RouterId {
        let id = self.add(Origin::Group(place, on));
        self.get(id).dependencies = self.middleware_for(on, &path);
        self.get(id).path = path;
        id
    }

    /// What `route("/path")` gives in Express. Its routes are those of `on`.
    pub fn add_path(&mut self, on: RouterId, path: Path<'t>) -> RouterId {
        let id = self.add(Origin::Path(self.behind(on)));
        self.get(id).latest = Some(path);
        id
    }

    pub fn path_of(&self, id: RouterId) -> Option<Path<'t>> {
        let latest = self.routers[id.0].latest.as_ref();
        latest.filter(|_| self.behind(id) != id).cloned()
    }

    fn behind(&self, id: RouterId) -> RouterId {
        match self.routers[id.0].origin {
            Origin::Path(router) => router,
            _ => id,
        }
    }

    /// Adds `inner`, which is written as `at`, to a group. Any other router takes none.
    pub fn mount(&mut self, group: RouterId, inner: RouterId, at: Node<'t>) {
        if matches!(self.get(group).origin, Origin::Group(..)) {
            self.get(group).mounts.push((inner, at));
            self.get(inner).mounted_by.push(group);
        }
    }

    /// Whether a router is a group that the call `node` has just made.
    pub fn is_made_by(&self, id: RouterId, node: Node<'t>) -> bool {
        matches!(self.routers[id.0].origin, Origin::Group(place, _) if place.node == node)
    }

    pub fn add_route(&mut self, call: &Invocation<'t>, on: RouterId, mut route: Route<'t>) {
        let on = self.behind(on);
        (route.dependencies).splice(..0, self.middleware_for(on, &route.path));
        self.get(on).latest = Some(route.path.clone());
        self.routes.push((Place::of(call), on, route));
    }

    /// `pattern` is a path, with a `*` at its end if it takes in all that is below.
    pub fn add_middleware(&mut self, on: RouterId, pattern: &str, all: Vec<Named<'t>>) {
        let middleware = &mut self.get(on).middleware;
        middleware.extend(all.into_iter().map(|one| (pattern.to_owned(), one)));
        middleware.truncate(MAX_MIDDLEWARE);
    }

    fn middleware_for(&self, on: RouterId, path: &Path<'t>) -> Vec<Named<'t>> {
        let path = join_route([&*path.text, "/"]);
        let fits = |pattern: &str| match pattern.strip_suffix('*') {
            Some(start) => path.starts_with(&join_route([start])),
            None => path == join_route([pattern, "/"]),
        };
        let middleware = self.routers[on.0].middleware.iter();
        let fitting = middleware.filter(|(pattern, _)| fits(pattern));
        fitting.map(|(_, one)| one.clone()).collect()
    }

    fn add(&mut self, origin: Origin<'t>) -> RouterId {
        self.routers.push(Router {
            origin,
            made_at: None,
            path: Path::default(),
            replaces: false,
            dependencies: Vec::new(),
            latest: None,
            middleware: Vec::new(),
            mounts: Vec::new(),
            mounted_by: Vec::new(),
        });
        RouterId(self.routers.len() - 1)
    }

    /// Makes the symbols.
    pub fn carry_out(mut self, scene: &mut Scene<'t, '_>) {
        self.describe_variables(scene);
        let mut symbols = Vec::new();
        for router in &self.routers {
            symbols.push(self.symbol_for(scene, router, &symbols));
        }
        for (place, on, mut route) in std::mem::take(&mut self.routes) {
            route.start = Some(place.name);
            route.prefix = self.prefix_of(on);
            route.holders = vec![symbols[on.0]];
            let symbol = scene.add_route(place.parent, place.node, route);
            self.label_parameter(scene, symbol, LabelKind::FromParameter, on, place.node);
        }
    }

    /// Gives each variable of this file the prefix and the dependencies of its router.
    fn describe_variables(&self, scene: &mut Scene<'t, '_>) {
        let file = scene.file();
        for index in (0..).map(SymbolIndex).take(file.facts().symbols.len()) {
            if let Some(id) = self.declared.get(&(file.symbol_id(index), None))
                && let router = &self.routers[id.0]
                && let Some(at) = router.made_at
            {
                scene.add_prefix(index, &router.path, at);
                scene.link_named(index, EdgeKind::DependsOn, &router.dependencies);
            }
        }
    }

    /// `earlier` has the symbols of the routers before it, among them all local ones that it names.
    fn symbol_for(
        &self,
        scene: &mut Scene<'t, '_>,
        router: &Router<'t>,
        earlier: &[SymbolId],
    ) -> SymbolId {
        let is_plain = router.path.text.is_empty() && router.dependencies.is_empty();
        let (place, holder) = match router.origin {
            Origin::Declared(id, _) => return id,
            Origin::Path(router) => return earlier[router.0],
            Origin::Group(place, on) => (place, Some(earlier[on.0])),
            Origin::Local(place) if !router.mounted_by.is_empty() => (place, None),
            // One that this file does not mount is what its function gives to those that may.
            Origin::Local(place) if is_plain => return scene.id_of(place.parent),
            Origin::Local(place) => (place, Some(scene.id_of(place.parent))),
        };
        let named = |&(inner, at): &(RouterId, Node<'t>)| Named {
            at,
            targets: match self.routers[inner.0].origin {
                Origin::Declared(id, _) => vec![id],
                _ => Vec::from_iter(earlier.get(inner.0).copied()),
            },
        };
        let mount = Mount {
            start: Some(place.name),
            path: router.path.clone(),
            replaces: router.replaces,
            holders: Vec::from_iter(holder),
            routers: router.mounts.iter().map(named).collect(),
            dependencies: router.dependencies.clone(),
        };
        let symbol = scene.add_mount(place.parent, place.node, mount);
        if let Origin::Group(_, on) = router.origin {
            self.label_parameter(scene, symbol, LabelKind::FromParameter, on, place.node);
        }
        for (inner, at) in &router.mounts {
            self.label_parameter(scene, symbol, LabelKind::ToParameter, *inner, *at);
        }
        scene.id_of(symbol)
    }

    fn label_parameter(
        &self,
        scene: &mut Scene<'t, '_>,
        symbol: SymbolIndex,
        kind: LabelKind,
        router: RouterId,
        at: Node<'t>,
    ) {
        if let Origin::Declared(_, Some(index)) = self.routers[router.0].origin {
            scene.label(symbol, kind, &index.to_string(), at);
        }
    }

    /// The prefixes of a router and of those above it, as far as there is only one way.
    fn prefix_of(&self, id: RouterId) -> String {
        let outer = |router: &&Router<'t>| match (router.origin, &router.mounted_by[..]) {
            (Origin::Group(_, outer), []) | (_, &[outer]) => Some(&self.routers[outer.0]),
            _ => None,
        };
        let way = std::iter::successors(Some(&self.routers[id.0]), outer).take(MAX_DEPTH);
        let mut segments = Vec::new();
        for router in way {
            if router.replaces {
                segments.pop();
            }
            segments.push(&*router.path.text);
        }
        join_route(segments.into_iter().rev())
    }
}

impl<'t> Place<'t> {
    fn of(call: &Invocation<'t>) -> Place<'t> {
        Place {
            parent: call.from,
            node: call.node,
            name: call.name,
        }
    }
}
