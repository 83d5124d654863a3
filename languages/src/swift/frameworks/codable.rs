//! The types that conform to `Codable`, `Encodable` or `Decodable`, in any file.

use rkg_graph::{DeclId, DeclKind, EdgeKind, LabelKind, Name, Site, SymbolIndex, SymbolKind};
use rkg_resolve::{Deriver, Record};
use rustc_hash::FxHashMap;

use crate::frameworks::models::{Declarations, Field, constructions, write_fields};
use crate::frameworks::{Rule, Scene, Sign};
use crate::swift::properties::declarators;
use crate::swift::symbols::has_modifier;
use crate::swift::{name_of, tokens_of};
use crate::syntax::Node;

const PROTOCOLS: [&str; 2] = ["Encodable", "Decodable"];

pub const RULE: Rule = Rule {
    name: "codable",
    signs: &[Sign::Where(declares_a_model)],
    derive,
};

pub const CONSTRUCTORS: Rule = Rule {
    name: "constructor",
    signs: &[Sign::Where(|deriver| !initialisers(deriver).is_empty())],
    derive: |scene| {
        let calls = initialisers(scene);
        write_fields(scene, calls, |it| it.child("value_argument_label"));
    },
};

fn declares_a_model(deriver: &mut Deriver<'_>) -> bool {
    let file = deriver.file();
    let mut decls = (0..).map(DeclId).zip(&file.facts().decls);
    decls.any(|(id, decl)| decl.kind == DeclKind::Type && deriver.conforms((file, id), &PROTOCOLS))
}

/// The calls of models' memberwise initialisers.
fn initialisers<'w>(deriver: &mut Deriver<'w>) -> Vec<(&'w Site, Record<'w>)> {
    let mut calls = constructions(deriver);
    calls.retain(|(_, record)| deriver.conforms(*record, &PROTOCOLS));
    calls
}

/// A case of an enum.
#[derive(Clone, Copy)]
struct Case<'t> {
    symbol: SymbolIndex,
    name: Node<'t>,
    raw_value: Option<&'t str>,
    values: Option<&'t str>,
}

fn derive(scene: &mut Scene<'_, '_>) {
    let declarations = Declarations::of(scene);
    let nodes = scene.root.descendants();
    let types = nodes
        .filter(|it| it.kind() == "class_declaration")
        .filter_map(|node| {
            let name = node
                .field("name")
                .filter(|it| it.kind() == "type_identifier")?;
            Some((name, node.field("body")?, declarations.type_at(name)?))
        });
    let types: Vec<_> = types.collect();
    // What an extension declares has the qualified name that it would have in the type.
    let by_name: FxHashMap<_, _> = (types.iter())
        .map(|&(_, body, (symbol, _))| (scene.symbol(symbol).qualified, (symbol, body)))
        .collect();

    for (name, body, (symbol, decl)) in types {
        let record = (scene.file(), decl);
        if name.text() == "CodingKeys" || !scene.conforms(record, &PROTOCOLS) {
            continue;
        }
        scene.list(symbol, LabelKind::Model, name);
        let keys = Name::from(&format!("{}.CodingKeys", scene.symbol(symbol).qualified));
        let keys: Option<FxHashMap<_, _>> = by_name.get(&keys).map(|&(keys, body)| {
            let cases = cases(&declarations, keys, body).into_iter();
            cases.map(|case| (name_of(case.name), case)).collect()
        });
        for (member, name, mut field) in members(scene, &declarations, symbol, body) {
            match keys.as_ref().map(|keys| keys.get(&name_of(name))) {
                Some(Some(key)) => {
                    field.wire_name = key.raw_value.map(str::to_owned);
                    let target = scene.id_of(member);
                    scene.link(key.symbol, EdgeKind::Reads, [target], key.name);
                }
                Some(None) => field.is_skipped = true,
                None => {}
            }
            field.label(scene, member, name);
        }
    }
}

/// The stored properties or the cases of a type, each with the token of its name.
fn members<'t>(
    scene: &Scene<'t, '_>,
    declarations: &Declarations,
    parent: SymbolIndex,
    body: Node<'t>,
) -> Vec<(SymbolIndex, Node<'t>, Field<'t>)> {
    let mut members = Vec::new();
    for case in cases(declarations, parent, body) {
        let field = Field {
            ty: case.values,
            wire_name: case.raw_value.map(str::to_owned),
            ..Field::default()
        };
        members.push((case.symbol, case.name, field));
    }
    let properties = body.children_of("property_declaration");
    for property in properties.filter(|it| !has_modifier(*it, "static")) {
        for declarator in declarators(property) {
            if let Some(name) = declarator.name()
                && let Some(symbol) = declarations.member_at(parent, name)
                && scene.symbol(symbol).kind == SymbolKind::Field
            {
                let ty = declarator.annotation.map(Node::text);
                let value: String = declarator.value.iter().map(|it| it.text()).collect();
                let field = Field {
                    ty: ty.map(|it| it.trim_start_matches(':')),
                    default: (!value.is_empty()).then_some(value),
                    is_skipped: has_modifier(property, "lazy"),
                    ..Field::default()
                };
                members.push((symbol, name, field));
            }
        }
    }
    members
}

fn cases<'t>(declarations: &Declarations, parent: SymbolIndex, body: Node<'t>) -> Vec<Case<'t>> {
    let mut cases = Vec::new();
    for entry in body.children_of("enum_entry") {
        for tokens in tokens_of(entry).split(|token| token.kind() == ",") {
            let part = |role| tokens.iter().copied().find(|token| token.role() == role);
            if let Some(name) = part("name")
                && let Some(symbol) = declarations.member_at(parent, name)
            {
                cases.push(Case {
                    symbol,
                    name,
                    raw_value: part("raw_value").map(|it| it.text().trim_matches('"')),
                    values: part("data_contents").map(Node::text),
                });
            }
        }
    }
    cases
}
