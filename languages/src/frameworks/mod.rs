//! Rules about frameworks, which add routes, commands, models and the like to a resolved file.
//!
//! Facts keep too little for them: no list of methods, no default as it is written, no place of a
//! lambda. So a rule reads syntax, and asks the resolver what the names in it mean. A file is parsed
//! for that only if one of its names leads to the rule's framework.

pub mod channels;
pub mod commands;
pub mod models;
pub mod pipelines;
pub mod routers;
pub mod routes;
mod scene;
mod written;

use std::cell::LazyCell;

use rkg_graph::{Location, Name, Site, SymbolIndex};
use rkg_resolve::Deriver;
use rustc_hash::FxHashSet;

use crate::syntax::Tree;
use crate::{FileType, notebook};
pub use scene::{Call, Scene};
pub use written::{Annotation, Arguments, WrittenArgument, WrittenCall};

/// Those of one language.
pub struct Frameworks {
    /// Gives the tree that the file's facts were made of.
    pub parse: for<'s> fn(FileType, &'s str) -> Option<Tree<'s>>,
    pub rules: &'static [Rule],
}

pub static NONE: Frameworks = Frameworks {
    parse: |_, _| None,
    rules: &[],
};

pub struct Rule {
    /// What its edges are said to be made by, and its symbols to belong to.
    pub name: &'static str,
    /// The rule runs on a file that shows any of these.
    pub signs: &'static [Sign],
    pub derive: fn(&mut Scene<'_, '_>),
}

pub enum Sign {
    /// A site whose name ends in one of `words`, and whose [trail](rkg_resolve::Trails) starts in
    /// `package`. An import is a site too, under the library's own name for what it imports.
    Use {
        package: &'static str,
        words: &'static [&'static str],
    },
    /// As [`Sign::Use`]. If a file shows no other kind of sign, the rule needs only those of its
    /// top-level declarations that use the package, and the others are not parsed again.
    LocalUse {
        package: &'static str,
        words: &'static [&'static str],
    },
    /// For what is syntax, and no name: the file's text holds this.
    Text(&'static str),
    /// Whatever else can be told from facts and edges.
    Where(fn(&mut Deriver<'_>) -> bool),
}

/// Runs the rules that apply to the file. `text` gives its text, and is seldom asked.
pub fn derive(deriver: &mut Deriver<'_>, text: &dyn Fn() -> String) {
    crate::packages::derive(deriver, text);
    let file = deriver.file();
    let frameworks = crate::adapter(file.language).frameworks;
    if file.facts.symbols.is_empty() || frameworks.rules.is_empty() {
        return;
    }
    let text = LazyCell::new(|| match notebook::is_notebook(&file.path) {
        true => notebook::as_python(&text()),
        false => text(),
    });
    let sites = &file.facts().sites;
    let names: FxHashSet<Name> = sites.iter().map(|site| site.name).collect();
    let present: FxHashSet<&str> = names.iter().map(|name| last_word(name)).collect();
    let mut shows = |sign: &Sign| match sign {
        Sign::Use { package, words } | Sign::LocalUse { package, words } => {
            let mut named = sites.iter().filter(|site| is_named(site, words));
            words.iter().any(|word| present.contains(word))
                && named.any(|site| deriver.trails(site.expr).is_from(package))
        }
        Sign::Text(part) => text.contains(part),
        Sign::Where(test) => test(deriver),
    };
    let (mut rules, mut packages, mut needs_all) = (Vec::new(), Vec::new(), false);
    for rule in frameworks.rules {
        let mut applies = false;
        for sign in rule.signs.iter().filter(|it| shows(it)) {
            applies = true;
            match sign {
                Sign::LocalUse { package, .. } => packages.push(*package),
                _ => {
                    needs_all = true;
                    break;
                }
            }
        }
        rules.extend(applies.then_some(rule));
    }
    if rules.is_empty() {
        return;
    }
    let excerpt = (!needs_all).then(|| users_of(deriver, &packages, &text));
    let text = excerpt.as_ref().unwrap_or(&text);
    let tree = crate::file_type(&file.path).and_then(|it| (frameworks.parse)(it, text));
    if let Some(tree) = tree {
        tree.walk(|root| {
            for rule in rules {
                (rule.derive)(&mut Scene::new(deriver, root, rule.name));
            }
        });
    }
}

/// The text, with empty lines in place of each top-level declaration that uses none of `packages`.
fn users_of(deriver: &mut Deriver<'_>, packages: &[&str], text: &str) -> String {
    let facts = deriver.file().facts();
    let mut lines: Vec<_> = text.split('\n').collect();
    let symbols = facts.symbols.iter();
    let outermost = symbols.filter(|it| it.parent == Some(SymbolIndex::MODULE));
    let declarations = outermost.filter(|it| it.kind.is_type() || it.kind.is_callable());
    for Location { span, .. } in declarations.flat_map(|it| &it.locations) {
        let sites = deriver.sites_between((span.start_line, 0), (span.end_line, u32::MAX));
        let exprs: Vec<_> = sites.iter().map(|site| site.expr).collect();
        let is_user = exprs.into_iter().any(|expr| {
            let trails = deriver.trails(expr);
            packages.iter().any(|package| trails.is_from(package))
        });
        let own = (span.start_line as usize).saturating_sub(1)..span.end_line as usize;
        // One that is indented may be all that a block holds.
        let is_apart =
            |own: &&mut [&str]| own.first().is_some_and(|it| !it.starts_with([' ', '\t']));
        if let Some(own) = lines.get_mut(own).filter(|own| !is_user && is_apart(own)) {
            own.fill("");
        }
    }
    lines.join("\n")
}

fn is_named(site: &Site, words: &[&str]) -> bool {
    words.contains(&last_word(&site.name))
}

/// `route`, of `app.route` or `web::route`.
pub fn last_word(name: &str) -> &str {
    name.rsplit(['.', ':']).next().unwrap_or(name)
}
