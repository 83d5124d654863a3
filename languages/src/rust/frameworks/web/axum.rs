//! Axum: routers, which are values that are built from the inside out.

use super::flow::{self, Dialect, Flow, Shape, Step, Value};
use super::{extractors, middleware};
use crate::frameworks::routes::{METHODS, Path, method_named};
use crate::frameworks::{Rule, Scene, Sign};

pub const RULE: Rule = Rule {
    name: "axum",
    signs: &[Sign::Use {
        package: PACKAGE,
        words: &[
            "Router",
            "MethodRouter",
            "routing",
            "route",
            "Json",
            "Form",
            "Query",
            "Path",
            "State",
            "Extension",
        ],
    }],
    derive,
};

const PACKAGE: &str = "axum";

static AXUM: Dialect = Dialect {
    package: PACKAGE,
    call,
    results: &["Router", "MethodRouter"],
};

fn derive(scene: &mut Scene<'_, '_>) {
    let handlers = flow::follow(scene, &AXUM);
    extractors::describe_handlers(scene, &handlers, PACKAGE);
}

fn call<'t>(flow: &mut Flow<'_, 't, '_>, step: &Step<'t>) -> Option<Value<'t>> {
    let name = step.call.name;
    if step.call.receiver.is_none() {
        let trails = flow.scene.trails_of(name);
        return match trails.is_any(PACKAGE, &["Router.new", "Router.default"]) {
            true => Some(Value::of(Shape::Router, Vec::new())),
            false => endpoint(flow, step, trails.last_name_in(PACKAGE)?),
        };
    }
    match name.text() {
        "layer" | "route_layer" if step.receiver.shape == Shape::Endpoints => {
            let layers = middleware::named(flow.scene, step.call.arguments.at(0)?);
            for part in &step.receiver.parts {
                flow.parts[*part].dependencies.extend(layers.clone());
            }
            Some(step.receiver.clone())
        }
        word if step.receiver.shape == Shape::Endpoints => endpoint(flow, step, word),
        "route" | "route_service" | "nest" | "nest_service" | "merge" | "layer" | "route_layer"
            if is_on_router(flow, step) =>
        {
            extend_router(flow, step)
        }
        _ => None,
    }
}

/// A function's result may be a router inside a `Result` or a future, so its argument tells too.
fn is_on_router<'t>(flow: &mut Flow<'_, 't, '_>, step: &Step<'t>) -> bool {
    step.receiver.shape == Shape::Router
        || step.arguments.iter().any(|it| it.shape != Shape::Other)
        || flow.receiver_is(&step.call, &["Router"])
}

/// `get(handler)`, `any_service(service)` or `on(filter, handler)`, alone or after others.
fn endpoint<'t>(flow: &mut Flow<'_, 't, '_>, step: &Step<'t>, word: &str) -> Option<Value<'t>> {
    let arguments = &step.call.arguments;
    let handler = arguments.positional().last()?;
    let methods = match word.strip_suffix("_service").unwrap_or(word) {
        "any" => Vec::new(),
        "on" => {
            let filter = arguments.at(0)?.text();
            let names = filter.split(['(', ')', '.', '|']);
            names.filter_map(|it| method_named(it.trim())).collect()
        }
        method if METHODS.contains(&method) => vec![method.to_owned()],
        _ => return None,
    };
    let route = flow.route(&step.call, methods);
    flow.parts[route].handler = Some(handler);
    let parts = step.receiver.parts.iter().copied().chain([route]);
    Some(Value::of(Shape::Endpoints, parts.collect()))
}

fn extend_router<'t>(flow: &mut Flow<'_, 't, '_>, step: &Step<'t>) -> Option<Value<'t>> {
    let (call, first) = (&step.call, step.call.arguments.at(0)?);
    let mut router = step.receiver.clone();
    router.shape = Shape::Router;
    let added = match call.name.text() {
        "merge" => step.argument(0),
        // It wraps only the routes that are there already.
        "layer" | "route_layer" => {
            let mount = flow.mount(call, Path::default(), router);
            flow.parts[mount].dependencies = middleware::named(flow.scene, first);
            return Some(Value::of(Shape::Router, vec![mount]));
        }
        word => {
            let path = Some(flow.path(Some(first))).filter(|it| it.text != "/");
            let (path, held) = (path.unwrap_or_default(), step.argument(1));
            if word == "route" || held.shape == Shape::Endpoints {
                flow.place(step, &path, held)
            } else if word == "route_service" {
                let route = flow.route(call, Vec::new());
                flow.parts[route].handler = call.arguments.at(1);
                flow.place(step, &path, Value::of(Shape::Endpoints, vec![route]))
            } else {
                Value::of(Shape::Router, vec![flow.mount(call, path, held)])
            }
        }
    };
    router.add(added);
    Some(router)
}
