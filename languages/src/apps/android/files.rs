//! The resources that are whole files, such as layouts and navigation graphs, and the ids in them.

use rkg_graph::{EdgeKind, Key, LabelKind, Name, SymbolIndex};
use rkg_resolve::SourceFile;
use rustc_hash::FxHashMap;

use super::modules::Finder;
use super::references::{join, join_declared, link_named, named_in};
use super::{PLATFORM, folder_type};
use crate::apps::Format;
use crate::apps::resources::{self, Declarations, link, qualified};
use crate::apps::xml::{Element, unescaped};
use crate::builder::Builder;
use crate::frameworks::Scene;
use crate::paths;
use crate::syntax::Node;

pub(in crate::apps) const FORMAT: Format = Format {
    syntax: "android resource",
    platform: PLATFORM,
    claims: |path| folder_type(path).is_some_and(|kind| TYPES.contains(&kind)),
    declare,
    derive,
    provides,
};

const TYPES: &[&str] = &[
    "anim",
    "animator",
    "color",
    "drawable",
    "font",
    "interpolator",
    "layout",
    "menu",
    "mipmap",
    "navigation",
    "transition",
    "xml",
];

/// The resource that the file at `path` is.
pub(super) fn whole(path: &str) -> Name {
    qualified(folder_type(path).unwrap_or_default(), paths::stem(path))
}

/// Generated code spells a layout or an id in camel case, from which its own name cannot be told.
pub(super) fn camel_key(qualified: &str) -> Key {
    Key::new("android accessor", &[&without_case(qualified)])
}

pub(super) fn without_case(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

fn provides(file: &SourceFile) -> Vec<Key> {
    let own = whole(&file.path);
    let mut keys = vec![resources::key(&own)];
    match folder_type(&file.path) {
        Some("layout") => keys.push(camel_key(&own)),
        Some("navigation") => {
            let ids = file.facts.symbols.iter().skip(1);
            keys.extend(ids.map(|id| camel_key(&id.qualified)));
        }
        _ => {}
    }
    keys
}

fn id_of(element: Element<'_>) -> Option<(Name, Node<'_>)> {
    let value = element.attribute("id")?;
    let named = named_in(&unescaped(value)).pop();
    Some((named.filter(|name| name.starts_with("id."))?, value))
}

fn declare(b: &mut Builder, outermost: Element<'_>) {
    let mut declarations = Declarations::default();
    for element in outermost.all() {
        if let Some((id, at)) = id_of(element) {
            declarations.add(b, id, at, element.tag());
        }
    }
}

fn derive(scene: &mut Scene<'_, '_>, outermost: Element<'_>) {
    let path = scene.file().path;
    let mut finder = Finder::new(scene.reader());
    let whole = resources::add_whole(scene, whole(&path), outermost.0);
    join(scene, &mut finder, whole);
    let mut walk = Walk {
        ids: join_declared(scene, &mut finder),
        is_graph: folder_type(&path) == Some("navigation"),
        finder,
    };
    walk.element(scene, outermost, whole);
}

struct Walk {
    finder: Finder,
    ids: FxHashMap<Name, SymbolIndex>,
    is_graph: bool,
}

impl Walk {
    /// A layout uses all that is in it. In a graph, each destination and action has its own uses.
    fn element(&mut self, scene: &mut Scene<'_, '_>, element: Element<'_>, outer: SymbolIndex) {
        let (mut from, mut by_name) = (outer, EdgeKind::UsesType);
        if let Some((id, at)) = id_of(element)
            && let Some(&own) = self.ids.get(&id)
        {
            scene.add_label(own, LabelKind::Type, element.name(), at.line());
            if self.is_graph {
                let main = self.finder.resource(scene.reader(), id, None);
                link(scene, outer, EdgeKind::References, main, at);
                (from, by_name) = (own, EdgeKind::HandledBy);
            }
        }
        link_named(scene, &mut self.finder, from, element, by_name);
        for child in element.children() {
            self.element(scene, child, from);
        }
    }
}
