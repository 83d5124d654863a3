//! The patterns of `net/http`.

use super::web::DIALECT;
use crate::frameworks::routers::dialect::{Invocation, Value, arguments_of, callee_of};
use crate::frameworks::routers::{Framework, RouterId, Routers};
use crate::frameworks::routes::{Path, Route};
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
    let (stripped, inner) = without_prefix(routers, handler).unwrap_or((Path::default(), handler));
    if routers.is_router(inner.expr) {
        routers.mount(call, on, stripped, inner);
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
    routers.route(call, on, route, &[inner]);
    None
}

/// The two arguments of `http.StripPrefix`.
fn without_prefix<'t>(
    routers: &mut Routers<'_, 't, '_>,
    handler: Value<'t>,
) -> Option<(Path<'t>, Value<'t>)> {
    let callee = callee_of(handler.node)?;
    let is_it = routers.scene.trails_of(callee).is(PACKAGE, "StripPrefix");
    let name = callee.field("field").filter(|_| is_it)?;
    let call = DIALECT.invocation(routers.scene.call_at(name)?)?;
    let prefix = routers.path(arguments_of(call.node).next()?);
    Some((prefix, *call.arguments.get(1)?))
}
