//! What the resources of both platforms share: their names, and the ways between them and code.

use rkg_graph::{
    DeclId, DeclKind, EdgeKind, Exposure, Expr, Key, LabelKind, Language, Name, ScopeId, Space,
    SymbolId, SymbolIndex, SymbolKind,
};
use rkg_resolve::{FileRef, Located, NewSymbol, Reader};
use rustc_hash::FxHashMap;

use crate::builder::{self, Builder};
use crate::frameworks::Scene;
use crate::paths;
use crate::syntax::Node;

const MAX_NAME: usize = 200;

/// `style.Theme_App`, for the style `Theme.App`. As in Android's `R`, a name is one word.
pub(crate) fn qualified(kind: &str, name: &str) -> Name {
    let word = |text: &str| -> String {
        let letters = text.chars().take(MAX_NAME);
        let letters = letters.map(|it| if it.is_alphanumeric() { it } else { '_' });
        letters.collect()
    };
    Name::from(&format!("{}.{}", word(kind), word(name)))
}

fn parts(qualified: Name) -> (&'static str, &'static str) {
    qualified.as_str().split_once('.').unwrap_or_default()
}

/// Each file that has a resource provides this.
pub(crate) fn key(qualified: &str) -> Key {
    Key::new("app resource", &[qualified])
}

/// The resources that a file has declared so far.
#[derive(Default)]
pub(super) struct Declarations(FxHashMap<Name, SymbolIndex>);

impl Declarations {
    /// A second of one name is one more place of the first. No signature holds a value, as that
    /// may be a secret.
    pub fn add(&mut self, b: &mut Builder, qualified: Name, at: Node<'_>, node: Node<'_>) {
        let (kind, name) = parts(qualified);
        if name.is_empty() || kind.is_empty() {
            return;
        }
        let decl = b.decl(name.into(), DeclKind::Data);
        let new = builder::NewSymbol {
            kind: SymbolKind::Resource,
            name: at,
            node,
            body: None,
            start: None,
        };
        if let Some(first) = self.0.get(&qualified) {
            b.extend_symbol(*first, decl, new, false);
            return;
        }
        let symbol = b.symbol(decl, new);
        b.qualify(symbol, kind.into());
        b.set_header(symbol, &format!("@{kind}/{name}"));
        b.bind_decl(ScopeId::FILE, decl, Space::DATA, Exposure::PUBLIC);
        self.0.insert(qualified, symbol);
    }
}

/// Puts the declared resources in the listing, and gives each by its qualified name.
pub(super) fn list_declared(scene: &mut Scene<'_, '_>) -> FxHashMap<Name, SymbolIndex> {
    let (platform, mut declared) = (scene.rule, FxHashMap::default());
    for (index, symbol) in (0..).zip(&scene.file().facts().symbols).skip(1) {
        let line = symbol.locations[0].name_line;
        scene.add_label(SymbolIndex(index), LabelKind::Resource, &platform, line);
        declared.insert(symbol.qualified, SymbolIndex(index));
    }
    declared
}

/// Adds the resource that the whole file is.
pub(super) fn add_whole(scene: &mut Scene<'_, '_>, qualified: Name, root: Node<'_>) -> SymbolIndex {
    let ((kind, name), platform) = (parts(qualified), scene.rule);
    let new = NewSymbol {
        kind: SymbolKind::Resource,
        name,
        parent: SymbolIndex::MODULE,
        span: root.span(),
        signature: &format!("@{kind}/{name}"),
    };
    let symbol = scene.add_symbol_as(qualified, new);
    scene.add_label(symbol, LabelKind::Resource, &platform, root.line());
    symbol
}

/// An edge under its target's name, as the text at `at` may hold a value too.
pub(crate) fn link(
    scene: &mut Scene<'_, '_>,
    from: SymbolIndex,
    kind: EdgeKind,
    targets: impl IntoIterator<Item = SymbolId>,
    at: Node<'_>,
) {
    for target in targets {
        let name = target.qualified.rsplit('.').next().unwrap_or_default();
        scene.link_as(name, from, kind, target, at);
    }
}

/// The type at the top of a module, as that language's code in this file's folder would find it.
pub(super) fn type_in_module<'w>(
    reader: &mut Reader<'w>,
    language: Language,
    module: &str,
    name: &str,
) -> Option<(FileRef<'w>, DeclId)> {
    let (rules, from) = (crate::rules(language), reader.origin().top());
    let Located::Module(module) = rules.module(reader, from, module.into()) else {
        return None;
    };
    let parts = rules.parts_binding(reader, &module, name.into());
    parts.into_iter().find_map(|part| {
        let bindings = part.get().named(name.into()).iter();
        let mut types = bindings.filter(|binding| binding.space.meets(Space::TYPE));
        types.find_map(|binding| match part.file.facts()[binding.value] {
            Expr::Decl(decl) => Some((part.file, decl)),
            _ => None,
        })
    })
}

/// How many folders two paths start with in common.
pub(super) fn shared_folders(one: &str, other: &str) -> usize {
    let pairs = paths::folder(one)
        .split('/')
        .zip(paths::folder(other).split('/'));
    pairs.take_while(|(one, other)| one == other).count()
}
