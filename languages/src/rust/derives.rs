//! Derives, which generate code and leave no file. The type is labelled with each.
//!
//! Most files have some, so this reads facts alone, and spares them the second parse of a rule.

use rkg_graph::{Expr, ExprId, FileFacts, LabelKind, Name, SiteKind};
use rkg_resolve::Deriver;
use rustc_hash::FxHashSet;

use crate::frameworks::last_word;

/// Of a type's attributes, a derive is the one that also gives it a trait of the same name.
pub(crate) fn label(deriver: &mut Deriver<'_>) {
    let facts = deriver.file().facts();
    let mut derived = FxHashSet::default();
    for decl in &facts.decls {
        let traits = decl.bases.iter().filter_map(|it| trait_name(facts, *it));
        derived.extend(traits.filter_map(|name| Some((decl.symbol?, name.as_str()))));
    }
    for site in &facts.sites {
        if site.kind == SiteKind::Decorator
            && derived.remove(&(site.from, last_word(site.name.as_str())))
        {
            deriver.add_label(site.from, LabelKind::Generated, &site.name, site.line);
        }
    }
}

fn trait_name(facts: &FileFacts, mut base: ExprId) -> Option<Name> {
    loop {
        base = match &facts[base] {
            Expr::Instance(inner) | Expr::Apply { generic: inner, .. } => *inner,
            Expr::FirstOf(choices) => *choices.last()?,
            Expr::Member { name, .. } => return Some(*name),
            _ => return None,
        };
    }
}
