//! The routers of Django REST framework, which make routes of a view set's actions.
//!
//! `register` is a mount that holds the standard actions. A class holds its own `@action`s, and is
//! mounted wherever it or a subclass is registered.

use rkg_graph::{DeclId, LabelKind, SymbolIndex};
use rkg_resolve::Trails;
use rustc_hash::FxHashMap;

use super::syntax;
use super::web::{self, DIALECT, Lineage};
use crate::frameworks::routers::dialect::Invocation;
use crate::frameworks::routes::{Mount, Named, Path, Route};
use crate::frameworks::{Scene, Sign};
use crate::syntax::Node;

const PACKAGE: &str = "rest_framework";
const ROUTERS: &[&str] = &["DefaultRouter", "SimpleRouter"];
/// The end of an `@action`'s path. Its router says whether that is a slash.
const ENDING: &str = "[/]";

pub const SIGN: Sign = Sign::Use {
    package: PACKAGE,
    words: &["register", "action"],
};

struct Standard {
    name: &'static str,
    method: &'static str,
    is_detail: bool,
    /// The framework's classes that have it, besides `ModelViewSet`.
    bases: &'static [&'static str],
}

const STANDARD: [Standard; 6] = [
    Standard {
        name: "list",
        method: "GET",
        is_detail: false,
        bases: &["ListModelMixin", "ReadOnlyModelViewSet"],
    },
    Standard {
        name: "create",
        method: "POST",
        is_detail: false,
        bases: &["CreateModelMixin"],
    },
    Standard {
        name: "retrieve",
        method: "GET",
        is_detail: true,
        bases: &["RetrieveModelMixin", "ReadOnlyModelViewSet"],
    },
    Standard {
        name: "update",
        method: "PUT",
        is_detail: true,
        bases: &["UpdateModelMixin"],
    },
    Standard {
        name: "partial_update",
        method: "PATCH",
        is_detail: true,
        bases: &["UpdateModelMixin"],
    },
    Standard {
        name: "destroy",
        method: "DELETE",
        is_detail: true,
        bases: &["DestroyModelMixin"],
    },
];

pub fn is_router(trails: &Trails) -> bool {
    trails.is_any(PACKAGE, ROUTERS)
}

pub fn derive(scene: &mut Scene<'_, '_>) {
    let calls = scene.calls().into_iter();
    let calls: Vec<_> = calls.filter_map(|it| DIALECT.invocation(it)).collect();
    let is_bare = calls.iter().any(|call| {
        let option = call.labelled("trailing_slash");
        option.is_some_and(|it| it.node.kind() == "false") && is_router(&scene.trails(call.callee))
    });
    for call in calls.iter().filter(|it| it.name.text() == "register") {
        register(scene, call, if is_bare { "" } else { "/" });
    }

    let decls = scene.file().facts().decls.iter().zip(0..);
    let decls = decls.filter_map(|(decl, index)| Some((decl.symbol?, DeclId(index))));
    let decls: FxHashMap<_, _> = decls.collect();
    for call in &calls {
        if scene.trails(call.callee).is(PACKAGE, "action")
            && let Some(class) = scene.symbol(call.from).parent
            && let Some(decl) = decls.get(&class)
        {
            let lineage = Lineage::of(scene, vec![(scene.file(), *decl)]);
            extra_action(scene, call, class, &lineage);
        }
    }
}

fn register<'t>(scene: &mut Scene<'t, '_>, call: &Invocation<'t>, ending: &str) -> Option<()> {
    let router = call
        .receiver
        .filter(|it| is_router(&scene.trails(it.expr)))?;
    let prefix = DIALECT.path(scene, call.argument(0, "prefix")?.node);
    let view = call.argument(1, "viewset")?;
    let here = scene.file();
    let class = scene.declarations(here, view.expr);
    let lineage = Lineage::of(scene, class);
    let holder = scene.targets_of(router.node).first().copied();
    let mount = Mount {
        path: prefix.clone(),
        holders: vec![holder.unwrap_or(scene.id_of(call.from))],
        routers: vec![Named {
            at: view.node,
            targets: lineage.classes().collect(),
        }],
        ..Mount::default()
    };
    let mount = scene.add_mount(call.from, call.node, mount);
    let placeholder = format!("{ENDING}={ending}");
    scene.label(mount, LabelKind::Placeholder, &placeholder, call.node);

    let trails = scene.trails(view.expr);
    for action in &STANDARD {
        let own = lineage.member(action.name);
        let is_inherited =
            trails.is(PACKAGE, "ModelViewSet") || trails.is_any(PACKAGE, action.bases);
        if own.is_none() && !is_inherited {
            continue;
        }
        let lookup = action.is_detail.then(|| lookup(&lineage, view.node));
        let mut path = lookup.unwrap_or_default();
        path.push(Path::literal(ending));
        let route = Route {
            methods: vec![action.method.to_owned()],
            path,
            prefix: prefix.text.clone(),
            holders: vec![scene.id_of(mount)],
            handlers: vec![Named {
                at: view.node,
                targets: Vec::from_iter(own.or(lineage.classes().next())),
            }],
            ..Route::default()
        };
        scene.add_route(call.from, call.node, route);
    }
    Some(())
}

fn extra_action<'t>(
    scene: &mut Scene<'t, '_>,
    call: &Invocation<'t>,
    class: SymbolIndex,
    lineage: &Lineage<'_>,
) -> Option<()> {
    let name = syntax::decorated(call.node)?.field("name")?;
    let mut path = match call.labelled("url_path") {
        Some(given) => DIALECT.path(scene, given.node),
        None => Path::literal(name.text()),
    };
    if call.argument(1, "detail")?.node.kind() == "true" {
        path = lookup(lineage, name).join(&path);
    }
    path.push(Path::literal(ENDING));
    let route = Route {
        methods: web::listed_methods(call),
        path,
        holders: vec![scene.id_of(class)],
        handlers: vec![Named {
            at: name,
            targets: vec![scene.id_of(call.from)],
        }],
        ..Route::default()
    };
    scene.add_route(class, call.node, route);
    Some(())
}

/// The part of a path that chooses one object. Its name may be the value of a class attribute.
fn lookup<'t>(lineage: &Lineage<'_>, at: Node<'t>) -> Path<'t> {
    let mut attributes = ["lookup_url_kwarg", "lookup_field"].into_iter();
    let name = attributes.find_map(|name| Some(Path::constant(name, lineage.member(name)?, at)));
    let mut path = Path::literal("<");
    path.push(name.unwrap_or(Path::literal("pk")));
    path.push(Path::literal(">"));
    path
}
