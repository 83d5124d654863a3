//! The Swift classes that a storyboard's objects have, and the members that it connects them to.

use rkg_graph::{DeclId, DeclKind, Expr, Language, Space, SymbolId};
use rkg_resolve::FileRef;
use rustc_hash::FxHashMap;

use crate::apps::resources::type_in_module;
use crate::apps::xml::{Element, unescaped};
use crate::frameworks::Scene;
use crate::swift::OWN_MODULE;

/// How many superclasses and extensions are searched for a member.
const MAX_HOLDERS: usize = 64;

pub(super) type Class<'w> = (FileRef<'w>, DeclId);

/// `customModule` is mostly the app's own, which no file names.
pub(super) fn class_of<'w>(scene: &mut Scene<'_, 'w>, object: Element<'_>) -> Option<Class<'w>> {
    let name = unescaped(object.attribute("customClass")?);
    let named = object.attribute("customModule").map(|it| it.text());
    let mut modules = [OWN_MODULE].into_iter().chain(named);
    modules.find_map(|it| type_in_module(scene.reader(), Language::Swift, it, &name))
}

/// For each class that was asked about, what holds its members, nearest first.
#[derive(Default)]
pub(super) struct Members<'w>(FxHashMap<Class<'w>, Vec<Class<'w>>>);

impl<'w> Members<'w> {
    /// Takes a property or a selector. Objective-C knows `save(sender:)` as `saveWithSender:`.
    pub fn find(
        &mut self,
        scene: &mut Scene<'_, 'w>,
        class: Class<'w>,
        written: &str,
        space: Space,
    ) -> Option<SymbolId> {
        let word = written.split(':').next()?;
        let names = [word, word.rsplit_once("With").map_or(word, |it| it.0)];
        let holders = self.0.entry(class).or_insert_with(|| holders(scene, class));
        names.into_iter().find_map(|name| {
            let mut holders = holders.iter();
            holders.find_map(|(file, it)| file.target(file.member(*it, name.into(), space)?))
        })
    }
}

/// A class and its superclasses, each with the extensions in its own file.
fn holders<'w>(scene: &mut Scene<'_, 'w>, class: Class<'w>) -> Vec<Class<'w>> {
    let (mut holders, mut next) = (Vec::new(), Some(class));
    while let Some((file, class)) = next.filter(|_| holders.len() < MAX_HOLDERS) {
        let facts = file.facts();
        holders.push((file, class));
        for (index, decl) in (0..).zip(&facts.decls) {
            let extends_it = decl.kind == DeclKind::Extension && decl.name == facts[class].name;
            holders.extend(extends_it.then_some((file, DeclId(index))));
        }
        next = facts[class].bases.first().and_then(|&base| {
            let name = match facts[base] {
                Expr::Instance(name) => name,
                _ => base,
            };
            scene.declarations(file, name).first().copied()
        });
    }
    holders.truncate(MAX_HOLDERS);
    holders
}
