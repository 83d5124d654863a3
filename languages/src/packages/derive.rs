//! A manifest's symbols and edges.

use std::collections::BTreeMap;

use rkg_graph::{
    DependencyKind, EdgeKind, LabelKind, Name, Span, SymbolId, SymbolIndex, SymbolKind,
};
use rkg_resolve::{Deriver, NewEdge, NewSymbol};

use super::workspace::{Placed, Standing};
use crate::paths;

/// `owner` is the manifest's package, or else its module.
type ManifestRule = fn(&mut Deriver<'_>, owner: SymbolIndex, text: &str);

/// The rules that read a manifest's text, each with the name of the files that it is for.
static RULES: &[(&str, ManifestRule)] = &[
    #[cfg(feature = "python")]
    ("pyproject.toml", crate::python::scripts::derive),
];

/// Adds the package that the file declares, with an edge to each of ours that it depends on.
pub(crate) fn derive(deriver: &mut Deriver<'_>, text: &dyn Fn() -> String) {
    let file = deriver.file();
    let Some(own) = Placed::of(file) else {
        return;
    };
    let name = own.name(deriver.reader());
    let rules = RULES.iter();
    let rules: Vec<_> = rules
        .filter(|it| it.0 == paths::file_name(&file.path))
        .collect();
    if name.is_none() && rules.is_empty() {
        return;
    }
    let text = text();
    let span = Span {
        start_line: 1,
        end_line: text.lines().count().max(1) as u32,
    };
    deriver.add_module(span);
    let package = name.map(|name| add_package(deriver, own, &name, span));
    for (_, rule) in rules {
        rule(deriver, package.unwrap_or(SymbolIndex::MODULE), &text);
    }
}

fn add_package<'w>(
    deriver: &mut Deriver<'w>,
    own: Placed<'w>,
    name: &str,
    span: Span,
) -> SymbolIndex {
    let ecosystem = own.says.ecosystem;
    let line = own.says.package.as_ref().map_or(1, |it| it.line.max(1));
    let new = NewSymbol {
        kind: SymbolKind::Package,
        name,
        parent: SymbolIndex::MODULE,
        span,
        signature: &format!("{ecosystem} package {name}"),
    };
    let package = deriver.add_symbol_named_at(new, line);
    deriver.add_label(package, LabelKind::Package, ecosystem.as_str(), line);

    // Each of ours that it needs, where it needs it most.
    let mut targets: BTreeMap<SymbolId, (DependencyKind, u32, String)> = BTreeMap::new();
    for link in Standing::of(deriver.reader(), own).links(deriver.reader()) {
        let Some(target) = link.target.filter(|it| it.file != own.file) else {
            continue;
        };
        let Some(name) = target.name(deriver.reader()) else {
            continue;
        };
        let (holder, written) = link.written;
        let line = if holder.file == own.file {
            written.line
        } else {
            line
        };
        let id = Deriver::top_level_id(target.file.path, &name);
        let need = (link.kind(ecosystem), line, name);
        if targets.get(&id).is_none_or(|known| need < *known) {
            targets.insert(id, need);
        }
    }
    for (target, (kind, line, name)) in targets {
        deriver.add_edge(NewEdge {
            kind: EdgeKind::DependsOn,
            from: package,
            target: Some(target),
            name: &name,
            at: (line, 0),
            rule: Name::from(ecosystem.as_str()),
        });
        if kind == DependencyKind::Dev {
            deriver.add_label(package, LabelKind::ForDevelopment, &name, line);
        }
    }
    package
}
