//! The classes of kotlinx.serialization, and the named arguments that set a class's properties.

use rkg_graph::{LabelKind, SymbolIndex, SymbolKind};

use super::syntax::{annotations, string_text};
use crate::frameworks::models::{Declarations, Field, constructions, write_fields};
use crate::frameworks::{Rule, Scene, Sign};
use crate::kotlin::after;
use crate::kotlin::calls::label_of;
use crate::syntax::Node;

const PACKAGE: &str = "kotlinx.serialization";

pub const RULE: Rule = Rule {
    name: PACKAGE,
    signs: &[Sign::Use {
        package: PACKAGE,
        words: &["Serializable"],
    }],
    derive,
};

/// A class's annotations are no part of its file's interface, so this holds for any class.
pub const CONSTRUCTORS: Rule = Rule {
    name: "constructor",
    signs: &[Sign::Where(|deriver| !constructions(deriver).is_empty())],
    derive: |scene| {
        let calls = constructions(scene);
        write_fields(scene, calls, label_of);
    },
};

fn derive(scene: &mut Scene<'_, '_>) {
    let declarations = Declarations::of(scene);
    for class in scene.root.descendants() {
        if matches!(class.kind(), "class_declaration" | "object_declaration")
            && let Some(name) = class.child("type_identifier")
            && let Some((symbol, _)) = declarations.type_at(name)
        {
            let mut own = annotations(class);
            own.retain(|it| scene.trails_of(it.name).is_from(PACKAGE));
            if !(own.iter()).any(|it| scene.trails_of(it.name).is(PACKAGE, "Serializable")) {
                continue;
            }
            scene.list(symbol, LabelKind::Model, name);
            for annotation in own.iter().filter(|it| !it.arguments.0.is_empty()) {
                scene.label(symbol, LabelKind::Setting, annotation.node.text(), name);
            }
            let lists = ["primary_constructor", "class_body", "enum_class_body"];
            let lists = lists.into_iter().filter_map(|kind| class.child(kind));
            for member in lists.flat_map(Node::children) {
                property(scene, &declarations, symbol, member);
            }
        }
    }
}

fn property<'t>(
    scene: &mut Scene<'t, '_>,
    declarations: &Declarations,
    class: SymbolIndex,
    member: Node<'t>,
) -> Option<()> {
    let variable = match member.kind() {
        "class_parameter" | "enum_entry" => member,
        "property_declaration" => member.child("variable_declaration")?,
        _ => return None,
    };
    let name = variable.child("simple_identifier")?;
    let symbol = declarations.member_at(class, name)?;
    let default = after(member, "=");
    // Only what is stored is serialised: no delegate, and no getter without a value behind it.
    let is_stored = match scene.symbol(symbol).kind {
        SymbolKind::Field | SymbolKind::Variant => true,
        SymbolKind::Property => variable == member || default.is_some(),
        _ => false,
    };
    is_stored.then_some(())?;
    let mut field = Field {
        ty: after(variable, ":").map(Node::text),
        default: default.map(|value| value.text().to_owned()),
        ..Field::default()
    };
    for annotation in annotations(member) {
        let trails = scene.trails_of(annotation.name);
        if trails.is(PACKAGE, "SerialName") {
            let value = annotation.arguments.of(0, "value");
            field.wire_name = value.and_then(|value| text_of(scene, value));
        } else if trails.is(PACKAGE, "Transient") {
            field.is_skipped = true;
        } else if trails.is_from(PACKAGE) {
            field.settings.push(annotation.node.text().to_owned());
        }
    }
    field.label(scene, symbol, name);
    // What a constructor's parameter names is the class's use, until it is known to be a field's.
    if member.kind() == "class_parameter" {
        scene.adopt_all_in(symbol, member);
    }
    Some(())
}

/// A string, or a constant that is one.
fn text_of<'t>(scene: &mut Scene<'t, '_>, value: Node<'t>) -> Option<String> {
    if let Some(text) = string_text(value) {
        return Some(text.to_owned());
    }
    let constant = scene.expr_of(value)?;
    scene.text_of(constant).map(str::to_owned)
}
