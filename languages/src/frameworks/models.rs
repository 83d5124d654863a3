//! What the rules about data models share: labels for fields, and arguments that set them.

use rkg_graph::{
    DeclId, EdgeKind, Expr, LabelKind, Name, Passing, Site, SiteKind, SymbolId, SymbolIndex,
};
use rkg_resolve::{Deriver, Record};
use rustc_hash::FxHashMap;

use super::Scene;
use crate::spelling::without_backticks;
use crate::syntax::Node;

/// What is written about a field of a model, or about a case of an enum that is one.
#[derive(Default)]
pub struct Field<'t> {
    pub ty: Option<&'t str>,
    pub default: Option<String>,
    pub wire_name: Option<String>,
    pub is_skipped: bool,
    pub is_flattened: bool,
    pub settings: Vec<String>,
}

impl<'t> Field<'t> {
    /// `at` is the field's name.
    pub fn label(self, scene: &mut Scene<'t, '_>, symbol: SymbolIndex, at: Node<'t>) {
        scene.list(symbol, LabelKind::Field, at);
        let name = scene.symbol(symbol).name;
        let wire_name = self.wire_name.filter(|it| *it != *name && !self.is_skipped);
        let labels = [
            (LabelKind::Type, self.ty),
            (LabelKind::Default, self.default.as_deref()),
            (LabelKind::WireName, wire_name.as_deref()),
            (LabelKind::Skipped, self.is_skipped.then_some("")),
            (LabelKind::Flattened, self.is_flattened.then_some("")),
        ];
        for (kind, value) in labels {
            if let Some(value) = value {
                scene.label(symbol, kind, value, at);
            }
        }
        for setting in &self.settings {
            scene.label(symbol, LabelKind::Setting, setting, at);
        }
    }
}

/// A file's symbols by the tokens of their names, since one line may declare several.
pub struct Declarations {
    types: FxHashMap<(u32, Name), (SymbolIndex, DeclId)>,
    members: FxHashMap<(u32, Name, SymbolIndex), SymbolIndex>,
}

impl Declarations {
    pub fn of(deriver: &Deriver<'_>) -> Declarations {
        let facts = deriver.file().facts();
        let (mut types, mut members) = (FxHashMap::default(), FxHashMap::default());
        for (id, decl) in (0..).zip(&facts.decls) {
            let Some(index) = decl.symbol else { continue };
            let symbol = &facts[index];
            let name = Name::from(symbol.name.trim_matches('`'));
            // Of conditional twins, the first stands for all.
            let line = symbol.locations[0].name_line;
            if symbol.kind.is_type() {
                types.entry((line, name)).or_insert((index, DeclId(id)));
            } else if let Some(parent) = symbol.parent {
                members.entry((line, name, parent)).or_insert(index);
            }
        }
        Declarations { types, members }
    }

    pub fn type_at(&self, name: Node<'_>) -> Option<(SymbolIndex, DeclId)> {
        let key = (name.line(), without_backticks(name));
        self.types.get(&key).copied()
    }

    pub fn member_at(&self, parent: SymbolIndex, name: Node<'_>) -> Option<SymbolIndex> {
        let key = (name.line(), without_backticks(name), parent);
        self.members.get(&key).copied()
    }
}

/// The calls that label an argument, each with the symbol that it is resolved to.
pub fn labelled_calls<'w>(deriver: &Deriver<'w>) -> Vec<(&'w Site, Option<SymbolId>)> {
    let facts = deriver.file().facts();
    let has_label = |site: &&Site| match (&site.kind, &facts[site.expr]) {
        (SiteKind::Call, Expr::Call { arguments, .. }) => {
            let mut passing = arguments.iter().map(|argument| argument.passing);
            passing.any(|it| matches!(it, Passing::Labelled(_)))
        }
        _ => false,
    };
    let with_target = |site: &'w Site| {
        let at = (site.line, site.column);
        let mut edges = deriver.edges_between(at, at).iter();
        let call = edges.find(|edge| edge.kind == EdgeKind::Calls);
        (site, call.and_then(|edge| edge.target))
    };
    let sites = facts.sites.iter();
    sites.filter(has_label).map(with_target).collect()
}

/// The calls that label an argument of a function which the compiler writes for a type, such as
/// its constructor. The resolver gives such a call the type itself as its target.
pub fn constructions<'w>(deriver: &mut Deriver<'w>) -> Vec<(&'w Site, Record<'w>)> {
    let mut found = Vec::new();
    for (site, target) in labelled_calls(deriver) {
        if let Some(target) = target
            && let Some(record @ (file, decl)) = deriver.record_of(site.expr)
            && let Some(own) = file.facts()[decl].symbol
            && (file.path, file.facts()[own].qualified) == (target.path, target.qualified)
        {
            found.push((site, record));
        }
    }
    found
}

/// Makes an argument's label a write of the field that it names.
pub fn write_field<'t, 'w>(
    scene: &mut Scene<'t, 'w>,
    from: SymbolIndex,
    record: Record<'w>,
    label: Node<'t>,
) {
    let field = scene.field_of(record, without_backticks(label));
    scene.link(from, EdgeKind::Writes, field, label);
}

/// As [`write_field`] for each argument of these calls, in the grammars of Kotlin and Swift.
pub fn write_fields<'t, 'w>(
    scene: &mut Scene<'t, 'w>,
    calls: Vec<(&'w Site, Record<'w>)>,
    label_of: fn(Node<'t>) -> Option<Node<'t>>,
) {
    let arguments_after = |name: Node<'t>| {
        // A suffix, a member, and the call.
        let mut siblings = name.ancestors().take(3).flat_map(Node::children);
        siblings.find_map(|suffix| {
            let follows = suffix.range().start >= name.range().end;
            suffix.child("value_arguments").filter(|_| follows)
        })
    };
    for (site, record) in calls {
        let name = scene.root.starting_at((site.line, site.column));
        let list = name.and_then(arguments_after).into_iter();
        for label in list.flat_map(Node::children).filter_map(label_of) {
            write_field(scene, site.from, record, label);
        }
    }
}
