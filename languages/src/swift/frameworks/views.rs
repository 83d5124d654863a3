//! SwiftUI's views, scenes and apps. Which of them each one shows is told by its ordinary calls.

use rkg_graph::{EdgeKind, LabelKind, SiteKind, SymbolKind};
use rkg_resolve::Deriver;

use crate::frameworks::{Rule, Scene, Sign};

pub(super) const RULE: Rule = Rule {
    name: "swiftui",
    signs: &[Sign::Where(imports_swiftui)],
    derive,
};

const LIBRARY: &str = "SwiftUI";

/// Each with what the listing calls a type that conforms to it.
const PROTOCOLS: &[(&str, &str)] = &[
    ("App", "app"),
    ("Scene", "scene"),
    ("Widget", "widget"),
    ("WidgetBundle", "widget"),
    ("ViewModifier", "modifier"),
    ("View", "view"),
    ("Shape", "view"),
    ("InsettableShape", "view"),
    ("NSViewControllerRepresentable", "view"),
    ("NSViewRepresentable", "view"),
    ("UIViewControllerRepresentable", "view"),
    ("UIViewRepresentable", "view"),
];

fn imports_swiftui(deriver: &mut Deriver<'_>) -> bool {
    let mut sites = deriver.file().facts().sites.iter();
    sites.any(|site| site.kind == SiteKind::Import && site.name == LIBRARY)
}

fn derive(scene: &mut Scene<'_, '_>) {
    list_conforming(scene);
    link_made(scene);
}

/// A view may have its initialiser from a protocol. Then no edge of the call leads to the view.
fn link_made(scene: &mut Scene<'_, '_>) {
    for call in scene.calls() {
        let edges = scene.edges_between(call.name.position(), call.name.position());
        let Some(called) = edges.iter().find_map(|edge| edge.target) else {
            continue;
        };
        let Some((owner, _)) = called.qualified.split_once(".init") else {
            continue;
        };
        let mut made = scene.targets(call.callee);
        made.retain(|it| it.qualified != owner && it.qualified.ends_with(call.name.text()));
        scene.link(call.from, EdgeKind::References, made, call.name);
    }
}

fn list_conforming(scene: &mut Scene<'_, '_>) {
    for (site, token) in scene.sites_of(|kind| matches!(kind, SiteKind::Base { .. })) {
        let trails = scene.trails(site.expr);
        // What the prelude declares has no library in its trail.
        let is_it = |name: &str| trails.is(LIBRARY, name) || trails.iter().any(|it| it == name);
        let Some((_, form)) = PROTOCOLS.iter().find(|(name, _)| is_it(name)) else {
            continue;
        };
        // The edge of an extension's conformance is from the type that it extends.
        let mut edges = scene
            .edges_between(token.position(), token.position())
            .iter();
        let conforming = edges
            .find(|it| it.kind == EdgeKind::Inherits)
            .map(|it| it.from);
        if let Some(symbol) = conforming
            && let kind = scene.symbol(symbol).kind
            && kind.is_type()
            && kind != SymbolKind::Interface
        {
            scene.list(symbol, LabelKind::Component, token);
            scene.label(symbol, LabelKind::Type, form, token);
        }
    }
}
