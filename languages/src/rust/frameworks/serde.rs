//! The structs and enums that derive serde's `Serialize` or `Deserialize`.

use rkg_graph::{EdgeKind, LabelKind, SiteKind, SymbolIndex};
use rkg_resolve::{Deriver, Record};
use rustc_hash::FxHashSet;

use super::syntax::{attributes, string_text, token_arguments};
use crate::frameworks::models::{Declarations, Field};
use crate::frameworks::{Rule, Scene, Sign};
use crate::syntax::Node;

pub const RULE: Rule = Rule {
    name: "serde",
    signs: &[Sign::Where(|deriver| !derivers(deriver).is_empty())],
    derive,
};

/// The symbols that derive either trait.
fn derivers(deriver: &mut Deriver<'_>) -> FxHashSet<SymbolIndex> {
    // A name that nothing binds comes from a `#[macro_use]`.
    let is_serde = |trail: &str| {
        let (modules, name) = trail.rsplit_once('.').unwrap_or(("serde", trail));
        matches!(name, "Serialize" | "Deserialize")
            && (modules.split('.')).any(|it| matches!(it, "serde" | "serde_derive"))
    };
    let facts = deriver.file().facts();
    let sites = facts.sites.iter().filter(|site| {
        site.kind == SiteKind::Decorator
            && facts[site.from].kind.is_type()
            && deriver.trails(site.expr).iter().any(is_serde)
    });
    sites.map(|site| site.from).collect()
}

fn derive(scene: &mut Scene<'_, '_>) {
    let (models, declarations) = (derivers(scene), Declarations::of(scene));
    for item in scene.root.descendants() {
        if matches!(item.kind(), "struct_item" | "enum_item")
            && let Some(name) = item.field("name")
            && let Some((symbol, decl)) = declarations.type_at(name)
            && models.contains(&symbol)
        {
            scene.list(symbol, LabelKind::Model, name);
            let options = options(item);
            for option in &options {
                scene.label(symbol, LabelKind::Setting, &option.written(), name);
            }
            let mut model = Model {
                record: (scene.file(), decl),
                scene,
                declarations: &declarations,
                inner_case: text_of(&options, "rename_all_fields"),
            };
            model.members(symbol, item, text_of(&options, "rename_all"));
        }
    }
}

struct Model<'a, 't, 'w> {
    scene: &'a mut Scene<'t, 'w>,
    declarations: &'a Declarations,
    record: Record<'w>,
    /// How the fields of an enum's variants are renamed.
    inner_case: Option<&'t str>,
}

impl<'t> Model<'_, 't, '_> {
    /// The fields of a struct or a variant, or the variants of an enum.
    fn members(&mut self, parent: SymbolIndex, item: Node<'t>, case: Option<&str>) {
        for member in item.field("body").into_iter().flat_map(Node::children) {
            let is_variant = member.kind() == "enum_variant";
            if (is_variant || member.kind() == "field_declaration")
                && let Some(name) = member.field("name")
                && let Some(symbol) = self.declarations.member_at(parent, name)
            {
                let held = member.child("ordered_field_declaration_list");
                let plain = name.text().trim_start_matches("r#");
                let mut field = Field {
                    ty: member.field("type").or(held).map(Node::text),
                    wire_name: Some(renamed(plain, case.unwrap_or_default(), is_variant)),
                    ..Field::default()
                };
                let options = options(member);
                for option in &options {
                    option.apply_to(&mut field);
                    self.link_functions(symbol, option);
                }
                field.label(self.scene, symbol, name);
                if is_variant {
                    let case = text_of(&options, "rename_all").or(self.inner_case);
                    self.members(symbol, member, case);
                }
            }
        }
    }

    /// Serde calls the functions that an option names in a string.
    fn link_functions(&mut self, from: SymbolIndex, option: &Setting<'t>) -> Option<()> {
        let members: &[Option<&str>] = match option.key {
            "with" => &[Some("serialize"), Some("deserialize")],
            "default" | "serialize_with" | "deserialize_with" | "skip_serializing_if" => &[None],
            _ => return None,
        };
        for member in members {
            let path: Vec<_> = option.text()?.split("::").chain(*member).collect();
            let target = self.scene.named_within(self.record, &path);
            (self.scene).link(from, EdgeKind::References, target, option.value?);
        }
        Some(())
    }
}

/// One entry of a `#[serde(...)]`.
struct Setting<'t> {
    key: &'t str,
    value: Option<Node<'t>>,
}

impl<'t> Setting<'t> {
    /// Of `rename(serialize = "a", deserialize = "b")`, what is written out.
    fn text(&self) -> Option<&'t str> {
        let value = self.value?;
        if value.kind() != "token_tree" {
            return string_text(value);
        }
        let sides = token_arguments(value);
        string_text(
            sides
                .labelled("serialize")
                .or(sides.labelled("deserialize"))?,
        )
    }

    fn written(&self) -> String {
        match self.value {
            Some(list) if list.kind() == "token_tree" => format!("{}{}", self.key, list.text()),
            Some(value) => format!("{} = {}", self.key, value.text()),
            None => self.key.to_owned(),
        }
    }

    fn apply_to(&self, field: &mut Field<'t>) {
        match (self.key, self.text()) {
            ("rename", Some(name)) => field.wire_name = Some(name.to_owned()),
            ("default", path) => {
                field.default = Some(format!("{}()", path.unwrap_or("Default::default")));
            }
            ("skip", _) => field.is_skipped = true,
            ("flatten", _) => field.is_flattened = true,
            _ => field.settings.push(self.written()),
        }
    }
}

/// Those of an item, under `cfg_attr` too.
fn options(item: Node<'_>) -> Vec<Setting<'_>> {
    let mut arguments = Vec::new();
    for attribute in attributes(item) {
        let all = attribute.arguments.0.into_iter();
        match attribute.name.text() {
            "serde" => arguments.extend(all),
            "cfg_attr" => {
                let lists = all.filter(|it| it.label == Some("serde"));
                arguments.extend(lists.flat_map(|list| token_arguments(list.value).0));
            }
            _ => {}
        }
    }
    let options = arguments.into_iter().map(|argument| Setting {
        key: argument.label.unwrap_or(argument.value.text()),
        value: argument.label.map(|_| argument.value),
    });
    options.collect()
}

fn text_of<'t>(options: &[Setting<'t>], key: &str) -> Option<&'t str> {
    options.iter().find(|option| option.key == key)?.text()
}

/// A name under `rename_all`. Serde takes a variant to be in Pascal case and a field in snake case.
fn renamed(name: &str, case: &str, is_variant: bool) -> String {
    let mut snake = String::new();
    for (at, letter) in name.char_indices() {
        snake.extend((is_variant && at > 0 && letter.is_uppercase()).then_some('_'));
        snake.push(letter.to_ascii_lowercase());
    }
    let with_first = |word: &str, change: fn(&char) -> char| -> String {
        let mut letters = word.chars();
        let first = letters.next().as_ref().map(change);
        first.into_iter().chain(letters).collect()
    };
    let words = name.split('_');
    let pascal: String = (words.map(|it| with_first(it, char::to_ascii_uppercase))).collect();
    match case {
        "lowercase" => name.to_ascii_lowercase(),
        "UPPERCASE" => name.to_ascii_uppercase(),
        "PascalCase" => pascal,
        "camelCase" => with_first(&pascal, char::to_ascii_lowercase),
        "snake_case" => snake,
        "SCREAMING_SNAKE_CASE" => snake.to_ascii_uppercase(),
        "kebab-case" => snake.replace('_', "-"),
        "SCREAMING-KEBAB-CASE" => snake.replace('_', "-").to_ascii_uppercase(),
        _ => name.to_owned(),
    }
}
