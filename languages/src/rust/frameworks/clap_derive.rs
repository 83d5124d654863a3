//! clap's derives, and the `match` arms that run each subcommand.
//!
//! The declarations are the commands: a variant is mounted on its enum, and a field that holds
//! subcommands mounts their type on its struct.

use heck::{ToKebabCase, ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use rkg_graph::{DeclKind, EdgeKind, Expr, LabelKind, Site, SiteKind, SymbolId, SymbolIndex};
use rkg_resolve::Deriver;
use rustc_hash::FxHashSet;

use super::syntax::{attributes, string_text};
use crate::frameworks::commands::Command;
use crate::frameworks::{Arguments, Rule, Scene, Sign};
use crate::spelling::is_capitalised;
use crate::syntax::Node;

pub const RULE: Rule = Rule {
    name: "clap",
    signs: &[
        Sign::Use {
            package: "clap",
            words: &["Parser", "Subcommand", "Args"],
        },
        Sign::Where(names_a_subcommand),
    ],
    derive,
};

fn names_a_subcommand(deriver: &mut Deriver<'_>) -> bool {
    let facts = deriver.file().facts();
    let mut seen = FxHashSet::default();
    facts.sites.iter().any(|site| {
        site.kind == SiteKind::Read
            && is_capitalised(&site.name)
            && matches!(facts[site.expr], Expr::Member { .. })
            && seen.insert(site.expr)
            && subcommand_at(deriver, site).is_some()
    })
}

/// The variant that a site names, if its enum is one of subcommands.
fn subcommand_at(deriver: &mut Deriver<'_>, site: &Site) -> Option<SymbolId> {
    let (file, decl) = deriver.declarations(deriver.file(), site.expr).pop()?;
    let variant = &file.facts()[decl];
    let owner = variant
        .owner
        .filter(|_| variant.kind == DeclKind::Variant)?;
    let mut traits = file.facts()[owner].bases.iter();
    let is_clap = traits.any(|it| {
        deriver
            .trails_in(file, *it)
            .is_any("clap", &["Parser", "Subcommand"])
    });
    file.target(decl).filter(|_| is_clap)
}

fn derive(scene: &mut Scene<'_, '_>) {
    for node in scene.root.descendants() {
        match node.kind() {
            "struct_item" | "enum_item" => drop(item(scene, node)),
            "match_arm" => drop(arm(scene, node.field("pattern"), node.field("value"))),
            "if_expression" => {
                let pattern = node.field("condition").and_then(|it| it.field("pattern"));
                arm(scene, pattern, node.field("consequence"));
            }
            _ => {}
        }
    }
}

/// What `#[command(..)]` and its older spellings say.
struct Settings<'t>(Arguments<'t>);

impl<'t> Settings<'t> {
    fn of(item: Node<'t>) -> Settings<'t> {
        let own = attributes(item).into_iter();
        let own = own.filter(|it| matches!(it.name.text(), "command" | "clap"));
        Settings(own.flat_map(|it| it.arguments.0).collect())
    }

    fn has(&self, flag: &str) -> bool {
        self.0.positional().any(|it| it.text() == flag)
    }

    /// Of `key = "text"` or `key("text")`.
    fn text(&self, key: &str) -> Option<&'t str> {
        let value = self.0.labelled(key)?;
        string_text(value).or_else(|| string_text(value.first_child()?))
    }
}

fn item<'t>(scene: &mut Scene<'t, '_>, node: Node<'t>) -> Option<()> {
    let marks = attributes(node);
    let tokens = marks.iter().flat_map(|it| it.node.descendants());
    let tokens = tokens.filter(|it| it.kind() == "identifier");
    let derives: Vec<_> = tokens.map(|it| scene.trails_of(it)).collect();
    let has = |names: &[&str]| derives.iter().any(|it| it.is_any("clap", names));
    if !has(&["Parser", "Subcommand", "Args"]) {
        return None;
    }
    let (name, settings) = (node.field("name")?, Settings::of(node));
    let symbol = declared_as(scene, name)?;
    describe(scene, symbol, &settings, name);
    if has(&["Parser"]) {
        scene.list(symbol, LabelKind::Command, name);
        match settings.text("bin_name").or(settings.text("name")) {
            Some(word) => scene.label(symbol, LabelKind::Segment, word, name),
            None => scene.list(symbol, LabelKind::Program, name),
        }
    }
    let body = node.field("body")?;
    fields(scene, symbol, body);
    for node in body.children_of("enum_variant") {
        variant(scene, symbol, node, settings.text("rename_all"));
    }
    Some(())
}

/// Several may share a line.
fn declared_as(scene: &Scene<'_, '_>, name: Node<'_>) -> Option<SymbolIndex> {
    let owner = scene.owner_of(name.line());
    let symbols = &scene.file().facts().symbols;
    let earlier = (0..=owner.0)
        .rev()
        .map(|at| (SymbolIndex(at), &symbols[at as usize]));
    let mut near = earlier.take_while(|(_, it)| it.locations[0].name_line >= name.line());
    Some(near.find(|(_, it)| it.name == name.text())?.0)
}

fn describe<'t>(
    scene: &mut Scene<'t, '_>,
    symbol: SymbolIndex,
    settings: &Settings<'t>,
    at: Node<'t>,
) {
    let doc = scene.symbol(symbol).doc.clone();
    scene.add_help(symbol, settings.text("about").or(doc.as_deref()), at);
}

fn fields<'t>(scene: &mut Scene<'t, '_>, holder: SymbolIndex, body: Node<'t>) {
    for field in body.children_of("field_declaration") {
        let settings = Settings::of(field);
        if (settings.has("subcommand") || settings.has("flatten"))
            && let Some((name, ty)) = field.field("name").zip(field.field("type"))
            && let Some(symbol) = declared_as(scene, name)
        {
            scene.link_holders(symbol, &[scene.id_of(holder)], name);
            mount_types(scene, symbol, ty);
        }
    }
}

/// A `Parser` that is part of another loses its own name.
fn mount_types<'t>(scene: &mut Scene<'t, '_>, symbol: SymbolIndex, types: Node<'t>) {
    scene.list(symbol, LabelKind::Replaces, types);
    let targets = scene.types_named_in(types);
    scene.link(symbol, EdgeKind::Mounts, targets, types);
}

fn variant<'t>(
    scene: &mut Scene<'t, '_>,
    holder: SymbolIndex,
    node: Node<'t>,
    case: Option<&str>,
) -> Option<()> {
    let (name, settings) = (node.field("name")?, Settings::of(node));
    let symbol = declared_as(scene, name).filter(|_| !settings.has("skip"))?;
    scene.link_holders(symbol, &[scene.id_of(holder)], name);
    if !settings.has("flatten") {
        let word = match settings.text("name") {
            _ if settings.has("external_subcommand") => "<external>".to_owned(),
            Some(word) => word.to_owned(),
            None => word_for(name.text(), settings.text("rename_all").or(case)),
        };
        scene.list(symbol, LabelKind::Command, name);
        scene.label(symbol, LabelKind::Segment, &word, name);
        describe(scene, symbol, &settings, name);
    }
    let body = node.field("body")?;
    match body.kind() {
        "field_declaration_list" => fields(scene, symbol, body),
        _ => mount_types(scene, symbol, body),
    }
    Some(())
}

fn word_for(variant: &str, case: Option<&str>) -> String {
    let variant = variant.trim_start_matches("r#");
    let case = case
        .unwrap_or_default()
        .to_upper_camel_case()
        .to_lowercase();
    match case.trim_end_matches("case") {
        "camel" => variant.to_lower_camel_case(),
        "pascal" => variant.to_upper_camel_case(),
        "snake" => variant.to_snake_case(),
        "screamingsnake" => variant.to_shouty_snake_case(),
        "lower" => variant.to_snake_case().replace('_', ""),
        "upper" => variant.to_shouty_snake_case().replace('_', ""),
        "verbatim" => variant.to_owned(),
        _ => variant.to_kebab_case(),
    }
}

fn arm<'t>(
    scene: &mut Scene<'t, '_>,
    pattern: Option<Node<'t>>,
    body: Option<Node<'t>>,
) -> Option<()> {
    let (pattern, body) = (pattern?, body?);
    let variants = subcommands_in(scene, pattern);
    // An arm that only matches again leaves the work to those inside it.
    let mut inner = body.descendants().filter(|it| it.kind() == "match_pattern");
    if variants.is_empty() || inner.any(|it| !subcommands_in(scene, it).is_empty()) {
        return None;
    }
    // One that calls nothing only asks which command it is.
    let mut parts = std::iter::once(body).chain(body.descendants());
    parts.find(|it| matches!(it.kind(), "call_expression" | "macro_invocation"))?;
    for (name, variant) in variants {
        let command = Command {
            stand_in: name.text().to_kebab_case(),
            holders: vec![variant],
            ..Command::default()
        };
        scene.add_dispatch(body, command);
    }
    Some(())
}

/// Of `Db(Db::Init)`, the inner one.
fn subcommands_in<'t>(scene: &mut Scene<'t, '_>, pattern: Node<'t>) -> Vec<(Node<'t>, SymbolId)> {
    let mut found: Vec<(Node<'t>, SymbolId)> = Vec::new();
    let last = pattern
        .field("condition")
        .map_or(pattern.last_position(), Node::position);
    for site in scene.sites_between(pattern.position(), last).to_vec() {
        if let Some(variant) = subcommand_at(scene, site)
            && let Some(name) = pattern.starting_at((site.line, site.column))
        {
            found.pop_if(|(outer, _)| {
                let path = outer.parent().filter(|it| it.kind().starts_with("scoped_"));
                let path = Some(path.unwrap_or(*outer)).filter(|it| it.role() == "type");
                let whole = path.and_then(Node::parent);
                whole.is_some_and(|it| it.range().contains(&name.range().start))
            });
            found.push((name, variant));
        }
    }
    found
}
