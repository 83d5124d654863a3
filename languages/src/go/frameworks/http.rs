//! The patterns of `net/http`.

use super::web::DIALECT;
use crate::frameworks::routers::dialect::{Invocation, Value, callee_of, named_by_callee};
use crate::frameworks::routers::{Framework, RouterId, Routers};
use crate::frameworks::routes::{Named, Path, Route};
use crate::frameworks::{Rule, Sign};

const PACKAGE: &str = "net/http";
const METHODS: &[&str] = &["Handle", "HandleFunc"];

pub(super) const RULE: Rule = Rule {
    name: "net/http",
    signs: &[Sign::Use {
        package: PACKAGE,
        words: &["Handle", "HandleFunc", "ServeMux"],
    }],
    derive: |scene| HTTP.derive(scene),
};

static HTTP: Framework = Framework {
    dialect: &DIALECT,
    // The package itself stands for its default multiplexer.
    is_router: |trails| {
        let mut rests = trails.within(PACKAGE);
        rests.any(|rest| matches!(rest, "" | ".ServeMux" | ".NewServeMux" | ".DefaultServeMux"))
    },
    methods: METHODS,
    step,
    configure: |_, _, _| {},
};

fn step<'t>(routers: &mut Routers<'_, 't, '_>, call: &Invocation<'t>) -> Option<RouterId> {
    let on = routers.receiver(call)?;
    let &[pattern, handler] = &call.arguments[..] else {
        return None;
    };
    // A multiplexer inside another sees the whole path, less what is stripped from it.
    if let Some(inner) = nested(routers, handler, call.receiver?) {
        let mount = routers.mount(call, on, inner.stripped, inner.router);
        routers.plan.get(mount).dependencies.extend(inner.wrappers);
        return None;
    }
    let mut route = Route {
        path: routers.path(pattern.node),
        ..Route::default()
    };
    if let Some((method, path)) = route.path.text.split_once([' ', '\t']) {
        route.methods.push(method.to_owned());
        route.path.text = path.trim_start().to_owned();
    }
    let stripping = invocation_of(routers, handler).and_then(|it| stripping(routers, &it));
    let Some((stripped, inner)) = stripping else {
        routers.route(call, on, route, &[handler]);
        return None;
    };
    routers.route(call, on, route, &[inner]);
    // A function that gives a plain handler may have built a multiplexer for it.
    let maker = callee_of(inner.node)?;
    for function in routers.scene.targets_of(maker) {
        let mount = routers.plan.add_group(call, on, stripped.clone());
        let function = routers.plan.declared(function, None);
        routers.plan.mount(mount, function, maker);
    }
    None
}

/// A multiplexer as the handler of another.
struct Nested<'t> {
    router: Value<'t>,
    stripped: Path<'t>,
    /// From the outside.
    wrappers: Vec<Named<'t>>,
}

/// Looks through calls such as `logged(http.StripPrefix("/v1", api))`.
fn nested<'t>(
    routers: &mut Routers<'_, 't, '_>,
    handler: Value<'t>,
    outer: Value<'t>,
) -> Option<Nested<'t>> {
    if routers.is_router(handler.expr) {
        return (handler.node.text() != outer.node.text()).then(|| Nested {
            router: handler,
            stripped: Path::default(),
            wrappers: Vec::new(),
        });
    }
    let call = invocation_of(routers, handler)?;
    let mut given = call.arguments.iter();
    let mut inner = given.find_map(|argument| nested(routers, *argument, outer))?;
    match stripping(routers, &call) {
        Some((prefix, _)) => inner.stripped = prefix.join(&inner.stripped),
        None => (inner.wrappers).insert(0, named_by_callee(routers.scene, call.node)),
    }
    Some(inner)
}

/// The two arguments of `http.StripPrefix`.
fn stripping<'t>(
    routers: &mut Routers<'_, 't, '_>,
    call: &Invocation<'t>,
) -> Option<(Path<'t>, Value<'t>)> {
    let is_it = routers.scene.trails(call.callee).is(PACKAGE, "StripPrefix");
    match call.arguments[..] {
        [prefix, handler] if is_it => Some((routers.path(prefix.node), handler)),
        _ => None,
    }
}

fn invocation_of<'t>(routers: &Routers<'_, 't, '_>, value: Value<'t>) -> Option<Invocation<'t>> {
    let callee = callee_of(value.node)?;
    let name = callee.field("field").unwrap_or(callee);
    let call = DIALECT.invocation(routers.scene.call_at(name)?)?;
    (call.node == value.node).then_some(call)
}
