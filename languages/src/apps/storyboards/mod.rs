//! Storyboards and xibs: their scenes, segues and cells, and the classes and members that they name.

mod classes;

use rkg_graph::{EdgeKind, Key, LabelKind, Name, Space, SymbolId, SymbolIndex};
use rkg_resolve::{Reader, SourceFile};
use rustc_hash::FxHashMap;

use super::Format;
use super::resources::{self, Declarations, link, qualified};
use super::xml::{Element, unescaped};
use crate::builder::Builder;
use crate::frameworks::Scene;
use crate::paths;
use crate::syntax::Node;
use classes::{Class, Members, class_of};

pub(super) const FORMAT: Format = Format {
    syntax: "storyboard",
    platform: PLATFORM,
    claims: |path| path.ends_with(".storyboard") || path.ends_with(".xib"),
    declare,
    derive,
    provides,
};

pub(crate) const PLATFORM: &str = "storyboard";

/// More storyboards than this with one name, all as near, say nothing about which is meant.
const MAX_NAMESAKES: usize = 8;

/// The nearest resources of a name. Those of different storyboards have nothing in common.
pub(crate) fn find(reader: &mut Reader<'_>, kind: &str, name: &str) -> Vec<SymbolId> {
    let (qualified, user) = (qualified(kind, name), reader.origin().path);
    let mut paths = reader.provider_paths(resources::key(&qualified));
    let nearness = |path: &Name| resources::shared_folders(path, &user);
    let best = paths.iter().map(nearness).max();
    paths.retain(|path| Some(nearness(path)) == best);
    if paths.len() > MAX_NAMESAKES {
        return Vec::new();
    }
    let id = |path| SymbolId { path, qualified };
    paths.into_iter().map(id).collect()
}

fn whole(path: &str) -> Name {
    let extension = path.rsplit('.').next().unwrap_or_default();
    qualified(extension, paths::stem(path))
}

fn provides(file: &SourceFile) -> Vec<Key> {
    vec![resources::key(&whole(&file.path))]
}

/// The resource that an element is, with the value that names it.
fn resource_of(element: Element<'_>) -> Option<(Name, Node<'_>)> {
    let role = element.attribute("sceneMemberID").map(Node::text);
    let (kind, keys): (_, &[&str]) = match element.name() {
        _ if role == Some("viewController") => (
            "scene",
            &[
                "storyboardIdentifier",
                "customClass",
                "storyboardName",
                "id",
            ],
        ),
        "segue" => ("segue", &["identifier"]),
        _ => ("cell", &["reuseIdentifier"]),
    };
    let mut values = keys.iter().filter_map(|key| element.attribute(key));
    let name = values.find(|value| !value.text().is_empty())?;
    Some((qualified(kind, &unescaped(name)), name))
}

fn declare(b: &mut Builder, document: Element<'_>) {
    let mut declarations = Declarations::default();
    for element in document.all() {
        if let Some((qualified, name)) = resource_of(element) {
            declarations.add(b, qualified, name, element.0);
        }
    }
}

fn derive(scene: &mut Scene<'_, '_>, document: Element<'_>) {
    let own = whole(&scene.file().path);
    let whole = resources::add_whole(scene, own, document.0);
    let mut board = Board {
        declared: resources::list_declared(scene),
        objects: FxHashMap::default(),
        members: Members::default(),
    };
    for element in document.all() {
        if let Some(id) = element.attribute("id") {
            let object = Object {
                symbol: board.symbol_of(element),
                class: class_of(scene, element),
            };
            board.objects.insert(id.text(), object);
        }
    }
    board.walk(scene, document, whole, None);
}

struct Board<'t, 'w> {
    declared: FxHashMap<Name, SymbolIndex>,
    /// By the ids that Xcode gives them.
    objects: FxHashMap<&'t str, Object<'w>>,
    members: Members<'w>,
}

#[derive(Clone, Copy)]
struct Object<'w> {
    symbol: Option<SymbolIndex>,
    class: Option<Class<'w>>,
}

impl<'t, 'w> Board<'t, 'w> {
    fn symbol_of(&self, element: Element<'_>) -> Option<SymbolIndex> {
        self.declared.get(&resource_of(element)?.0).copied()
    }

    fn object(&self, id: Option<Node<'t>>) -> Option<Object<'w>> {
        self.objects.get(id?.text()).copied()
    }

    fn member(
        &mut self,
        scene: &mut Scene<'_, 'w>,
        object: Option<Object<'w>>,
        name: Node<'_>,
        space: Space,
    ) -> Option<SymbolId> {
        self.members.find(scene, object?.class?, name.text(), space)
    }

    /// `holder` is the object whose `connections` the element is, or is among.
    fn walk(
        &mut self,
        scene: &mut Scene<'_, 'w>,
        element: Element<'t>,
        outer: SymbolIndex,
        holder: Option<Object<'w>>,
    ) {
        let own = self.symbol_of(element);
        let from = own.unwrap_or(outer);
        if let Some(own) = own {
            let (id, at) = (scene.id_of(own), element.name_node());
            scene.add_label(own, LabelKind::Type, element.name(), at.line());
            link(scene, outer, EdgeKind::References, [id], at);
        }
        let object = self.object(element.attribute("id"));
        for (key, value) in element.attributes() {
            let named = self.object(Some(value));
            let (kind, targets) = match (element.name(), key) {
                (_, "customClass") => {
                    let class = object.and_then(|it| it.class);
                    let class = class.and_then(|(file, class)| file.target(class));
                    let kind = own.map_or(EdgeKind::UsesType, |_| EdgeKind::HandledBy);
                    (kind, Vec::from_iter(class))
                }
                ("segue", "destination") => {
                    let destination = named.and_then(|it| it.symbol).map(|it| scene.id_of(it));
                    (EdgeKind::References, Vec::from_iter(destination))
                }
                (_, "storyboardName") => {
                    let other = find(scene.reader(), "storyboard", &unescaped(value));
                    (EdgeKind::References, other)
                }
                ("outlet" | "outletCollection", "property") => {
                    let outlet = self.member(scene, holder, value, Space::DATA);
                    (EdgeKind::Writes, Vec::from_iter(outlet))
                }
                ("action", "selector") => {
                    // AppKit says `target`.
                    let receiver = element.attribute("destination");
                    let receiver = self.object(receiver.or(element.attribute("target")));
                    let action = self.member(scene, receiver, value, Space::FUNCTION);
                    (EdgeKind::References, Vec::from_iter(action))
                }
                _ => continue,
            };
            link(scene, from, kind, targets, value);
        }
        for child in element.children() {
            self.walk(scene, child, from, object.or(holder));
        }
    }
}
