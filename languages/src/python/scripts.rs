//! The programs that a `pyproject.toml` installs, each with the function that it runs.

use rkg_graph::{EdgeKind, LabelKind, Name, Span, SymbolId, SymbolIndex, SymbolKind};
use rkg_resolve::{Deriver, Located, NewEdge, NewSymbol};

use super::rules::IMPORT_PATH;
use crate::packages::Data;

const TABLES: [&[&str]; 3] = [
    &["project", "scripts"],
    &["project", "gui-scripts"],
    &["tool", "poetry", "scripts"],
];
const RULE: &str = "script";

pub(crate) fn derive(deriver: &mut Deriver<'_>, owner: SymbolIndex, text: &str) {
    let Ok(document) = Data::toml(text) else {
        return;
    };
    for script in TABLES.iter().flat_map(|keys| &document.at(keys).children) {
        // Poetry also takes a table.
        let forms = [script, script.get("reference"), script.get("callable")];
        let reference = forms.iter().map(|it| &it.text).find(|it| it.contains(':'));
        let (line, reference) = (script.line, reference.map_or("", |it| it));
        let symbol = deriver.add_symbol(NewSymbol {
            kind: SymbolKind::Command,
            name: &format!("command {}", script.key),
            parent: owner,
            span: Span {
                start_line: line,
                end_line: line,
            },
            signature: &format!("{} = \"{reference}\"", script.key),
        });
        deriver.add_label(symbol, LabelKind::Command, RULE, line);
        deriver.add_label(symbol, LabelKind::Segment, &script.key, line);
        let target = target_of(deriver, reference);
        deriver.add_edge(NewEdge {
            kind: EdgeKind::HandledBy,
            from: symbol,
            target,
            name: reference,
            at: (line, 0),
            rule: RULE.into(),
        });
    }
}

/// What `package.module:object.attribute [extras]` names. A library's attribute gives our object.
fn target_of(deriver: &mut Deriver<'_>, reference: &str) -> Option<SymbolId> {
    let (module, names) = reference.split('[').next()?.split_once(':')?;
    let from = deriver.file();
    let Located::Module(module) = IMPORT_PATH.module(deriver.reader(), from, module.trim()) else {
        return None;
    };
    let (mut scope, mut target) = (module.parts.first().copied(), None);
    for name in names.split('.').map(str::trim) {
        let found = scope.and_then(|scope| {
            let binding = scope.get().named(Name::from(name)).last()?;
            deriver.declarations(scope.file, binding.value).pop()
        });
        let Some((file, decl)) = found else {
            break;
        };
        target = file.target(decl);
        scope = file.facts()[decl]
            .members
            .map(|members| file.scope(members));
    }
    target
}
