//! FastAPI's routes, routers, models and dependencies.

use rkg_graph::{DeclKind, EdgeKind, SiteKind};

use super::syntax;
use super::web::{self, DIALECT};
use crate::frameworks::routers::dialect::{Invocation, Value, named_by_callee};
use crate::frameworks::routers::{Framework, RouterId, Routers};
use crate::frameworks::routes::{Named, Route};
use crate::frameworks::{Rule, Scene, Sign};
use crate::syntax::Node;

const INJECTORS: &[&str] = &["Depends", "Security"];
/// They take a parameter from elsewhere than the body.
const NO_BODIES: &[&str] = &["Depends", "Security", "Query", "Header", "Cookie", "Path"];

pub(super) const RULE: Rule = Rule {
    name: "fastapi",
    signs: &[
        Sign::Where(|deriver| web::has_decorator_of(deriver, "fastapi")),
        Sign::Use {
            package: "fastapi",
            words: &[
                "FastAPI",
                "APIRouter",
                "Depends",
                "Security",
                "include_router",
                "add_api_route",
                "mount",
            ],
        },
    ],
    derive: |scene| {
        FASTAPI.derive(scene);
        link_injections(scene);
    },
};

static FASTAPI: Framework = Framework {
    dialect: &DIALECT,
    is_router: |trails| trails.is_any("fastapi", &["FastAPI", "APIRouter"]),
    methods: &[
        "get",
        "post",
        "put",
        "patch",
        "delete",
        "head",
        "options",
        "trace",
        "websocket",
        "api_route",
        "add_api_route",
        "include_router",
        "mount",
    ],
    step,
    configure,
};

fn configure<'t>(routers: &mut Routers<'_, 't, '_>, call: &Invocation<'t>, router: RouterId) {
    if let Some(prefix) = call.labelled("prefix") {
        routers.plan.get(router).path = routers.path(prefix.node);
    }
    routers.plan.get(router).dependencies = listed_dependencies(routers.scene, call);
}

fn step<'t>(routers: &mut Routers<'_, 't, '_>, call: &Invocation<'t>) -> Option<RouterId> {
    let methods = match call.name.text() {
        "include_router" => return include(routers, call, call.argument(0, "router")?, None),
        "mount" => {
            return include(
                routers,
                call,
                call.argument(1, "app")?,
                call.argument(0, "path"),
            );
        }
        "api_route" | "add_api_route" => web::listed_methods(call),
        "websocket" => vec!["WS".to_owned()],
        verb => vec![verb.to_owned()],
    };
    let function = syntax::decorated(call.node);
    let declared = call.labelled("response_model").map(|model| model.node);
    let response = declared.or_else(|| function?.field("return_type"));
    let route = Route {
        methods,
        path: routers.path(call.argument(0, "path")?.node),
        requests: function.map_or(Vec::new(), |it| bodies(routers.scene, it)),
        responses: Vec::from_iter(response.and_then(|it| model(routers.scene, it))),
        dependencies: listed_dependencies(routers.scene, call),
        ..Route::default()
    };
    if function.is_some() {
        web::add_decorated(routers, call, route);
    } else {
        let on = routers.receiver(call)?;
        routers.route(call, on, route, &[call.argument(1, "endpoint")?]);
    }
    None
}

/// `path` is that of a whole application, which may be no router at all.
fn include<'t>(
    routers: &mut Routers<'_, 't, '_>,
    call: &Invocation<'t>,
    inner: Value<'t>,
    path: Option<Value<'t>>,
) -> Option<RouterId> {
    if path.is_some() && !routers.is_router(inner.expr) {
        return None;
    }
    let outer = routers.receiver(call)?;
    let prefix = path.or(call.labelled("prefix"));
    let path = prefix.map(|it| routers.path(it.node)).unwrap_or_default();
    let mount = routers.mount(call, outer, path, inner);
    routers.plan.get(mount).dependencies = listed_dependencies(routers.scene, call);
    None
}

fn listed_dependencies<'t>(scene: &mut Scene<'t, '_>, call: &Invocation<'t>) -> Vec<Named<'t>> {
    let list = call.labelled("dependencies");
    let items = list.into_iter().flat_map(|list| syntax::items(list.node));
    let named = |item| named_by_callee(scene, injected(item).unwrap_or(item));
    items.map(named).collect()
}

fn injected(call: Node<'_>) -> Option<Node<'_>> {
    syntax::argument(call, 0, "dependency")
}

/// A function, or an alias of `Annotated`, depends on what is injected into it.
fn link_injections(scene: &mut Scene<'_, '_>) {
    for call in scene.calls_of("fastapi", INJECTORS) {
        let Some(node) = syntax::call_around(call.name) else {
            continue;
        };
        let is_listed = |list: Node<'_>| matches!(list.kind(), "list" | "tuple");
        if node.parent().is_some_and(is_listed) {
            continue;
        }
        // Without an argument, it is the annotated class.
        let annotated = || {
            let holder = node.ancestors().take(4).find_map(|it| it.field("type"))?;
            Some(unannotated(holder))
        };
        if let Some(dependency) = injected(node).or_else(annotated) {
            let named = named_by_callee(scene, dependency);
            scene.link_named(call.from, EdgeKind::DependsOn, &[named]);
        }
    }
}

/// The parameters that are models, and that nothing takes from elsewhere.
fn bodies<'t>(scene: &mut Scene<'t, '_>, function: Node<'t>) -> Vec<Named<'t>> {
    let parameters = function.field("parameters").into_iter();
    let mut bodies = Vec::new();
    for parameter in parameters.flat_map(Node::children) {
        let mut calls = parameter.descendants().filter(|it| it.kind() == "call");
        if !calls.any(|call| {
            scene
                .trails_of(syntax::callee(call))
                .is_any("fastapi", NO_BODIES)
        }) {
            let annotation = parameter.field("type").map(unannotated);
            bodies.extend(annotation.and_then(|it| model(scene, it)));
        }
    }
    bodies
}

/// The type in `Annotated[type, ...]`, or else the type itself.
fn unannotated(annotation: Node<'_>) -> Node<'_> {
    match crate::python::annotations::generic_parts(annotation) {
        Some((generic, arguments)) if syntax::callee_name(generic).text() == "Annotated" => {
            arguments.first().copied().unwrap_or(annotation)
        }
        _ => annotation,
    }
}

/// A type in which the repository's models are named: its Pydantic models and its dataclasses.
fn model<'t>(scene: &mut Scene<'t, '_>, at: Node<'t>) -> Option<Named<'t>> {
    let sites = scene
        .sites_between(at.position(), at.last_position())
        .to_vec();
    let (here, mut targets) = (scene.file(), Vec::new());
    for site in sites.iter().filter(|site| site.kind == SiteKind::Read) {
        let trails = scene.trails(site.expr);
        let is_model = trails.is_from("pydantic") || trails.is_from("sqlmodel");
        for (file, decl) in scene.declarations(here, site.expr) {
            let decl = &file.facts()[decl];
            if decl.kind == DeclKind::Type && (is_model || decl.signature.is_some()) {
                targets.extend(decl.symbol.map(|symbol| file.symbol_id(symbol)));
            }
        }
    }
    (!targets.is_empty()).then_some(Named { at, targets })
}
