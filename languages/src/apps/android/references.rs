//! What one element of Android's XML names: resources, as in `@string/title`, and classes.

use rkg_graph::{EdgeKind, Name, SymbolIndex};
use rustc_hash::FxHashMap;

use super::modules::{Finder, class_named};
use crate::apps::resources::{self, link, qualified};
use crate::apps::xml::{Element, unescaped};
use crate::frameworks::Scene;
use crate::syntax::Node;

/// The attributes whose value may be the name of a class.
const CLASS_KEYS: &[&str] = &[
    "actionProviderClass",
    "actionViewClass",
    "argType",
    "backupAgent",
    "class",
    "fragment",
    "layoutManager",
    "layout_behavior",
    "name",
    "parentActivityName",
    "targetClass",
    "type",
];

/// Lists the resources that the file declares, joins each to its main place, and gives them by name.
pub(super) fn join_declared(
    scene: &mut Scene<'_, '_>,
    finder: &mut Finder,
) -> FxHashMap<Name, SymbolIndex> {
    let declared = resources::list_declared(scene);
    for symbol in declared.values() {
        join(scene, finder, *symbol);
    }
    declared
}

pub(super) fn join(scene: &mut Scene<'_, '_>, finder: &mut Finder, symbol: SymbolIndex) {
    let own = scene.id_of(symbol);
    let main = finder.resource(scene.reader(), own.qualified, None);
    if let Some(main) = main.filter(|main| *main != own) {
        scene.add_place(symbol, main);
    }
}

/// Links `from` to all that the element's own tag and text name. `by_name` is the kind of the edge
/// to the class in its attribute `name`.
pub(super) fn link_named(
    scene: &mut Scene<'_, '_>,
    finder: &mut Finder,
    from: SymbolIndex,
    element: Element<'_>,
    by_name: EdgeKind,
) {
    link_class(scene, finder, from, EdgeKind::UsesType, element.name_node());
    for (key, value) in element.attributes() {
        match key {
            "id" => continue,
            "name" | "targetActivity" => link_class(scene, finder, from, by_name, value),
            _ if CLASS_KEYS.contains(&key) => {
                link_class(scene, finder, from, EdgeKind::UsesType, value);
            }
            _ => {}
        }
        link_resources(scene, finder, from, value);
    }
    for text in element.0.children_of("text") {
        link_resources(scene, finder, from, text);
    }
}

fn link_class(
    scene: &mut Scene<'_, '_>,
    finder: &mut Finder,
    from: SymbolIndex,
    kind: EdgeKind,
    name: Node<'_>,
) {
    let written = unescaped(name);
    // Only what runs for an element can be named without a dot.
    if kind == EdgeKind::HandledBy || written.contains('.') && !written.contains(['@', ' ']) {
        let full = finder.in_full(scene.reader(), written.trim_end_matches("[]"));
        let class = class_named(scene.reader(), &full);
        link(scene, from, kind, class, name);
    }
}

fn link_resources(scene: &mut Scene<'_, '_>, finder: &mut Finder, from: SymbolIndex, at: Node<'_>) {
    for name in named_in(&unescaped(at)) {
        let target = finder.resource(scene.reader(), name, None);
        link(scene, from, EdgeKind::References, target, at);
    }
}

/// The resource that a value is, or those in an expression of data binding. What has a package, as
/// `@android:string/ok` does, is the platform's.
pub(super) fn named_in(value: &str) -> Vec<Name> {
    let reference = |written: &str| {
        let (kind, rest) = written.trim_start_matches('+').split_once('/')?;
        let is_in_name = |letter: char| letter.is_alphanumeric() || "_.-".contains(letter);
        let name = rest.split(|letter| !is_in_name(letter)).next()?;
        let kind = if kind == "plural" { "plurals" } else { kind };
        let is_type = kind.bytes().all(|letter| letter.is_ascii_lowercase());
        is_type.then(|| qualified(kind, name))
    };
    match value.split_at_checked(1) {
        Some(("@", rest)) => rest.split('@').filter_map(reference).collect(),
        Some(("?", rest)) if !rest.contains(':') => {
            vec![qualified("attr", rest.trim_start_matches("attr/"))]
        }
        _ => Vec::new(),
    }
}
