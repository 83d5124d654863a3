//! The uses of resources in Java and Kotlin: through `R`, view bindings and Safe Args.
//!
//! A build generates those classes, so their names lead nowhere. Their trails still say which
//! package they are from, through any import or alias.

use rkg_graph::{EdgeKind, FileRole, Name, Site, SiteKind, SymbolId};
use rkg_resolve::{Deriver, Reader, Trails};

use super::PLATFORM;
use super::bindings::{BINDINGS, Bindings};
use super::modules::Finder;
use crate::apps::resources::{link, qualified};
use crate::frameworks::{Rule, Scene, Sign};
use crate::syntax::Node;

pub(crate) const RULE: Rule = Rule {
    name: PLATFORM,
    signs: &[Sign::Where(may_use_resources)],
    derive,
};

fn may_use_resources(deriver: &mut Deriver<'_>) -> bool {
    deriver.file().facts().sites.iter().any(|site| {
        let mut names = site.name.split('.');
        site.name.ends_with("Directions")
            || names.any(|name| name == "R" || name == BINDINGS)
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
    let mut bindings = Bindings::new(scene.reader());
    for (site, token) in scene.sites_of(|kind| matches!(kind, SiteKind::Read | SiteKind::Call)) {
        let edges = scene.edges_between(token.position(), token.position());
        if edges.iter().filter_map(|edge| edge.target).any(is_written) {
            continue;
        }
        let trails = scene.trails(site.expr);
        let target = through_r(&trails, token, &mut finder, scene.reader())
            .or_else(|| bindings.named_by(scene, site, &trails));
        link(scene, site.from, EdgeKind::References, target, token);
    }
}

/// Whether people wrote it. What a build wrote may be indexed too.
fn is_written(symbol: SymbolId) -> bool {
    crate::role_by_path(&symbol.path) != FileRole::Generated && !symbol.path.ends_with("/R.java")
}

fn through_r(
    trails: &Trails,
    token: Node<'_>,
    finder: &mut Finder,
    reader: &mut Reader<'_>,
) -> Option<SymbolId> {
    // Without an import, `R` is that of the file's package, and its bare name is a trail too.
    let is_imported = !trails.iter().any(|trail| trail.starts_with("R."));
    trails.iter().find_map(|trail| {
        let (package, kind, name) = parts_of_field(trail)?;
        // In Kotlin, the `R` of `android.R` also has the trail of the file's own, as if that were
        // an extension. So a package that is written out decides.
        let package = package_before(token).or(is_imported.then_some(package));
        finder.resource(reader, qualified(kind, name), package.map(Name::from))
    })
}

/// The package, the type and the name in `com.example.R.string.title`.
fn parts_of_field(path: &str) -> Option<(&str, &str, &str)> {
    let (rest, name) = path.rsplit_once('.')?;
    let (class, kind) = rest.rsplit_once('.')?;
    let (package, class) = class.rsplit_once('.').unwrap_or(("", class));
    (class == "R").then_some((package, kind, name))
}

fn package_before(name: Node<'_>) -> Option<&str> {
    let mut around = name.ancestors().take(3);
    let path = around.find(|it| matches!(it.kind(), "navigation_expression" | "field_access"))?;
    let (package, ..) = parts_of_field(path.text())?;
    // The grammar may take a prefix operator into the path.
    let is_in_path = |letter: char| letter.is_alphanumeric() || "._".contains(letter);
    package
        .rsplit(|it| !is_in_path(it))
        .next()
        .filter(|it| !it.is_empty())
}
