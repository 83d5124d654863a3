//! Express's routes, routers and middleware.

use super::web::{self, DIALECT};
use crate::frameworks::routers::dialect::Invocation;
use crate::frameworks::routers::{Framework, RouterId, Routers, has_only};
use crate::frameworks::routes::{Path, Route};
use crate::frameworks::{Rule, Sign};

/// Those that give the router back.
const METHODS: &[&str] = &[
    "get", "post", "put", "patch", "delete", "head", "options", "all", "use", "route", "set",
    "enable", "disable",
];
const MAKERS: &[&str] = &[
    "default",
    "Router",
    "Express",
    "Application",
    "IRouter",
    "createApplication",
];

pub(super) const RULE: Rule = Rule {
    name: "express",
    signs: &[Sign::Use {
        package: "express",
        words: METHODS,
    }],
    derive: |scene| EXPRESS.derive(scene),
};

static EXPRESS: Framework = Framework {
    dialect: &DIALECT,
    is_router: |trails| has_only(trails, "express", &[MAKERS, METHODS]),
    methods: METHODS,
    step,
    configure: |_, _, _| {},
};

fn step<'t>(routers: &mut Routers<'_, 't, '_>, call: &Invocation<'t>) -> Option<RouterId> {
    let on = routers.receiver(call)?;
    let (first, rest) = call.arguments.split_first()?;
    let (paths, values) = match call.name.text() {
        "set" | "enable" | "disable" => return Some(on),
        "use" if web::mount_table(routers, call, on) => return Some(on),
        "use" => return add_used(routers, call, on),
        "route" => {
            let path = web::paths(routers, first.node).into_iter().next()?;
            return Some(routers.plan.add_path(on, path));
        }
        _ if let Some(path) = routers.plan.path_of(on) => (vec![path], &call.arguments[..]),
        // `get` with one argument reads a setting.
        _ if rest.is_empty() => return None,
        _ => (web::paths(routers, first.node), rest),
    };
    let route = Route {
        methods: web::methods_of(call),
        ..Route::default()
    };
    web::add_routes(routers, call, on, &route, paths, values);
    Some(on)
}

/// `use` takes routers and middleware alike.
fn add_used<'t>(
    routers: &mut Routers<'_, 't, '_>,
    call: &Invocation<'t>,
    on: RouterId,
) -> Option<RouterId> {
    let (first, rest) = call.arguments.split_first()?;
    let (paths, values) = match !rest.is_empty() && web::is_path(routers, *first) {
        true => (web::paths(routers, first.node), rest),
        false => (vec![Path::default()], &call.arguments[..]),
    };
    for value in values {
        let is_router = routers.is_router(value.expr);
        for path in &paths {
            if is_router {
                routers.mount(call, on, path.clone(), *value);
            } else {
                let middleware = routers.middleware(&[*value]);
                let pattern = format!("{}/*", path.text.trim_end_matches(['/', '*']));
                routers.plan.add_middleware(on, &pattern, middleware);
            }
        }
    }
    Some(on)
}
