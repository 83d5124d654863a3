//! Flask's routes and blueprints.

use super::web::{self, DIALECT};
use crate::frameworks::routers::dialect::Invocation;
use crate::frameworks::routers::{Framework, RouterId, Routers};
use crate::frameworks::routes::{Named, Route};
use crate::frameworks::{Rule, Sign};

pub(super) const RULE: Rule = Rule {
    name: "flask",
    signs: &[
        Sign::Where(|deriver| web::has_decorator_of(deriver, "flask")),
        Sign::Use {
            package: "flask",
            words: &["Blueprint", "add_url_rule", "register_blueprint"],
        },
    ],
    derive: |scene| FLASK.derive(scene),
};

static FLASK: Framework = Framework {
    dialect: &DIALECT,
    is_router: |trails| trails.is_any("flask", &["Flask", "Blueprint"]),
    methods: &[
        "route",
        "get",
        "post",
        "put",
        "patch",
        "delete",
        "add_url_rule",
        "register_blueprint",
    ],
    step,
    configure,
};

fn configure<'t>(routers: &mut Routers<'_, 't, '_>, call: &Invocation<'t>, router: RouterId) {
    if let Some(prefix) = call.labelled("url_prefix") {
        routers.plan.get(router).path = routers.path(prefix.node);
    }
}

fn step<'t>(routers: &mut Routers<'_, 't, '_>, call: &Invocation<'t>) -> Option<RouterId> {
    let methods = match call.name.text() {
        "register_blueprint" => return register(routers, call),
        "add_url_rule" => return add_rule(routers, call),
        "route" => web::listed_methods(call),
        verb => vec![verb.to_owned()],
    };
    let route = Route {
        methods,
        path: routers.path(call.argument(0, "rule")?.node),
        ..Route::default()
    };
    web::add_decorated(routers, call, route);
    None
}

fn register<'t>(routers: &mut Routers<'_, 't, '_>, call: &Invocation<'t>) -> Option<RouterId> {
    let outer = routers.receiver(call)?;
    let prefix = call.labelled("url_prefix");
    let prefix = prefix.filter(|it| it.node.kind() != "none");
    let path = prefix.map(|it| routers.path(it.node)).unwrap_or_default();
    let mount = routers.mount(call, outer, path, call.argument(0, "blueprint")?);
    routers.plan.get(mount).replaces = prefix.is_some();
    None
}

/// A rule without a view only names a path for `url_for`.
fn add_rule<'t>(routers: &mut Routers<'_, 't, '_>, call: &Invocation<'t>) -> Option<RouterId> {
    let on = routers.receiver(call)?;
    let path = routers.path(call.argument(0, "rule")?.node);
    let view = call.argument(2, "view_func")?;
    let listed = web::listed_methods(call);
    let by_verb = web::view_methods(routers.scene, view, None);
    if by_verb.is_empty() {
        let route = Route {
            methods: listed,
            path,
            ..Route::default()
        };
        routers.route(call, on, route, &[view]);
        return None;
    }
    for (verb, method) in by_verb {
        let is_listed = listed.iter().any(|it| it.eq_ignore_ascii_case(verb));
        if is_listed || call.labelled("methods").is_none() {
            let handler = Named {
                at: view.node,
                targets: vec![method],
            };
            let route = Route {
                methods: vec![verb.to_owned()],
                path: path.clone(),
                handlers: vec![handler],
                ..Route::default()
            };
            routers.plan.add_route(call, on, route);
        }
    }
    None
}
