//! Actix Web: handlers with attributes, and the apps, scopes and resources that take them.

use super::flow::{self, Dialect, Flow, Shape, Step, Value};
use super::{extractors, middleware};
use crate::frameworks::routes::{METHODS, Named, Path, Route, method_named};
use crate::frameworks::{Rule, Scene, Sign};
use crate::rust::frameworks::syntax::{as_call, attributes, string_text};
use crate::syntax::Node;

pub const RULE: Rule = Rule {
    name: "actix",
    signs: &[Sign::Use {
        package: PACKAGE,
        words: &[
            "web",
            "App",
            "ServiceConfig",
            "scope",
            "resource",
            "route",
            "get",
            "post",
            "put",
            "patch",
            "delete",
            "head",
            "options",
            "Json",
            "Form",
            "Query",
            "Data",
        ],
    }],
    derive,
};

const PACKAGE: &str = "actix_web";
/// They give a router back, and add no route with a path.
const SETTINGS: [&str; 3] = ["app_data", "default_service", "external_resource"];

static ACTIX: Dialect = Dialect {
    package: PACKAGE,
    call,
    results: &["App", "Scope", "Resource", "Route", "HttpServiceFactory"],
};

fn derive(scene: &mut Scene<'_, '_>) {
    let mut handlers = flow::follow(scene, &ACTIX);
    let all = scene.root.descendants();
    for function in all.filter(|node| node.kind() == "function_item") {
        handlers.extend(attributed(scene, function));
    }
    extractors::describe_handlers(scene, &handlers, PACKAGE);
}

/// The function, if its attributes make routes of it. It is their holder, as `service` takes it.
fn attributed<'t>(scene: &mut Scene<'t, '_>, function: Node<'t>) -> Option<Named<'t>> {
    let name = function.field("name")?;
    let symbol = scene.declared_at(name);
    let id = scene.id_of(symbol);
    let handler = Named {
        at: name,
        targets: vec![id],
    };
    let mut is_handler = false;
    for attribute in attributes(function) {
        let trails = scene.trails_of(attribute.name);
        let values = |label| {
            let all = attribute.arguments.0.iter();
            all.filter(move |it| it.label == Some(label))
                .map(|it| it.value)
        };
        let methods: Vec<_> = match trails.last_name_in(PACKAGE) {
            Some("route") => values("method").filter_map(string_text).collect(),
            Some(method) if METHODS.contains(&method) => vec![method],
            _ => continue,
        };
        let Some(path) = attribute.arguments.at(0).and_then(string_text) else {
            continue;
        };
        let guards = values("wrap").chain(values("guard"));
        let guards = guards.filter_map(Node::first_child);
        let scope = module_scope(scene, function).unwrap_or_default();
        let route = Route {
            methods: methods.into_iter().map(str::to_owned).collect(),
            path: Path::literal(&[scope, path].concat()),
            holders: vec![id],
            handlers: vec![handler.clone()],
            dependencies: guards.map(|at| scene.named(at)).collect(),
            ..Route::default()
        };
        let parent = scene.symbol(symbol).parent?;
        scene.add_route(parent, attribute.node, route);
        is_handler = true;
    }
    is_handler.then_some(handler)
}

/// The path in `#[scope]` on the module that the function is in.
fn module_scope<'t>(scene: &mut Scene<'t, '_>, function: Node<'t>) -> Option<&'t str> {
    let module = function
        .ancestors()
        .nth(1)
        .filter(|it| it.kind() == "mod_item");
    let mut all = module.into_iter().flat_map(attributes);
    let scope = all.find(|it| scene.trails_of(it.name).is(PACKAGE, "scope"));
    string_text(scope?.arguments.at(0)?)
}

fn call<'t>(flow: &mut Flow<'_, 't, '_>, step: &Step<'t>) -> Option<Value<'t>> {
    if step.call.receiver.is_none() {
        return start(flow, step).or_else(|| configure_by_call(flow, step));
    }
    let word = step.call.name.text();
    let target = match step.receiver.shape {
        Shape::Other => open_declared(flow, step)?,
        _ => step.receiver.clone(),
    };
    match (word, target.shape) {
        ("wrap" | "wrap_fn" | "guard", _) => restrict(flow, step, &target),
        _ if SETTINGS.contains(&word) => {}
        ("to", Shape::Endpoints) => {
            for part in &target.parts {
                flow.parts[*part].handler = step.call.arguments.at(0);
                flow.parts[*part].call = step.call.clone();
            }
        }
        ("method", Shape::Endpoints) => {
            let method = method_named(step.call.arguments.at(0)?.text());
            flow.parts[*target.parts.first()?].methods.extend(method);
        }
        _ => {
            let added = addition(flow, step, &target)?;
            for mount in &target.parts {
                flow.hold(*mount, added.clone());
            }
        }
    }
    Some(target)
}

/// A function of Actix that makes an app, a scope, a resource or a route.
fn start<'t>(flow: &mut Flow<'_, 't, '_>, step: &Step<'t>) -> Option<Value<'t>> {
    let (call, first) = (&step.call, step.call.arguments.at(0));
    let trails = flow.scene.trails_of(call.name);
    let is = |endings: &[&str]| trails.is_any(PACKAGE, endings);
    let shape = match trails.last_name_in(PACKAGE)? {
        _ if is(&["App.new", "scope", "Scope.new"]) => Shape::Router,
        _ if is(&["resource", "Resource.new"]) => Shape::Resource,
        word => {
            let methods = match word {
                "route" | "to" => None,
                "method" => method_named(first?.text()),
                _ if METHODS.contains(&word) && first.is_none() => Some(word.to_owned()),
                _ => return None,
            };
            let route = flow.route(call, Vec::from_iter(methods));
            flow.parts[route].handler = first.filter(|_| word == "to");
            return Some(Value::of(Shape::Endpoints, vec![route]));
        }
    };
    let written = match first {
        Some(list) if list.kind() == "array_expression" => list.children().map(Some).collect(),
        _ => vec![first],
    };
    let mounts = written.into_iter().map(|node| {
        let path = flow.path(node);
        flow.mount(call, path, Value::default())
    });
    Some(Value::of(shape, mounts.collect()))
}

/// A parameter such as `config: &mut ServiceConfig`, or the app that another function made.
fn open_declared<'t>(flow: &mut Flow<'_, 't, '_>, step: &Step<'t>) -> Option<Value<'t>> {
    let word = step.call.name.text();
    let adds = matches!(word, "service" | "route" | "configure" | "wrap");
    if !(adds || SETTINGS.contains(&word))
        || !flow.receiver_is(&step.call, &["ServiceConfig", "App", "Scope"])
    {
        return None;
    }
    let mount = flow.mount(&step.call, Path::default(), step.receiver.clone());
    let value = Value::of(Shape::Router, vec![mount]);
    let variable = step.call.receiver.filter(|it| it.kind() == "identifier");
    flow.variables
        .extend(variable.map(|it| (it.text(), value.clone())));
    Some(value)
}

/// `add_routes(config)`, which does what `config.configure(add_routes)` does.
fn configure_by_call<'t>(flow: &mut Flow<'_, 't, '_>, step: &Step<'t>) -> Option<Value<'t>> {
    let function = flow.scene.named(step.call.name);
    let call = flow
        .scene
        .call_at(step.call.name)
        .filter(|_| !function.targets.is_empty())?;
    let mut given = call.arguments.iter().zip(&step.arguments);
    let (_, config) = given.find(|(argument, value)| {
        value.shape == Shape::Router
            || flow
                .scene
                .trails(argument.value)
                .is(PACKAGE, "ServiceConfig")
    })?;
    let holder = match config.parts[..] {
        [mount] if config.shape == Shape::Router => mount,
        _ => flow.mount(&step.call, Path::default(), Value::default()),
    };
    flow.parts[holder].routers.push(function);
    Some(Value::of(Shape::Router, vec![holder]))
}

/// Middleware or a guard, which holds for all of its target. `guard::Get()` is a route's method.
fn restrict<'t>(flow: &mut Flow<'_, 't, '_>, step: &Step<'t>, target: &Value<'t>) {
    let Some(argument) = step.call.arguments.at(0) else {
        return;
    };
    let word = as_call(argument).and_then(|guard| flow.word(guard.name));
    let method = word.as_deref().and_then(method_named);
    let middleware = middleware::named(flow.scene, argument);
    for part in &target.parts {
        match &method {
            Some(method) => flow.parts[*part].methods.push(method.clone()),
            None => flow.parts[*part].dependencies.extend(middleware.clone()),
        }
    }
}

/// What a method adds to an app, a scope or a resource.
fn addition<'t>(
    flow: &mut Flow<'_, 't, '_>,
    step: &Step<'t>,
    target: &Value<'t>,
) -> Option<Value<'t>> {
    let first = step.call.arguments.at(0)?;
    Some(match (step.call.name.text(), target.shape) {
        ("route", Shape::Resource) => flow.place(step, &Path::default(), step.argument(0)),
        ("route", Shape::Router) => {
            let path = flow.path(Some(first));
            flow.place(step, &path, step.argument(1))
        }
        (word, Shape::Resource) if word == "to" || METHODS.contains(&word) => {
            let method = (word != "to").then(|| word.to_owned());
            let route = flow.route(&step.call, Vec::from_iter(method));
            flow.parts[route].handler = Some(first);
            flow.place(
                step,
                &Path::default(),
                Value::of(Shape::Endpoints, vec![route]),
            )
        }
        ("configure", Shape::Router) if first.kind() == "closure_expression" => {
            let parameter = first.field("parameters")?.first_child()?;
            let name = parameter.field("pattern").unwrap_or(parameter).text();
            let outer = flow.variables.insert(name, target.clone());
            flow.value(first);
            flow.variables.insert(name, outer.unwrap_or_default());
            Value::default()
        }
        ("service" | "configure", Shape::Router) => {
            let mut added = step.argument(0);
            let named = match first.kind() {
                "tuple_expression" => first.children().collect(),
                "macro_invocation" => first.descendants().filter(ends_a_path).collect(),
                _ => vec![first],
            };
            let named = named
                .into_iter()
                .filter(|it| it.kind().ends_with("identifier"));
            let named = named.map(|at| flow.scene.named(at));
            added
                .makers
                .extend(named.filter(|it| !it.targets.is_empty()));
            added
        }
        _ => return None,
    })
}

/// Whether a token in `services![a, b::c]` is the last of an item.
fn ends_a_path(token: &Node<'_>) -> bool {
    let after = token.parent().and_then(|list| {
        let end = token.range().end - list.range().start;
        list.text().get(end..)
    });
    after.is_some_and(|rest| rest.trim_start().starts_with([',', ']', ')']))
}
