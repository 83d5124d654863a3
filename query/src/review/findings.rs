//! What the graph says of each change: who uses it, and what no longer holds together.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};
use rkg_graph::{Arity, Certainty, EdgeKind, FileRole, Name, Problem, SymbolId};

use super::answer::{Caller, Change, ChangeKind, Finding, FindingKind};
use super::breaks::Break;
use super::pairing::Pairing;
use super::places::share_callers;
use crate::render::wording::number;
use crate::symbol::{Declared, label};
use crate::view::module_of;
use crate::{Link, Listing, Symbol};

/// Each is held with its line of source, and a possible one counts for every candidate.
const MAX_CALLERS: usize = 1_000_000;

/// Where each change is in the list, by its id.
type Positions = HashMap<SymbolId, usize>;

impl Pairing<'_> {
    /// It also gives each change its callers.
    pub(super) fn findings(&self, changes: &mut [Change]) -> Result<Vec<Finding>> {
        let positions: Positions = changes.iter().map(|it| it.id).zip(0..).collect();
        let mut edits = positions.clone();
        edits.retain(|_, &mut at| changes[at].change != ChangeKind::Cosmetic);
        let mut callers = 0;
        for change in changes.iter_mut() {
            change.callers = self.callers(change, &edits)?;
            callers += change.callers.len();
            ensure!(
                callers <= MAX_CALLERS,
                "the changed symbols have over {} callers in all; review a part, with --range or --staged",
                number(MAX_CALLERS)
            );
        }

        let mut findings = Vec::new();
        let mut breaks = self.uses_without_definition()?;
        let place = |it: &Break<'_>| (it.site.from.path, it.site.line, it.site.column);
        let judged: HashSet<_> = breaks.iter().map(place).collect();
        breaks.extend(
            self.breaks()?
                .into_iter()
                .filter(|it| !judged.contains(&place(it))),
        );
        for found in breaks {
            let cause = self.cause(&found, &edits)?;
            let (path, line) = (found.site.from.path, found.site.line);
            findings.push(self.finding(found.kind, (path, line), found.message.clone(), cause)?);
            if let Some(cause) = cause {
                let caller = self.broken_caller(found, &edits)?;
                let callers = &mut changes[positions[&cause]].callers;
                callers.retain(|it| (it.link.path, it.link.line) != (path, line) || it.broken);
                callers.push(caller);
            }
        }
        share_callers(changes, &edits);
        for change in changes.iter_mut() {
            let order = |it: &Caller| (!it.broken, it.problem.is_none(), it.edited);
            change.callers.sort_by_key(order);
            findings.extend(self.unedited_callers(change)?);
            findings.extend(self.overrides(change)?);
            findings.extend(self.parted_places(change)?);
        }
        findings.extend(self.syntax_errors(&positions)?);
        Ok(findings)
    }

    pub(super) fn finding(
        &self,
        kind: FindingKind,
        (path, line): (Name, u32),
        message: String,
        change: Option<SymbolId>,
    ) -> Result<Finding> {
        Ok(Finding {
            kind,
            path,
            line,
            message,
            text: self.new.lines_of(path)?.quote(line),
            change,
        })
    }

    fn part_at(&self, path: Name, line: u32) -> Option<SymbolId> {
        Some(self.new_file(path)?.new.as_ref()?.part_at(line))
    }

    fn is_edited(&self, path: Name, line: u32, edits: &Positions) -> bool {
        let part = self.part_at(path, line);
        part.is_some_and(|part| edits.contains_key(&part))
    }

    fn callers(&self, change: &Change, edits: &Positions) -> Result<Vec<Caller>> {
        let symbol = match (&change.symbol, &change.was) {
            (Some(is), _) => Some(self.new.declared(is.id)?),
            (None, Some(was)) => self.remainder(was.id)?,
            (None, None) => None,
        };
        let Some(symbol) = symbol else {
            return Ok(Vec::new());
        };
        let all = Listing::default();
        let mut hops = self.new.uses_of(symbol)?;
        let places = self.new.snapshot.places_of(symbol.id)?;
        hops.retain(|hop| !places.contains(&hop.from));
        let users = self.new.users(hops, &self.new.filter(&all)?)?;
        let links = self.new.links(users, &all)?.items.into_iter();
        let callers = links.map(|link| Caller {
            edited: self.is_edited(link.path, link.line, edits),
            broken: false,
            problem: None,
            link,
        });
        Ok(callers.collect())
    }

    fn broken_caller(&self, found: Break<'_>, edits: &Positions) -> Result<Caller> {
        let (path, line) = (found.site.from.path, found.site.line);
        let broken = found.kind.is_certain();
        Ok(Caller {
            link: Link {
                symbol: Symbol::of(self.new.declared(found.site.from)?),
                kind: found.site.kind,
                certainty: match broken {
                    true => Certainty::Resolved,
                    false if found.site.wiring.is_some() => Certainty::Heuristic,
                    false => Certainty::Possible,
                },
                via: None,
                wiring: found.site.wiring,
                path,
                line,
                text: self.new.lines_of(path)?.quote(line),
            },
            edited: self.is_edited(path, line, edits),
            broken,
            problem: Some(found.problem),
        })
    }

    /// The change to the target or to what holds it, or else the one around the site.
    fn cause(&self, found: &Break<'_>, edits: &Positions) -> Result<Option<SymbolId>> {
        let target = found.target;
        let sheet = self.old_file(target.id.path).and_then(|it| it.old.as_ref());
        let mut suspects = self.base.snapshot.places_of(target.id)?;
        suspects.extend(sheet.map(|sheet| sheet.part_at(target.location().name_line)));
        suspects.extend(self.base.owner(target)?.map(|owner| owner.id));
        suspects.push(module_of(target.id.path));

        let path = found.site.from.path;
        let here = [self.part_at(path, found.site.line), Some(module_of(path))];
        let suspects = suspects
            .into_iter()
            .flat_map(|id| [self.successor_id(id), id]);
        let mut suspects = suspects.chain(here.into_iter().flatten());
        Ok(suspects.find(|id| edits.contains_key(id)))
    }

    fn unedited_callers(&self, change: &Change) -> Result<Vec<Finding>> {
        let callers = change.callers.iter().filter(|caller| {
            let is_call = caller.link.kind == EdgeKind::Calls;
            let is_sure = caller.link.certainty == Certainty::Resolved;
            is_call && is_sure && !caller.edited && caller.problem.is_none()
        });
        let callers = callers.filter(|_| change.change == ChangeKind::Signature);
        let findings = callers.map(|Caller { link, .. }| {
            let (caller, callee) = (link.symbol.label(), label(change.id));
            let message = format!("`{caller}` calls `{callee}`, whose signature changed");
            let place = (link.path, link.line);
            self.finding(FindingKind::UneditedCaller, place, message, Some(change.id))
        });
        findings.collect()
    }

    /// Of the pairs that a changed member was one end of, those that have come apart.
    fn overrides(&self, change: &Change) -> Result<Vec<Finding>> {
        let is_reshaped = change.change <= ChangeKind::Signature;
        let Some(was) = change.was.as_ref().filter(|_| is_reshaped) else {
            return Ok(Vec::new());
        };
        let mut edges = self.base.snapshot.edges_into(was.id)?;
        edges.extend(self.base.snapshot.edges_from(was.id)?);
        edges.retain(|edge| edge.kind == EdgeKind::Overrides);

        let mut findings = Vec::new();
        for edge in edges {
            let Some(base) = edge.target else { continue };
            let (member, base) = (self.base.declared(edge.from)?, self.base.declared(base)?);
            if let Some((is, message)) = self.mismatch(member, base)? {
                let place = (is.id.path, is.location().name_line);
                let kind = FindingKind::OverrideMismatch;
                findings.push(self.finding(kind, place, message, Some(change.id))?);
            }
        }
        Ok(findings)
    }

    fn mismatch(&self, member: &Declared, base: &Declared) -> Result<Option<(&Declared, String)>> {
        let Some(is) = self.successor(member.id)? else {
            return Ok(None);
        };
        let (name, base_name) = (label(is.id), label(base.id));
        let edges = self.new.snapshot.edges_from(is.id)?;
        if !edges.iter().any(|edge| edge.kind == EdgeKind::Overrides) {
            return Ok(Some((
                is,
                format!("`{name}` no longer overrides `{base_name}`"),
            )));
        }
        let now = self.successor(base.id)?.and_then(|it| it.member_arity);
        let has_drifted =
            covers(member.member_arity, base.member_arity) && !covers(is.member_arity, now);
        let message = format!("`{name}` no longer takes the arguments that `{base_name}` does");
        Ok(has_drifted.then_some((is, message)))
    }

    fn syntax_errors(&self, positions: &Positions) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for file in &self.files {
            let problem = |sheet: &Option<std::rc::Rc<super::sheet::Sheet<'_>>>| {
                let sheet = sheet.as_ref()?;
                sheet.view.snapshot.file(&sheet.path)?.problem.clone()
            };
            if let (None, Some(Problem::Syntax { line })) = (problem(&file.old), problem(&file.new))
            {
                let message = "rkg cannot parse this line, and may miss what follows".to_owned();
                let part = self.part_at(file.path, line);
                let change = part.filter(|part| positions.contains_key(part));
                let place = (file.path, line);
                findings.push(self.finding(FindingKind::SyntaxError, place, message, change)?);
            }
        }
        Ok(findings)
    }
}

/// Whether a member takes every number of arguments that the one it overrides does.
fn covers(member: Option<Arity>, base: Option<Arity>) -> bool {
    member
        .zip(base)
        .is_none_or(|(member, base)| member.accepts(Some(base.min)) && member.accepts(base.max))
}

impl Change {
    /// Whether it alters a symbol of the program itself: no test, doc or generated file.
    pub(super) fn is_to_source(&self) -> bool {
        let is_source = |symbol: &Symbol| symbol.role == FileRole::Source;
        self.change != ChangeKind::Cosmetic && self.subject().is_some_and(is_source)
    }
}
