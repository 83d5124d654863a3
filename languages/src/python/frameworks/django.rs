//! Django's URL patterns. A module holds those of its `urlpatterns`, and any other variable its own.

use std::ops::Range;

use rkg_graph::{ScopeId, SymbolId, SymbolIndex};
use rkg_resolve::{Located, Rules, Trails};

use super::web::{self, DIALECT};
use super::{syntax, viewsets};
use crate::frameworks::routers::dialect::{Invocation, Value, named_by_callee, summands};
use crate::frameworks::routers::{Plan, RouterId};
use crate::frameworks::routes::{Path, Route};
use crate::frameworks::{Rule, Scene, Sign};
use crate::python::rules::PythonRules;
use crate::syntax::Node;

const MAKERS: &[&str] = &["path", "re_path", "url"];
const PATTERNS: &str = "urlpatterns";

pub(super) const RULE: Rule = Rule {
    name: "django",
    signs: &[
        Sign::Use {
            package: "django.urls",
            words: MAKERS,
        },
        Sign::Use {
            package: "django.conf.urls",
            words: &["url"],
        },
        viewsets::SIGN,
    ],
    derive,
};

fn is_url_function(trails: &Trails, names: &[&str]) -> bool {
    trails.is_any("django.urls", names) || trails.is_any("django.conf.urls", names)
}

fn derive(scene: &mut Scene<'_, '_>) {
    let mut plan = Plan::default();
    // The `include`s around the call at hand, each with its place in the text.
    let mut open: Vec<(Range<usize>, RouterId)> = Vec::new();
    for call in scene.calls() {
        let trails = scene.trails(call.callee);
        let Some(call) = is_url_function(&trails, MAKERS)
            .then(|| DIALECT.invocation(call))
            .flatten()
        else {
            continue;
        };
        let range = call.node.range();
        open.truncate(open.partition_point(|(around, _)| around.end > range.start));
        let on = match open.last() {
            Some((_, include)) => *include,
            None => plan.declared(holder(scene.id_of(call.from)), None),
        };
        let (Some(route), Some(view)) = (call.argument(0, "route"), call.argument(1, "view"))
        else {
            continue;
        };
        let mut path = DIALECT.path(scene, route.node);
        if !is_url_function(&trails, &["path"]) {
            let pattern = path.text.strip_prefix('^').unwrap_or(&path.text);
            path.text = pattern.strip_suffix('$').unwrap_or(pattern).to_owned();
        }
        open.extend(add(scene, &mut plan, &call, on, path, view).map(|it| (range, it)));
    }
    link_parts(scene, &mut plan);
    plan.carry_out(scene);
    viewsets::derive(scene);
}

/// Adds a route, or else a mount, which it gives.
fn add<'t>(
    scene: &mut Scene<'t, '_>,
    plan: &mut Plan<'t>,
    call: &Invocation<'t>,
    on: RouterId,
    path: Path<'t>,
    view: Value<'t>,
) -> Option<RouterId> {
    let mut route = Route::default();
    if let Some(included) = included(scene, view.node) {
        let holders = holders_named(scene, included);
        if !holders.is_empty() || included.kind() == "list" {
            let mount = plan.add_group(call, on, path);
            for holder in holders {
                let inner = plan.declared(holder, None);
                plan.mount(mount, inner, included);
            }
            return Some(mount);
        }
        // A library's patterns are one route, as `admin.site.urls` is.
        route.handlers.push(named_by_callee(scene, included));
    } else {
        let mut handler = DIALECT.handler(scene, view);
        let methods = web::view_methods(scene, view, handler.named.as_ref());
        if let Some(named) = &mut handler.named {
            named.targets.extend(methods.iter().map(|(_, it)| *it));
        }
        route.handlers.extend(handler.named);
        route.dependencies = handler.wrappers;
        route.inline = handler.inline;
    }
    plan.add_route(call, on, Route { path, ..route });
    None
}

/// The patterns that `include` is given, without the name of their application.
fn included<'t>(scene: &mut Scene<'t, '_>, view: Node<'t>) -> Option<Node<'t>> {
    let is_include = view.kind() == "call"
        && is_url_function(&scene.trails_of(syntax::callee(view)), &["include"]);
    let given = match is_include {
        true => syntax::argument(view, 0, "arg")?,
        false => Some(view).filter(|it| it.kind() == "tuple")?,
    };
    match given.kind() {
        "tuple" => given.first_child(),
        _ => Some(given),
    }
}

/// The modules, the variables or the functions that hold the patterns which are written so.
fn holders_named<'t>(scene: &mut Scene<'t, '_>, patterns: Node<'t>) -> Vec<SymbolId> {
    if let Some(router) = patterns.field("object")
        && viewsets::is_router(&scene.trails_of(router))
    {
        return scene.targets_of(router);
    }
    let Some(dotted) = syntax::string(patterns) else {
        let named = named_by_callee(scene, patterns).targets;
        return named.into_iter().map(holder).collect();
    };
    let from = scene.file().scope(ScopeId::FILE);
    let Located::Module(module) = PythonRules.module(scene.reader(), from, dotted.as_str().into())
    else {
        return Vec::new();
    };
    let files = module.parts.iter().map(|part| part.file);
    let files = files.filter(|file| !file.is_prelude());
    files.map(|it| it.symbol_id(SymbolIndex::MODULE)).collect()
}

fn holder(symbol: SymbolId) -> SymbolId {
    match symbol.qualified == PATTERNS {
        true => SymbolId {
            qualified: Default::default(),
            ..symbol
        },
        false => symbol,
    }
}

/// Mounts each list that `urlpatterns` is put together from, with `+`, `+=` or `*`.
fn link_parts<'t>(scene: &mut Scene<'t, '_>, plan: &mut Plan<'t>) {
    let is_patterns = |node: &Node<'t>| {
        matches!(node.kind(), "assignment" | "augmented_assignment")
            && node.field("left").is_some_and(|it| it.text() == PATTERNS)
    };
    let assignments = scene.root.descendants().filter(is_patterns);
    let mut pending: Vec<_> = assignments.filter_map(|it| it.field("right")).collect();
    let module = scene.id_of(SymbolIndex::MODULE);
    while let Some(node) = pending.pop() {
        match (node.kind(), summands(node)) {
            (_, Some(sides)) => pending.extend(sides),
            ("list", _) => pending.extend(node.children_of("list_splat")),
            ("list_splat" | "parenthesized_expression", _) => pending.extend(node.first_child()),
            _ => {
                for part in holders_named(scene, node)
                    .into_iter()
                    .filter(|it| *it != module)
                {
                    let (on, inner) = (plan.declared(module, None), plan.declared(part, None));
                    let mount = plan.add_group_at(SymbolIndex::MODULE, node, on, Path::default());
                    plan.mount(mount, inner, node);
                }
            }
        }
    }
}
