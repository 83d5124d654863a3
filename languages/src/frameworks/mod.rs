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

use rkg_graph::{Name, Site};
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
        Sign::Use { package, words } => {
            let mut named = sites.iter().filter(|site| is_named(site, words));
            words.iter().any(|word| present.contains(word))
                && named.any(|site| deriver.trails(site.expr).is_from(package))
        }
        Sign::Text(part) => text.contains(part),
        Sign::Where(test) => test(deriver),
    };
    let rules = frameworks.rules.iter();
    let rules: Vec<_> = rules.filter(|it| it.signs.iter().any(&mut shows)).collect();
    if rules.is_empty() {
        return;
    }
    let tree = crate::file_type(&file.path).and_then(|it| (frameworks.parse)(it, &text));
    if let Some(tree) = tree {
        tree.walk(|root| {
            for rule in rules {
                (rule.derive)(&mut Scene::new(deriver, root, rule.name));
            }
        });
    }
}

fn is_named(site: &Site, words: &[&str]) -> bool {
    words.contains(&last_word(&site.name))
}

/// `route`, of `app.route` or `web::route`.
pub fn last_word(name: &str) -> &str {
    name.rsplit(['.', ':']).next().unwrap_or(name)
}
