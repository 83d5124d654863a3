//! Ktor's routing blocks. A function that extends or takes a `Route` holds what it adds to it, and
//! is mounted wherever it is called.
//!
//! `get` is a common name, and an import of all routing may be meant by any. So it counts only
//! where the implicit receiver is a route.

use rkg_graph::{Certainty, SymbolId, SymbolIndex};
use rkg_resolve::Trails;

use super::paths::path_of;
use super::syntax::as_call;
use crate::frameworks::routes::{METHODS, Mount, Named, Path, Route, method_named};
use crate::frameworks::{Rule, Scene, Sign, WrittenCall};
use crate::kotlin::types::is_type;
use crate::syntax::Node;

pub const RULE: Rule = Rule {
    name: "ktor",
    signs: &[Sign::Use {
        package: PACKAGE,
        words: &["routing", "Route", "Routing", "RoutingRoot", "Resource"],
    }],
    derive: |scene| walk(scene, scene.root, None),
};

const PACKAGE: &str = "io.ktor";
const ROUTE_TYPES: [&str; 3] = ["Route", "Routing", "RoutingRoot"];

/// The route that a block adds to.
#[derive(Clone)]
struct Place {
    holder: SymbolIndex,
    prefix: String,
    method: Option<String>,
}

impl Place {
    fn top_of(holder: SymbolIndex) -> Place {
        Place {
            holder,
            prefix: String::new(),
            method: None,
        }
    }
}

fn walk<'t>(scene: &mut Scene<'t, '_>, node: Node<'t>, place: Option<&Place>) {
    let own;
    let place = match node.kind() {
        "function_declaration" => {
            own = place_of_function(scene, node);
            own.as_ref()
        }
        "class_declaration" | "object_declaration" => {
            resource(scene, node);
            None
        }
        "call_expression" if as_call(node).is_some_and(|it| call(scene, &it, place).is_some()) => {
            return;
        }
        _ => place,
    };
    node.children().for_each(|child| walk(scene, child, place));
}

fn place_of_function<'t>(scene: &mut Scene<'t, '_>, function: Node<'t>) -> Option<Place> {
    let parameters = function.child("function_value_parameters")?.children();
    let declared = function.field("receiver").into_iter().chain(parameters);
    let mut types = declared.filter_map(|it| it.children().find(is_type));
    types.find(|ty| is_route(&scene.trails_of(*ty)))?;
    let name = function.child("simple_identifier")?;
    Some(Place::top_of(scene.declared_at(name)))
}

/// A class with `@Resource` has that path, below that of the resource which its constructor takes.
fn resource<'t>(scene: &mut Scene<'t, '_>, class: Node<'t>) -> Option<()> {
    let mut annotations = super::syntax::annotations(class).into_iter();
    let mark = annotations.find(|it| scene.trails_of(it.name).is(PACKAGE, "Resource"))?;
    let symbol = scene.declared_at(class.child("type_identifier")?);
    let path = path_of(scene, mark.arguments.of(0, "path")?);
    scene.add_prefix(symbol, &path, mark.node);
    for parameter in class.child("primary_constructor")?.children() {
        let types = scene.types_named_in(parameter.children().find(is_type)?);
        // A type that is no resource adds nothing to a path, but would be a second way to it.
        let own = scene.symbol(symbol).qualified;
        let is_outer = |ty: &SymbolId| own.starts_with(&format!("{}.", ty.qualified));
        let name = parameter.child("simple_identifier").map(Node::text);
        if name == Some("parent") || types.iter().any(is_outer) {
            scene.link_holders(symbol, &types, parameter);
            break;
        }
    }
    Some(())
}

/// Gives nothing if the call is no part of routing.
fn call<'t>(
    scene: &mut Scene<'t, '_>,
    call: &WrittenCall<'t>,
    place: Option<&Place>,
) -> Option<()> {
    let site = scene.call_at(call.name)?;
    let trails = scene.trails(site.callee);
    let word = match trails.last_name_in(PACKAGE) {
        Some(word) => word,
        // An extension of ours for another type hides the imported name from trails alone.
        None if METHODS.contains(&call.name.text()) && is_external(scene, call) => call.name.text(),
        None => "",
    };
    let installs = |scene: &mut Scene<'t, '_>| {
        let plugin = call.arguments.at(0).filter(|_| word == "install");
        plugin.is_some_and(|it| is_route(&scene.trails_of(it)))
    };
    if word == "routing" || installs(scene) {
        walk(scene, call.trailing?, Some(&Place::top_of(site.from)));
        return Some(());
    }
    let place = place?;
    let holders = vec![scene.id_of(place.holder)];
    let mut mount = Mount {
        holders,
        ..Mount::default()
    };
    let mut method = place.method.clone();
    let is_on_route = call
        .receiver
        .is_none_or(|it| it.kind() == "this_expression")
        || site.receiver.is_some_and(|it| is_route(&scene.trails(it)));
    match word {
        _ if scene.takes(site.callee, is_route) => match call.trailing {
            Some(_) => mount.dependencies.push(scene.named(call.name)),
            None => mount.routers.push(scene.named(call.name)),
        },
        _ if !is_on_route || call.trailing.is_none() => return None,
        "route" => {
            mount.path = path_of(scene, call.arguments.of(0, "path")?);
            let given = call.arguments.of(1, "method");
            method = given.map_or(method, |it| method_named(it.text()));
        }
        "resource" => mount.path = Path::computed(scene.named(call.type_arguments?.first_child()?)),
        "method" => method = method_named(call.arguments.at(0)?.text()),
        "authenticate" | "rateLimit" => mount.dependencies.push(scene.named(call.name)),
        "handle" => return route(scene, call, site.from, place, method),
        "webSocket" => return route(scene, call, site.from, place, Some("ws".into())),
        "sse" => return route(scene, call, site.from, place, Some("get".into())),
        _ if METHODS.contains(&word) => {
            return route(scene, call, site.from, place, Some(word.into()));
        }
        _ => return None,
    }
    let prefix = mount.path.below(&place.prefix);
    let holder = scene.add_mount(site.from, call.node, mount);
    if let Some(block) = call.trailing {
        let below = Place {
            holder,
            prefix,
            method,
        };
        walk(scene, block, Some(&below));
    }
    Some(())
}

fn is_external(scene: &Scene<'_, '_>, call: &WrittenCall<'_>) -> bool {
    let edges = scene.edges_between(call.name.position(), call.name.position());
    edges.iter().any(|it| it.certainty == Certainty::External)
}

fn is_route(trails: &Trails) -> bool {
    trails.is_any(PACKAGE, &ROUTE_TYPES)
}

fn route<'t>(
    scene: &mut Scene<'t, '_>,
    call: &WrittenCall<'t>,
    parent: SymbolIndex,
    place: &Place,
    method: Option<String>,
) -> Option<()> {
    let handler = call.trailing?;
    // `handle<T>` only reads the resource whose path it is at.
    let typed = call.type_arguments.filter(|_| call.name.text() != "handle");
    let typed = typed.and_then(Node::first_child);
    let mut requests = received(scene, handler);
    let path = match (call.arguments.of(0, "path"), typed) {
        (Some(path), _) => {
            requests.extend(typed.map(|ty| scene.named_type(ty)));
            path_of(scene, path)
        }
        (None, Some(ty)) if is_resource(scene, call) => Path::computed(scene.named(ty)),
        (None, _) => {
            requests.extend(typed.map(|ty| scene.named_type(ty)));
            Path::default()
        }
    };
    let route = Route {
        methods: Vec::from_iter(method),
        path,
        prefix: place.prefix.clone(),
        holders: vec![scene.id_of(place.holder)],
        inline: Some(handler),
        requests,
        ..Route::default()
    };
    scene.add_route(parent, call.node, route);
    Some(())
}

/// `post<T>` takes a resource where that module is imported, and else the type of its body.
fn is_resource<'t>(scene: &mut Scene<'t, '_>, call: &WrittenCall<'t>) -> bool {
    let trails = scene.trails_of(call.name);
    trails.is_from("io.ktor.server.resources")
        || !matches!(call.name.text(), "post" | "put" | "patch")
}

/// The types in `call.receive<T>()` and in `val body: T = call.receive()`.
fn received<'t>(scene: &mut Scene<'t, '_>, handler: Node<'t>) -> Vec<Named<'t>> {
    let calls = handler.descendants().filter_map(as_call);
    let calls = calls.filter(|it| matches!(it.name.text(), "receive" | "receiveNullable"));
    let types = calls.filter_map(|call| {
        let variable = call.node.parent()?.child("variable_declaration");
        let declared = variable.and_then(|it| it.children().find(is_type));
        let ty = call
            .type_arguments
            .and_then(Node::first_child)
            .or(declared)?;
        let is_ktors = scene.trails_of(call.name).is_from(PACKAGE);
        is_ktors.then(|| scene.named_type(ty))
    });
    types.collect()
}
