//! `AndroidManifest.xml`: the application and its components.

use rkg_graph::{EdgeKind, Exposure, LabelKind, ScopeId, Space, SymbolIndex, SymbolKind};
use rkg_resolve::NewSymbol;

use super::PLATFORM;
use super::modules::Finder;
use super::references::link_named;
use crate::apps::Format;
use crate::apps::xml::{Element, unescaped};
use crate::builder::Builder;
use crate::frameworks::Scene;
use crate::paths;

pub(in crate::apps) const FORMAT: Format = Format {
    syntax: "android manifest",
    platform: PLATFORM,
    claims: |path| paths::file_name(path) == FILE_NAME,
    declare,
    derive,
    provides: |_| Vec::new(),
};

pub(super) const FILE_NAME: &str = "AndroidManifest.xml";

/// Bound at the top to the name in the attribute `package`, so that other files can read it.
pub(super) const PACKAGE: &str = "<package>";

const APPLICATION: &str = "application";
const COMPONENTS: &[&str] = &[
    "activity",
    "activity-alias",
    "provider",
    "receiver",
    "service",
];

fn declare(b: &mut Builder, manifest: Element<'_>) {
    if let Some(package) = manifest.attribute("package") {
        let value = b.builtin(&unescaped(package));
        b.bind(
            ScopeId::FILE,
            PACKAGE.into(),
            Space::DATA,
            value,
            Exposure::PUBLIC,
        );
    }
}

fn derive(scene: &mut Scene<'_, '_>, manifest: Element<'_>) {
    let mut finder = Finder::new(scene.reader());
    for application in manifest.children().filter(|it| it.name() == APPLICATION) {
        let own = add_component(scene, &mut finder, application).unwrap_or(SymbolIndex::MODULE);
        link_named(scene, &mut finder, own, application, EdgeKind::HandledBy);
        for child in application.children().filter(|child| !is_removed(*child)) {
            let is_component = COMPONENTS.contains(&child.name());
            let added = is_component.then(|| add_component(scene, &mut finder, child));
            let component = added.flatten();
            for element in child.all() {
                let by_name = match component {
                    Some(_) if element.0 == child.0 => EdgeKind::HandledBy,
                    _ => EdgeKind::UsesType,
                };
                link_named(
                    scene,
                    &mut finder,
                    component.unwrap_or(own),
                    element,
                    by_name,
                );
            }
        }
    }
}

/// Whether the element only keeps a library's out of the merged manifest.
fn is_removed(element: Element<'_>) -> bool {
    let mut attributes = element.all_attributes();
    attributes.any(|(key, value)| key == "tools:node" && value.text() == "remove")
}

/// Its name is its tag and its class's own name, so that the class alone answers to the latter.
fn add_component(
    scene: &mut Scene<'_, '_>,
    finder: &mut Finder,
    element: Element<'_>,
) -> Option<SymbolIndex> {
    let class = finder.in_full(scene.reader(), &unescaped(element.attribute("name")?));
    let (tag, line) = (element.name(), element.0.line());
    let symbol = scene.add_symbol(NewSymbol {
        kind: SymbolKind::Component,
        name: &format!("{tag} {}", class.rsplit('.').next().unwrap_or_default()),
        parent: SymbolIndex::MODULE,
        span: match tag {
            APPLICATION => element.tag().span(),
            _ => element.0.span(),
        },
        signature: &class,
    });
    scene.add_label(symbol, LabelKind::Component, PLATFORM, line);
    scene.add_label(symbol, LabelKind::Type, tag, line);
    for (key, kind) in [
        ("exported", LabelKind::Exported),
        ("permission", LabelKind::Permission),
    ] {
        if let Some(value) = element.attribute(key) {
            scene.add_label(symbol, kind, &unescaped(value), value.line());
        }
    }
    for filter in element.children().filter(|it| it.name() == "intent-filter") {
        label_filter(scene, symbol, filter);
    }
    Some(symbol)
}

fn label_filter(scene: &mut Scene<'_, '_>, component: SymbolIndex, filter: Element<'_>) {
    scene.add_label(component, LabelKind::IntentFilter, "", filter.0.line());
    for part in filter.children() {
        for (key, value) in part.attributes() {
            let (kind, text) = match (part.name(), key) {
                ("action", "name") => (LabelKind::IntentAction, unescaped(value)),
                ("category", "name") => (LabelKind::IntentCategory, unescaped(value)),
                ("data", _) => (
                    LabelKind::IntentData,
                    format!("{key}={}", unescaped(value)).into(),
                ),
                _ => continue,
            };
            scene.add_label(component, kind, &text, value.line());
        }
    }
}
