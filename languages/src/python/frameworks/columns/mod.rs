//! The columns that code reads and writes in the tables of pandas and Polars.
//!
//! Each use is an edge without a target, named `table.column`. It meets the fields of models only
//! when it is asked for, so no change to a model sends a notebook back to the resolver.

mod library;
mod tables;

use rkg_graph::{Argument, EdgeKind, Expr, LabelKind, Site, SiteKind, SymbolIndex};
use rkg_resolve::{Deriver, NewEdge, Position};
use rustc_hash::FxHashSet;

use super::syntax::{callee_name, items, keyword, keywords, positionals, receiver, string};
use crate::frameworks::{Rule, Scene, Sign};
use crate::syntax::Node;
use library::{Origin, PANDAS, POLARS, is_among};
use tables::{Table, Tables};

pub const RULE: Rule = Rule {
    name: PANDAS,
    signs: &[Sign::Where(has_tables)],
    derive,
};

/// Whether the file imports either library, or picks from a table that another file made.
fn has_tables(deriver: &mut Deriver<'_>) -> bool {
    const PICKERS: &str = "__getitem__ groupby group_by select sort_values";

    let facts = deriver.file().facts();
    let is_text = |argument: &Argument| matches!(facts[argument.value], Expr::Text(_));
    (facts.exprs.iter()).any(|expr| match expr {
        Expr::Module { path, .. } => matches!(path.split('.').next(), Some(PANDAS | POLARS)),
        Expr::Call { callee, arguments } if arguments.first().is_some_and(is_text) => {
            matches!(facts[*callee], Expr::Member { of, name, .. }
                if is_among(PICKERS, &name) && Origin::of(&deriver.trails(of)).is_some())
        }
        _ => false,
    })
}

fn derive(scene: &mut Scene<'_, '_>) {
    let mut finder = Finder {
        tables: Tables::new(members_of_tables(scene)),
        scene,
        has_found: false,
    };
    for node in finder.scene.root.descendants() {
        finder.tables.read(node);
        match node.kind() {
            "subscript" => _ = finder.subscript(node),
            "call" => _ = finder.call(node),
            "attribute" => _ = finder.attribute(node),
            _ => {}
        }
    }
}

/// Where the name of an attribute or a method stands whose receiver comes from a table.
fn members_of_tables(scene: &mut Scene<'_, '_>) -> FxHashSet<Position> {
    let facts = scene.file().facts();
    let sites = facts.sites.iter().filter(|site| {
        let receiver = match facts[site.expr] {
            Expr::Member { of, .. } => Some(of),
            _ => scene.call_of(site).and_then(|call| call.receiver),
        };
        let origin = receiver.and_then(|it| Origin::of(&scene.trails(it)));
        origin.is_some_and(|it| it.is_from_a_table())
    });
    sites.map(|site| (site.line, site.column)).collect()
}

struct Finder<'a, 't, 'w> {
    scene: &'a mut Scene<'t, 'w>,
    tables: Tables<'t>,
    has_found: bool,
}

/// What the columns that are named in one place have in common.
#[derive(Clone, Copy)]
struct Access<'t> {
    from: SymbolIndex,
    library: &'static str,
    table: Table<'t>,
}

impl<'t, 'w> Finder<'_, 't, 'w> {
    /// `table["a"]`, `table[["a", "b"]]` and `table.loc[rows, "a"]`.
    fn subscript(&mut self, node: Node<'t>) -> Option<()> {
        let bracket = node.child("[")?.position();
        let sites = self.scene.sites_between(bracket, bracket).to_vec();
        let (origin, access) = self.receiver_of(sites.first()?, node)?;
        let keys: Vec<_> = node.fields("subscript").collect();
        let key = match (origin.last(), &keys[..]) {
            ("loc" | "at", [_]) => return None,
            (_, [key] | [_, key]) => *key,
            _ => return None,
        };
        // A column has one axis, so what is given two keys is none.
        if origin.is_table() && (keys.len() == 2 || !self.tables.is_column(node.field("value")?)) {
            for site in sites.iter().filter(|it| it.kind == SiteKind::Implicit) {
                self.name_all(access, site.name != "__getitem__", key);
            }
        }
        Some(())
    }

    /// `table.a`, where `table` is a variable, and `table.columns = ["a", "b"]`.
    fn attribute(&mut self, node: Node<'t>) -> Option<()> {
        let (variable, name) = (node.field("object")?, node.field("attribute")?);
        let is_plain = variable.kind() == "identifier" && node.role() != "function";
        let at = is_plain.then(|| name.position())?;
        let site = *self.scene.sites_between(at, at).first()?;
        let (origin, access) = self.receiver_of(site, node)?;
        if name.text() == "columns" && origin.is_table() {
            let assignment = node.parent().filter(|it| it.kind() == "assignment")?;
            let names = assignment
                .field("right")
                .filter(|_| node.role() == "left")?;
            self.name_all(access, true, names);
        } else if origin.has_column(name.text()) && !self.tables.is_column(variable) {
            self.add(access, site.kind == SiteKind::Write, name.text(), name);
        }
        Some(())
    }

    fn receiver_of(&mut self, site: &'w Site, node: Node<'t>) -> Option<(Origin, Access<'t>)> {
        let Expr::Member { of, .. } = self.scene.file().facts()[site.expr] else {
            return None;
        };
        let origin = Origin::of(&self.scene.trails(of))?;
        let access = self.access(site.from, &origin, node);
        Some((origin, access))
    }

    fn access(&self, from: SymbolIndex, origin: &Origin, node: Node<'t>) -> Access<'t> {
        Access {
            from,
            library: origin.library,
            table: self.tables.of(node),
        }
    }

    fn call(&mut self, node: Node<'t>) -> Option<()> {
        let call = self.scene.call_at(callee_name(node))?;
        let origin = Origin::of(&self.scene.trails(call.callee))?;
        let usage = origin.usage()?;
        let access = self.access(call.from, &origin, node);
        if !receiver(node).is_some_and(|it| self.tables.is_column(it)) {
            for (position, argument) in positionals(node).enumerate() {
                let is_mapping = argument.kind() == "dictionary"
                    && is_among("agg aggregate astype cast fillna", origin.last());
                if is_mapping || usage.positions.contains(&position) {
                    self.name_all(access, usage.writes, argument);
                }
            }
        }
        for (key, value) in keywords(node) {
            if usage.defines {
                self.add(access, true, key.text(), key);
                // As in `agg(total=("price", "sum"))`.
                if let Some(source) = items(value).next().filter(|_| value.kind() == "tuple") {
                    self.name_all(access, false, source);
                }
            } else if is_among(usage.keywords, key.text()) {
                self.name_all(access, usage.writes, value);
            }
        }
        let first = positionals(node).next();
        let has_column_axis =
            keyword(node, "axis").is_some_and(|it| it.text() == "1" || it.text().contains("col"));
        let first = first.filter(|_| has_column_axis || origin.library == POLARS);
        match origin.last() {
            "drop" if has_column_axis => self.name_all(access, false, first?),
            "rename" => {
                for pair in keyword(node, "columns").or(first)?.children_of("pair") {
                    self.name_all(access, false, pair.field("key")?);
                    self.name_all(access, true, pair.field("value")?);
                }
            }
            _ => {}
        }
        Some(())
    }

    /// A string or a constant, a list of them, or a dictionary with them as its keys.
    fn name_all(&mut self, access: Access<'t>, writes: bool, node: Node<'t>) {
        let keys = node.children_of("pair").filter_map(|it| it.field("key"));
        for at in [node].into_iter().chain(items(node)).chain(keys) {
            let mut constant = || {
                let is_name = matches!(at.kind(), "identifier" | "attribute");
                let expr = self.scene.expr_of(at).filter(|_| is_name)?;
                self.scene.text_of(expr).map(str::to_owned)
            };
            let is_pattern = |name: &str| name == "*" || name.starts_with('^');
            match string(at).or_else(&mut constant) {
                Some(name) if !name.trim().is_empty() && !is_pattern(&name) => {
                    self.add(access, writes, &name, at);
                }
                _ => {}
            }
        }
    }

    fn add(&mut self, access: Access<'t>, writes: bool, column: &str, at: Node<'t>) {
        if !std::mem::replace(&mut self.has_found, true) {
            (self.scene).label(SymbolIndex::MODULE, LabelKind::Columns, access.library, at);
        }
        self.scene.add_edge(NewEdge {
            kind: match writes {
                true => EdgeKind::WritesColumn,
                false => EdgeKind::ReadsColumn,
            },
            from: access.from,
            target: None,
            name: &format!("{}.{column}", access.table),
            at: at.position(),
            rule: access.library.into(),
        });
    }
}
