//! Gin's routes, groups and middleware.

use super::web::{self, DIALECT};
use crate::frameworks::routers::dialect::Invocation;
use crate::frameworks::routers::{Framework, RouterId, Routers, has_only};
use crate::frameworks::routes::Route;
use crate::frameworks::{Rule, Sign};

const PACKAGE: &str = "github.com/gin-gonic/gin";
/// Those that give a router back.
const METHODS: &[&str] = &[
    "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "Any", "Handle", "Match", "Group",
    "Use",
];
const MAKERS: &[&str] = &["New", "Default"];
const TYPES: &[&str] = &["Engine", "RouterGroup", "IRouter", "IRoutes"];

pub(super) const RULE: Rule = Rule {
    name: "gin",
    signs: &[
        Sign::Use {
            package: PACKAGE,
            words: METHODS,
        },
        Sign::Use {
            package: PACKAGE,
            words: TYPES,
        },
    ],
    derive: |scene| GIN.derive(scene),
};

static GIN: Framework = Framework {
    dialect: &DIALECT,
    is_router: |trails| {
        trails.within(PACKAGE).all(|rest| !rest.is_empty())
            && has_only(trails, PACKAGE, &[MAKERS, TYPES, METHODS])
    },
    methods: METHODS,
    step,
    configure: |_, _, _| {},
};

fn step<'t>(routers: &mut Routers<'_, 't, '_>, call: &Invocation<'t>) -> Option<RouterId> {
    let on = routers.receiver(call)?;
    let (first, rest) = call.arguments.split_first()?;
    let (methods, values) = match call.name.text() {
        "Use" => {
            let middleware = routers.middleware(&call.arguments);
            routers.plan.add_middleware(on, "*", middleware);
            return Some(on);
        }
        "Group" => {
            let (path, middleware) = (routers.path(first.node), routers.middleware(rest));
            let group = routers.plan.add_group(call, on, path);
            routers.plan.get(group).dependencies.extend(middleware);
            return Some(group);
        }
        "Handle" => (Vec::from_iter(web::method(first.node)), rest),
        "Match" => {
            let literal = first.node.parent().and_then(|it| it.field("body"));
            let listed = literal.into_iter().flat_map(|body| body.children());
            (listed.filter_map(web::method).collect(), rest)
        }
        "Any" => (Vec::new(), &call.arguments[..]),
        verb => (vec![verb.to_owned()], &call.arguments[..]),
    };
    let (path, values) = values.split_first()?;
    let route = Route {
        methods,
        path: routers.path(path.node),
        ..Route::default()
    };
    routers.route(call, on, route, values);
    Some(on)
}
