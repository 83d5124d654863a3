//! The uses of resources in Java and Kotlin: through `R`, view bindings and Safe Args.
//!
//! A build generates those classes, so their names lead nowhere. Their trails still say which
//! package they are from, through any import or alias.

use rkg_graph::{EdgeKind, FileRole, Name, Site, SiteKind, SymbolId};
use rkg_resolve::{Deriver, Reader, Trails};

use super::PLATFORM;
use super::files::{camel_key, whole, without_case};
use super::modules::Finder;
use crate::apps::resources::{link, qualified};
use crate::frameworks::{Rule, Scene, Sign};

pub(crate) const RULE: Rule = Rule {
    name: PLATFORM,
    signs: &[Sign::Where(may_use_resources)],
    derive,
};

fn may_use_resources(deriver: &mut Deriver<'_>) -> bool {
    deriver.file().facts().sites.iter().any(|site| {
        site.name.ends_with("Directions")
            || site
                .name
                .split('.')
                .any(|name| name == "R" || name == "databinding")
                && (site.kind == SiteKind::Import || is_before_a_resource(deriver, site))
    })
}

/// `R` is a usual name for a type parameter too, but nothing follows that after a dot.
fn is_before_a_resource(deriver: &Deriver<'_>, site: &Site) -> bool {
    let after_dot = (site.line, site.column + "R.".len() as u32);
    !deriver.sites_between(after_dot, after_dot).is_empty()
}

fn derive(scene: &mut Scene<'_, '_>) {
    let mut finder = Finder::new(scene.reader());
    for (site, token) in scene.sites_of(|kind| matches!(kind, SiteKind::Read | SiteKind::Call)) {
        let edges = scene.edges_between(token.position(), token.position());
        if edges.iter().filter_map(|edge| edge.target).any(is_written) {
            continue;
        }
        let trails = scene.trails(site.expr);
        let target = named_by(&trails, &mut finder, scene.reader());
        link(scene, site.from, EdgeKind::References, target, token);
    }
}

/// Whether people wrote it. What a build wrote may be indexed too.
fn is_written(symbol: SymbolId) -> bool {
    crate::role_by_path(&symbol.path) != FileRole::Generated && !symbol.path.ends_with("/R.java")
}

fn named_by(trails: &Trails, finder: &mut Finder, reader: &mut Reader<'_>) -> Option<SymbolId> {
    // Without an import, `R` is that of the file's package, and its bare name is a trail too.
    let is_imported = !trails.iter().any(|trail| trail.starts_with("R."));
    trails.iter().find_map(|trail| {
        let names: Vec<&str> = trail.split('.').collect();
        match &names[..] {
            [package @ .., "R", kind, name] => {
                let package = is_imported.then(|| Name::from(&package.join(".")));
                finder.resource(reader, qualified(kind, name), package)
            }
            [.., class, action] if class.ends_with("Directions") => {
                let graph = finder.provider(reader, camel_key(&qualified("id", action)), None)?;
                id_in(graph, action, finder, reader)
            }
            _ => through_binding(&names, finder, reader),
        }
    })
}

/// The layout of `com.example.databinding.MainBinding`, or the id of one of its fields.
fn through_binding(
    names: &[&str],
    finder: &mut Finder,
    reader: &mut Reader<'_>,
) -> Option<SymbolId> {
    let (package, rest) = names.split_at(names.iter().position(|it| *it == "databinding")?);
    let layout = qualified("layout", rest.get(1)?.strip_suffix("Binding")?);
    let package = Some(Name::from(&package.join(".")));
    let path = finder.provider(reader, camel_key(&layout), package)?;
    match rest[2..] {
        [] => Some(SymbolId {
            path,
            qualified: whole(&path),
        }),
        [field] | ["inflate" | "bind", field] => id_in(path, field, finder, reader),
        _ => None,
    }
}

/// The id of a file that generated code spells as `camel`.
fn id_in(
    path: Name,
    camel: &str,
    finder: &mut Finder,
    reader: &mut Reader<'_>,
) -> Option<SymbolId> {
    let wanted = without_case(camel);
    let mut ids = reader.file(&path)?.top().get().bindings.iter();
    let id = ids.find(|id| without_case(&id.name) == wanted)?;
    finder.resource(reader, qualified("id", &id.name), None)
}
