//! The files of `res/values`: strings, colours, styles and the like.

use rkg_graph::{EdgeKind, Name};

use super::modules::Finder;
use super::references::{join_declared, link_named};
use super::{PLATFORM, folder_type};
use crate::apps::Format;
use crate::apps::resources::{Declarations, link, qualified};
use crate::apps::xml::{Element, unescaped};
use crate::builder::Builder;
use crate::frameworks::Scene;
use crate::syntax::Node;

pub(in crate::apps) const FORMAT: Format = Format {
    syntax: "android values",
    platform: PLATFORM,
    claims: |path| folder_type(path) == Some("values"),
    declare,
    derive,
    provides: |_| Vec::new(),
};

/// The resource that a child of `<resources>` is, with the value that names it.
fn resource_of(element: Element<'_>) -> Option<(Name, Node<'_>)> {
    let kind = match element.name() {
        "item" => element.attribute("type")?.text(),
        "string-array" | "integer-array" => "array",
        "declare-styleable" => "styleable",
        "public" | "overlayable" => return None,
        other => other,
    };
    let name = element.attribute("name")?;
    // A styleable may list one of the platform's attributes.
    (!name.text().contains(':')).then(|| (qualified(kind, &unescaped(name)), name))
}

fn declare(b: &mut Builder, resources: Element<'_>) {
    let mut declarations = Declarations::default();
    for value in resources.children() {
        let attributes = value.children().filter(|child| child.name() == "attr");
        for element in [value].into_iter().chain(attributes) {
            if let Some((qualified, name)) = resource_of(element) {
                declarations.add(b, qualified, name, element.0);
            }
        }
    }
}

fn derive(scene: &mut Scene<'_, '_>, resources: Element<'_>) {
    let mut finder = Finder::new(scene.reader());
    let declared = join_declared(scene, &mut finder);
    for value in resources.children() {
        let Some(&from) = resource_of(value).and_then(|(name, _)| declared.get(&name)) else {
            continue;
        };
        for element in value.all() {
            link_named(scene, &mut finder, from, element, EdgeKind::UsesType);
        }
        if let Some((parent, at)) = parent_style(value) {
            let parent = finder.resource(scene.reader(), parent, None);
            link(scene, from, EdgeKind::References, parent, at);
        }
    }
}

/// The style that one extends without `@style/`: by its bare name, or as `Card.Wide` does `Card`.
fn parent_style(style: Element<'_>) -> Option<(Name, Node<'_>)> {
    let name = style
        .attribute("name")
        .filter(|_| style.name() == "style")?;
    match style.attribute("parent") {
        Some(parent) if parent.text().contains(['@', ':']) => None,
        Some(parent) => Some((qualified("style", parent.text()), parent)),
        None => Some((qualified("style", name.text().rsplit_once('.')?.0), name)),
    }
}
