//! Which symbols a mention means. Tests and what is local to a function are never meant.
//!
//! A link that is probably wrong is worse than none, so a name that many symbols share, or that
//! is also an ordinary word, needs support from its surroundings.

use std::collections::HashMap;

use anyhow::Result;
use rkg_graph::{
    Certainty, FileRole, Language, Name, SymbolId, SymbolKind, Visibility, is_distinctive,
};

use super::surroundings::{Surroundings, is_within_reach};
use crate::View;
use crate::lookup::{bare, segments};
use crate::symbol::Declared;
use crate::uses::Edge;

/// A name that more declarations share than this says nothing about any of them.
const MOST_NAMESAKES: usize = 8;
/// The same for a name that could be an ordinary word, and for fields.
const MOST_PLAIN_NAMESAKES: usize = 2;

type Meaning = (SymbolId, Certainty);

/// Remembers what it looks up, because pages write the same few names over and over.
pub(super) struct Meanings<'v> {
    view: &'v View,
    surroundings: Surroundings<'v>,
    named: HashMap<String, Vec<&'v Declared>>,
    packages: HashMap<Name, String>,
}

/// A mention's current module, if it has one, and its written path.
pub(super) fn split(mention: &Edge) -> (Option<&'static str>, &'static str) {
    let name = mention.name.as_str();
    let parts = name.split_once(':');
    parts.map_or((None, name), |(module, path)| (Some(module), path))
}

impl<'v> Meanings<'v> {
    pub(super) fn new(view: &'v View) -> Meanings<'v> {
        Meanings {
            view,
            surroundings: Surroundings::new(view),
            named: HashMap::new(),
            packages: HashMap::new(),
        }
    }

    pub(super) fn of(&mut self, mention: &Edge) -> Result<Vec<Meaning>> {
        let (module, path) = split(mention);
        let mut written: Vec<_> = path.split('.').collect();
        written.retain(|part| !matches!(*part, "crate" | "self" | "Self" | "super" | "this"));
        let Some((&name, outer)) = written.split_last() else {
            return Ok(Vec::new());
        };
        let mut found = Vec::new();
        if let Some(module) = module {
            let whole: Vec<_> = module.split('.').chain(written.iter().copied()).collect();
            found = self.by_path(&whole, mention)?;
            // `json` is the library, even where the current module has a `json` of its own.
            found.retain(|symbol| symbol.parent.is_some() || !outer.is_empty());
        }
        if found.is_empty() && !outer.is_empty() {
            found = self.by_path(&written, mention)?;
        }
        match outer.last() {
            _ if !found.is_empty() => {
                // `shop.Cart` is the one that is nearest to the top of `shop`.
                let depth = |symbol: &Declared| symbol.id.path.matches('/').count();
                let mut found = self.surroundings.narrow(found, mention)?;
                let least = found.iter().map(|symbol| depth(symbol)).min();
                found.retain(|symbol| Some(depth(symbol)) == least);
                Ok(meanings(&found, are_one(&found)))
            }
            Some(receiver) => self.by_receiver(receiver, name, mention),
            None if is_distinctive(name) => self.by_distinctive_name(name, mention),
            None => self.by_plain_name(name, mention),
        }
    }

    /// The symbols with whose owners and modules every qualifier agrees.
    fn by_path(&mut self, written: &[&str], mention: &Edge) -> Result<Vec<&'v Declared>> {
        let Some((name, outer)) = written.split_last() else {
            return Ok(Vec::new());
        };
        let named = self.candidates(name, mention)?;
        let mut found = Vec::new();
        for &symbol in &named {
            if self.agrees(symbol, outer)? {
                found.push(symbol);
            }
        }
        if found.is_empty() && !named.is_empty() {
            return self.view.inherited(&self.by_path(outer, mention)?, &named);
        }
        prefer(&mut found, |symbol| symbol.parent.is_some());
        Ok(found)
    }

    /// Modules may be passed over, as a re-export does. Owners may not: `shop.total` is no method.
    fn agrees(&mut self, symbol: &Declared, outer: &[&str]) -> Result<bool> {
        let owners = owners(symbol);
        if outer.is_empty() || outer.len() < owners.len() {
            return Ok(owners.ends_with(outer));
        }
        let (modules, inner) = outer.split_at(outer.len() - owners.len());
        if inner != owners {
            return Ok(false);
        }
        let path = symbol.id.path;
        if !self.packages.contains_key(&path) {
            let package = self.view.snapshot.package_of(&path)?;
            self.packages.insert(path, package.unwrap_or_default());
        }
        let stem = path.rsplit_once('.').map_or("", |(stem, _)| stem);
        let place = format!("{}/{stem}", self.packages[&path]).replace('-', "_");
        let mut parts = place.split(['/', '.']);
        if modules.iter().all(|name| parts.any(|part| part == *name)) {
            return Ok(true);
        }
        if has_free_namespaces(symbol.language) {
            let others = symbol.also_in.iter().map(|place| place.id.path);
            for path in others.chain([path]) {
                if self.view.opens_namespaces(&path, modules)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// `cart.total` and `c.total`: a member of whatever the variable holds.
    fn by_receiver(&mut self, receiver: &str, name: &str, mention: &Edge) -> Result<Vec<Meaning>> {
        if receiver.starts_with(char::is_uppercase) {
            return Ok(Vec::new());
        }
        let mut members = self.candidates(name, mention)?;
        members.retain(|symbol| is_member(symbol) && symbol.visibility == Visibility::Public);
        let (found, is_close) = self.surroundings.held_by(receiver, &members, mention)?;
        if !found.is_empty() {
            let is_sure =
                is_distinctive(name) && are_one(&found) && (is_close || are_one(&members));
            return Ok(meanings(&found, is_sure));
        }
        // Variables are often named for their purpose, and few libraries share a method's name.
        members.retain(|symbol| symbol.kind.is_callable() && is_distinctive(name));
        Ok(meanings(at_most(1, &members), false))
    }

    fn by_distinctive_name(&mut self, name: &str, mention: &Edge) -> Result<Vec<Meaning>> {
        let (top, mut members) = self.top_and_members(name, mention)?;
        // Options, keys and variables share their names with fields, and every class may have
        // an `__init__`.
        let source = self.view.lines_of(mention.from.path)?;
        let line = source.line(mention.line);
        let is_set_apart = mention.is_exact
            || name.starts_with(char::is_uppercase)
            || line.contains(&format!("`{name}"));
        if !is_set_apart || line.contains(&format!("{name}(")) {
            members.retain(|symbol| !is_data(symbol));
        }
        if name.starts_with("__") && name.ends_with("__") {
            members = self.surroundings.with_owner_near(members, mention)?;
        }
        prefer(&mut members, |symbol| !is_data(symbol));
        let members = self.surroundings.narrow(members, mention)?;
        let are_data = members.iter().any(|symbol| is_data(symbol));
        let has_function = top.iter().any(|symbol| symbol.kind.is_callable());
        let most = match are_data {
            true if top.is_empty() => MOST_PLAIN_NAMESAKES,
            false if !has_function => MOST_NAMESAKES,
            _ => 0,
        };
        let is_sure = top.is_empty() && are_one(&members) && (!are_data || mention.is_exact);
        let has_no_rival = most == 0 || members.is_empty();
        let mut found = meanings(at_most(MOST_NAMESAKES, &top), are_one(&top) && has_no_rival);
        found.extend(meanings(at_most(most, &members), is_sure));
        Ok(found)
    }

    /// `total` in a code span may be a method, but as well an option, a command or a value.
    fn by_plain_name(&mut self, name: &str, mention: &Edge) -> Result<Vec<Meaning>> {
        let (mut top, members) = self.top_and_members(name, mention)?;
        let is_explicit = mention.is_exact;
        let is_known = |symbol: &&Declared| {
            is_explicit || symbol.kind.is_type() || symbol.visibility == Visibility::Public
        };
        top.retain(is_known);
        let is_sure = are_one(&top) && top.iter().all(|symbol| is_explicit || !is_data(symbol));
        let is_alone = members.is_empty() || top.iter().all(|symbol| symbol.kind.is_type());
        let looks_like_code = is_explicit || name.starts_with(char::is_uppercase);
        let most = if looks_like_code {
            MOST_PLAIN_NAMESAKES
        } else {
            1
        };
        let mut found = meanings(at_most(most, &top), is_sure && is_alone);

        let near = self
            .surroundings
            .with_owner_near(members.clone(), mention)?;
        let mut supported = members.clone();
        supported.retain(|member| {
            let is_method = looks_like_code && !is_data(member);
            is_known(member) && (is_method || near.iter().any(|other| other.id == member.id))
        });
        let supported = self.surroundings.narrow(supported, mention)?;
        let is_sure = is_explicit && top.is_empty() && are_one(&members);
        found.extend(meanings(at_most(MOST_PLAIN_NAMESAKES, &supported), is_sure));
        Ok(found)
    }

    /// The likeliest symbols of this name at the top of a file, and all the members.
    fn top_and_members(
        &mut self,
        name: &str,
        mention: &Edge,
    ) -> Result<(Vec<&'v Declared>, Vec<&'v Declared>)> {
        let mut found = self.candidates(name, mention)?;
        // A class's name is not that of its constructors, or of the file that is named after it.
        found.retain(|symbol| symbol.kind != SymbolKind::Constructor);
        prefer(&mut found, |symbol| symbol.parent.is_some());
        let is_outermost = |symbol: &Declared| {
            let path = symbol.id.path.trim_start_matches("src/");
            path.split(['/', '.']).next() == Some(name)
        };
        found.retain(|symbol| symbol.parent.is_some() || mention.is_exact && is_outermost(symbol));
        let (members, top) = found.into_iter().partition(|symbol| is_member(symbol));
        Ok((self.surroundings.narrow(top, mention)?, members))
    }

    fn candidates(&mut self, name: &str, mention: &Edge) -> Result<Vec<&'v Declared>> {
        if !self.named.contains_key(name) {
            let mut found = Vec::new();
            for symbol in self.view.snapshot.symbols_named(name)? {
                let is_code = matches!(symbol.role, FileRole::Source | FileRole::Generated);
                if is_code && symbol.language != Language::Xml && !self.view.is_local(symbol)? {
                    found.push(symbol);
                }
            }
            self.named.insert(name.to_owned(), found);
        }
        let mut found = self.named[name].clone();
        // Nothing outside a notebook can use what it declares, and its own prose means that first.
        let page = mention.from.path;
        let is_in_notebook = |it: &Declared| self.view.notebooks().cells(it.id.path).is_some();
        found.retain(|it| {
            it.id.path == page || !is_in_notebook(it) && is_within_reach(&it.id.path, &page)
        });
        prefer(&mut found, |it| it.id.path == page && it.parent.is_some());
        Ok(found)
    }
}

/// Keeps those that pass the test, unless none does.
pub(super) fn prefer(found: &mut Vec<&Declared>, test: impl Fn(&Declared) -> bool) {
    if found.iter().any(|symbol| test(symbol)) {
        found.retain(|symbol| test(symbol));
    }
}

/// The names of what a symbol is declared in, outermost first.
pub(super) fn owners(symbol: &Declared) -> Vec<&'static str> {
    let mut parts = segments(symbol.id.qualified.as_str());
    parts.pop();
    parts.into_iter().map(bare).collect()
}

/// Whether a file's path need not mirror the namespaces that it declares.
fn has_free_namespaces(language: Language) -> bool {
    use Language::{CSharp, Cpp, FSharp, Kotlin};
    matches!(language, Cpp | CSharp | FSharp | Kotlin)
}

fn is_member(symbol: &Declared) -> bool {
    !owners(symbol).is_empty()
}

fn is_data(symbol: &Declared) -> bool {
    let runs = symbol.kind.is_callable() && symbol.kind != SymbolKind::Property;
    !runs && !symbol.kind.is_type()
}

/// How many symbols these namesakes are, taking the overloads of one together.
fn count(found: &[&Declared]) -> usize {
    let home = |symbol: &Declared| (symbol.id.path, owners(symbol));
    found.chunk_by(|one, next| home(one) == home(next)).count()
}

pub(super) fn are_one(found: &[&Declared]) -> bool {
    count(found) <= 1
}

fn at_most<'f, 'v>(most: usize, found: &'f [&'v Declared]) -> &'f [&'v Declared] {
    if count(found) <= most { found } else { &[] }
}

fn meanings(found: &[&Declared], is_sure: bool) -> Vec<Meaning> {
    let certainty = if is_sure {
        Certainty::Resolved
    } else {
        Certainty::Possible
    };
    found.iter().map(|symbol| (symbol.id, certainty)).collect()
}
