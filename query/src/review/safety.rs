//! What a change does to unsafe code, to FFI, and to the safe functions around them.

use std::collections::HashMap;

use anyhow::Result;
use rkg_graph::{LabelKind, Name, SymbolId, Unsafety};

use super::answer::{Change, ChangeKind, Finding, FindingKind};
use super::likeness::{Pieces, best_pairs};
use super::pairing::Pairing;
use super::sheet::Part;
use crate::View;
use crate::ecosystem::safety::{is_function, is_wrapper};
use crate::ecosystem::sites::Site;
use crate::symbol::label;

/// How many changed sites on each side of one are compared with it.
const REACH: usize = 16;

/// The sites of one state, by the part that they are in.
type ByPart<'a> = HashMap<SymbolId, Vec<Site<'a>>>;

/// What became of one site.
enum Fate<'a> {
    Added(Site<'a>),
    Removed(Site<'a>),
    Edited(Site<'a>),
    /// Only its comment is gone.
    Unjustified(Site<'a>),
}

impl<'a> Pairing<'a> {
    pub(super) fn unsafe_edits(&self, changes: &[Change]) -> Result<Vec<Finding>> {
        let (mut before, mut after) = (ByPart::new(), ByPart::new());
        for file in &self.files {
            for (sheet, sites) in [(&file.old, &mut before), (&file.new, &mut after)] {
                let Some(sheet) = sheet else { continue };
                let symbols = sheet.view.snapshot.symbols_in(&sheet.path)?.iter();
                for site in symbols.flat_map(|it| Site::all_of(it, LabelKind::Safety)) {
                    let part = sheet.part_at(site.line());
                    sites.entry(part).or_default().push(site);
                }
            }
        }
        let changes: HashMap<_, _> = changes.iter().map(|it| (it.id, it)).collect();
        let mut findings = Vec::new();
        for (old, new) in &self.parts {
            let removal = old.as_ref().map(|it| self.id_of_removal(it.id()));
            let id = new.as_ref().map(Part::id).or(removal);
            let Some(change) = id.and_then(|id| changes.get(&id)) else {
                continue;
            };
            let [was, is] = [(old, &mut before), (new, &mut after)].map(|(part, sites)| {
                let sites = part.as_ref().and_then(|it| sites.remove(&it.id()));
                sites.unwrap_or_default()
            });
            let fates = self.fates(was, &is)?;
            let is_explained = fates.iter().any(|it| !matches!(it, Fate::Unjustified(_)));
            for fate in fates {
                findings.push(self.unsafe_finding(fate, change)?);
            }
            if !is_explained && change.change != ChangeKind::Cosmetic {
                findings.extend(self.edit_around(&is, change)?);
            }
        }
        Ok(findings)
    }

    /// Sites with the same code are the same, wherever in their part they are. The rest are paired
    /// by their words.
    fn fates(&self, was: Vec<Site<'a>>, is: &[Site<'a>]) -> Result<Vec<Fate<'a>>> {
        let code = |site: Site<'a>| (site.unsafety(), site.detail(LabelKind::Fingerprint));
        let is_justified = |site: Site<'a>| site.detail(LabelKind::Justification).is_some();
        let mut old: HashMap<_, Vec<_>> = HashMap::new();
        for site in was.into_iter().rev() {
            old.entry(code(site)).or_default().push(site);
        }
        let (mut fates, mut fresh) = (Vec::new(), Vec::new());
        for &site in is {
            match old.get_mut(&code(site)).and_then(Vec::pop) {
                Some(same) if is_justified(same) && !is_justified(site) => {
                    fates.push(Fate::Unjustified(site));
                }
                Some(_) => {}
                None => fresh.push(site),
            }
        }
        let mut lost: Vec<_> = old.into_values().flatten().collect();
        lost.sort_by_key(|site| (site.line(), code(*site)));
        let (mut is_kept, mut is_edited) = (vec![false; lost.len()], vec![false; fresh.len()]);
        for (old, new) in best_pairs(self.likenesses(&lost, &fresh)?) {
            (is_kept[old], is_edited[new]) = (true, true);
        }
        let removed = lost.into_iter().zip(is_kept).filter(|(_, kept)| !kept);
        fates.extend(removed.map(|(site, _)| Fate::Removed(site)));
        fates.extend(fresh.into_iter().zip(is_edited).map(|fresh| match fresh {
            (site, true) => Fate::Edited(site),
            (site, false) => Fate::Added(site),
        }));
        Ok(fates)
    }

    fn likenesses(&self, old: &[Site<'_>], new: &[Site<'_>]) -> Result<Vec<(usize, usize, usize)>> {
        let [before, after] = [(self.base, old), (self.new, new)].map(|(view, sites)| {
            let all = sites.iter().map(|site| pieces_of(view, *site));
            all.collect::<Result<Vec<_>>>()
        });
        let (before, after) = (before?, after?);
        let mut scored = Vec::new();
        for (one, site) in old.iter().enumerate() {
            let near = one.saturating_sub(REACH)..new.len().min(one + REACH);
            let rivals = near.filter(|&other| new[other].unsafety() == site.unsafety());
            scored.extend(rivals.map(|other| (before[one].likeness(&after[other]), one, other)));
        }
        Ok(scored)
    }

    fn unsafe_finding(&self, fate: Fate<'_>, change: &Change) -> Result<Finding> {
        let (site, happened) = match fate {
            Fate::Added(site) => (site, "was added"),
            Fate::Removed(site) => (site, "was removed"),
            Fate::Edited(site) => (site, "was edited"),
            Fate::Unjustified(site) => (site, "lost its SAFETY comment"),
        };
        let mut message = format!("{} {happened}", phrase(site));
        let is_new = matches!(fate, Fate::Added(_)) && site.unsafety().wants_comment();
        if is_new && site.detail(LabelKind::Justification).is_none() {
            message += ", without a SAFETY comment";
        }
        let kind = FindingKind::TouchesUnsafe;
        if !matches!(fate, Fate::Removed(_)) {
            return self.finding(kind, (site.path(), site.line()), message, Some(change.id));
        }
        let (path, line) = self.gap_left_by(site, change);
        Ok(Finding {
            kind,
            path,
            line,
            message,
            text: String::new(),
            change: Some(change.id),
        })
    }

    /// The place in the new state that is nearest to where a site was.
    fn gap_left_by(&self, site: Site<'_>, change: &Change) -> (Name, u32) {
        let file = self.old_file(site.path());
        let file = file.filter(|it| change.is_gone() || it.path == change.path);
        let place = file.and_then(|it| Some((it.path, it.nearest_new_line(site.line())?)));
        place.unwrap_or((change.path, change.line))
    }

    /// For a change that leaves each of its blocks as it was.
    fn edit_around(&self, sites: &[Site<'_>], change: &Change) -> Result<Option<Finding>> {
        let whole = sites
            .iter()
            .find(|it| it.detail(LabelKind::Fingerprint).is_none());
        let wrapped = sites.iter().find(|site| is_wrapper(site.owner));
        let (kind, message) = match (whole, wrapped) {
            _ if change.added + change.removed == 0 => return Ok(None),
            (Some(site), _) => (
                FindingKind::TouchesUnsafe,
                format!("{} was edited", phrase(*site)),
            ),
            (None, Some(site)) => (
                FindingKind::TouchesWrapper,
                format!(
                    "the safe wrapper `{}` was edited outside its unsafe code",
                    label(site.owner.id)
                ),
            ),
            (None, None) => return Ok(None),
        };
        let added = change.diff.iter().find(|line| line.sign() == '+');
        let line = added.and_then(|it| it.new).unwrap_or(change.line);
        let finding = self.finding(kind, (change.path, line), message, Some(change.id));
        finding.map(Some)
    }
}

fn phrase(site: Site<'_>) -> String {
    let (noun, owner) = (site.unsafety().noun(), label(site.owner.id));
    match site.unsafety() {
        Unsafety::Block | Unsafety::Impl | Unsafety::ExternBlock => {
            format!("an {noun} in `{owner}`")
        }
        // One that a macro writes is no symbol.
        Unsafety::Function if !is_function(site.owner) => format!("an {noun} in `{owner}`"),
        _ => format!("the {noun} `{owner}`"),
    }
}

fn pieces_of(view: &View, site: Site<'_>) -> Result<Pieces> {
    let (source, span) = (view.lines_of(site.path())?, site.span());
    let lines = (span.start_line..=span.end_line).map(|line| source.line(line));
    Ok(Pieces::of_code(lines, ""))
}
