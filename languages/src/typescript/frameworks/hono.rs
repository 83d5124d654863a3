//! Hono's routes, groups and middleware.

use super::web::{self, DIALECT};
use crate::frameworks::routers::dialect::{Invocation, Value, arguments_of, callee_of};
use crate::frameworks::routers::{Framework, RouterId, Routers, has_only};
use crate::frameworks::routes::{Named, Route};
use crate::frameworks::{Rule, Scene, Sign};
use crate::typescript::expressions::string_content;

/// Those that give an application back.
const METHODS: &[&str] = &[
    "get", "post", "put", "patch", "delete", "options", "all", "on", "use", "route", "basePath",
    "onError", "notFound",
];
const MAKERS: &[&str] = &["Hono", "createApp"];
/// What may stand between the package and those.
const WAYS: &[&str] = &["tiny", "quick", "factory", "createFactory", "Factory"];

pub(super) const RULE: Rule = Rule {
    name: "hono",
    signs: &[Sign::Use {
        package: "hono",
        words: METHODS,
    }],
    derive: |scene| HONO.derive(scene),
};

static HONO: Framework = Framework {
    dialect: &DIALECT,
    is_router: |trails| {
        let is_made = |rest: &str| rest.split('.').any(|word| MAKERS.contains(&word));
        trails.within("hono").any(is_made) && has_only(trails, "hono", &[WAYS, MAKERS, METHODS])
    },
    methods: METHODS,
    step,
    configure: |_, _, _| {},
};

fn step<'t>(routers: &mut Routers<'_, 't, '_>, call: &Invocation<'t>) -> Option<RouterId> {
    let on = routers.receiver(call)?;
    let (first, rest) = call.arguments.split_first()?;
    let mut methods = web::methods_of(call);
    let (paths, values) = match call.name.text() {
        "onError" | "notFound" => return Some(on),
        "basePath" => return below(routers, call, on, *first),
        "route" if web::mount_table(routers, call, on) => return Some(on),
        "route" => {
            let path = web::paths(routers, first.node).into_iter().next()?;
            routers.mount(call, on, path, *rest.first()?);
            return Some(on);
        }
        "use" => {
            let (pattern, values) = match web::is_path(routers, *first) {
                true => (routers.path(first.node).text, rest),
                false => ("*".to_owned(), &call.arguments[..]),
            };
            let middleware = routers.middleware(values);
            routers.plan.add_middleware(on, &pattern, middleware);
            return Some(on);
        }
        "on" => {
            let listed = web::one_or_more(first.node).into_iter();
            methods = Vec::from_iter(listed.filter_map(string_content).map(str::to_owned));
            let (path, rest) = rest.split_first()?;
            (web::paths(routers, path.node), rest)
        }
        _ if web::is_path(routers, *first) => (web::paths(routers, first.node), rest),
        // Without a path, it has that of the route before it.
        _ => {
            let latest = routers.plan.get(on).latest.clone();
            (vec![latest.unwrap_or_default()], &call.arguments[..])
        }
    };
    values.last()?;
    let schemas = values.iter().filter_map(|it| schema(routers.scene, *it));
    let route = Route {
        methods,
        requests: schemas.collect(),
        ..Route::default()
    };
    web::add_routes(routers, call, on, &route, paths, values);
    Some(on)
}

/// Straight after `new Hono()`, the base path is the application's own, in every file.
fn below<'t>(
    routers: &mut Routers<'_, 't, '_>,
    call: &Invocation<'t>,
    on: RouterId,
    base: Value<'t>,
) -> Option<RouterId> {
    let path = web::paths(routers, base.node).into_iter().next()?;
    if routers.plan.get(on).made_at == Some(call.receiver?.node) {
        routers.plan.get(on).path = path;
        return Some(on);
    }
    Some(routers.plan.add_group(call, on, path))
}

/// The schema in `zValidator("json", schema)`, or in another of Hono's validators of a body.
fn schema<'t>(scene: &mut Scene<'t, '_>, middleware: Value<'t>) -> Option<Named<'t>> {
    let trails = scene.trails_of(callee_of(middleware.node)?);
    trails
        .within("@hono")
        .find(|it| it.ends_with("Validator"))?;
    let mut arguments = arguments_of(middleware.node);
    let part = string_content(arguments.next()?)?;
    let schema = scene.named(arguments.next()?);
    (matches!(part, "json" | "form") && !schema.targets.is_empty()).then_some(schema)
}
