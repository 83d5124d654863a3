//! Keyword arguments that set the fields of a model, as in `Patient(name="Ada")`.

use rkg_graph::{Expr, ExprId, Site};
use rkg_resolve::{Deriver, Record};

use super::models::is_model;
use super::syntax::{call_around, keyword, keywords, string};
use crate::frameworks::models::{labelled_calls, write_field};
use crate::frameworks::{Rule, Scene, Sign};

pub const RULE: Rule = Rule {
    name: "constructor",
    signs: &[Sign::Where(|deriver| !constructions(deriver).is_empty())],
    derive,
};

/// How a call names the fields that it sets.
#[derive(Clone, Copy)]
enum Setting {
    Keywords,
    /// By the keys of the dictionary that it is given as `update`.
    Update,
}

fn derive(scene: &mut Scene<'_, '_>) {
    for (site, record, setting) in constructions(scene) {
        let name = scene.root.starting_at((site.line, site.column));
        let Some(call) = name.and_then(call_around) else {
            continue;
        };
        match setting {
            Setting::Keywords => {
                for (label, _) in keywords(call) {
                    write_field(scene, site.from, record, label);
                }
            }
            Setting::Update => {
                let update = keyword(call, "update").into_iter();
                let keys = update.flat_map(|it| it.children_of("pair"));
                let keys = keys.filter_map(|pair| pair.field("key"));
                for key in keys.filter(|key| string(*key).is_some()) {
                    let label = key.child("string_content").unwrap_or(key);
                    write_field(scene, site.from, record, label);
                }
            }
        }
    }
}

fn constructions<'w>(deriver: &mut Deriver<'w>) -> Vec<(&'w Site, Record<'w>, Setting)> {
    let facts = deriver.file().facts();
    let mut found = Vec::new();
    for (site, target) in labelled_calls(deriver) {
        let Expr::Call { callee, .. } = facts[site.expr] else {
            continue;
        };
        let (model, setting) = match (site.name.as_str(), &facts[callee]) {
            ("model_construct" | "construct", Expr::Member { of, .. }) => (*of, Setting::Keywords),
            ("model_copy" | "copy" | "model_validate", Expr::Member { of, .. }) => {
                (*of, Setting::Update)
            }
            ("replace", _) if target.is_none() && copies(deriver, callee) => {
                (site.expr, Setting::Keywords)
            }
            // What a function is called with is its own affair, whatever it returns.
            _ if target.is_some() => (callee, Setting::Keywords),
            _ => continue,
        };
        let Some(record @ (file, decl)) = deriver.record_of(model) else {
            continue;
        };
        // The adapter gives a class a signature only where its fields are its parameters.
        if file.facts()[decl].signature.is_some() || is_model(&deriver.trails(model)) {
            found.push((site, record, setting));
        }
    }
    found
}

fn copies(deriver: &mut Deriver<'_>, callee: ExprId) -> bool {
    let trails = deriver.trails(callee);
    trails.is("dataclasses", "replace") || trails.is("copy", "replace")
}
