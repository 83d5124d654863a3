//! What stands for a changed model or field elsewhere, and was left as it was: a column, a twin in
//! another language, generated code. No compiler ties these to it, so none is certainly broken.

use anyhow::Result;
use rkg_graph::{EdgeKind, LabelKind};

use super::Break;
use crate::Hop;
use crate::review::answer::FindingKind;
use crate::review::changes::header;
use crate::review::pairing::Pairing;
use crate::symbol::{Declared, label};
use crate::uses::Edge;

impl<'a> Pairing<'a> {
    pub(super) fn counterparts(&self) -> Result<Vec<Break<'a>>> {
        let mut breaks = Vec::new();
        let olds = self
            .parts
            .iter()
            .filter_map(|(old, _)| old.as_ref()?.symbol);
        for was in olds.filter(|was| !was.kind.is_callable() && !was.is_derived) {
            let is = self.successor(was.id)?;
            let is_retyped = !was.kind.is_type() && is.is_some_and(|is| header(is) != header(was));
            let fate = self.fate(was)?;
            let mut hops =
                match fate.is_some() || is_retyped || is.is_some_and(|is| is_respelt(was, is)) {
                    true => ties(self.base.uses_of(was)?),
                    false => continue,
                };
            // What is still tied to it follows its serialised name, which the change has kept.
            let kept = is.map(|is| self.new.uses_of(is)).transpose()?.map(ties);
            let kept = kept.unwrap_or_default();
            let is_kept = |hop: &Hop| {
                kept.iter()
                    .any(|it| (it.from, it.kind) == (hop.from, hop.kind))
            };
            hops.retain(|hop| {
                !is_kept(hop) || is_retyped && fate.is_none() && hop.kind != EdgeKind::Writes
            });

            let fate = fate.unwrap_or_else(|| "is declared differently".to_owned());
            for hop in hops {
                let Some(found) = self.left_alone(&hop, was, &fate)? else {
                    continue;
                };
                breaks.push(found);
                // A twin's generated code has the old name too.
                if !matches!(hop.kind, EdgeKind::Reads | EdgeKind::Writes) {
                    let mut further = self.base.uses_of(self.base.declared(hop.from)?)?;
                    further.retain(|hop| hop.kind == EdgeKind::GeneratedFrom);
                    for hop in further {
                        breaks.extend(self.left_alone(&hop, was, &fate)?);
                    }
                }
            }
        }
        Ok(breaks)
    }

    /// `None` if the change edits the hop's line.
    fn left_alone(&self, hop: &Hop, was: &'a Declared, fate: &str) -> Result<Option<Break<'a>>> {
        let file = self.old_file(hop.path);
        let line = file.map_or(Some(hop.line), |file| file.new_line(hop.line));
        let (Some(line), Some(from)) = (line, self.successor(hop.from)?) else {
            return Ok(None);
        };
        let (user, name) = (label(from.id), label(was.id));
        let tie = match hop.kind {
            EdgeKind::GeneratedFrom if hop.to != was.id => {
                format!("is generated from `{}`, a mirror of", label(hop.to))
            }
            EdgeKind::Reads => "reads the column of".to_owned(),
            EdgeKind::Writes => "writes the column of".to_owned(),
            kind => crate::verb(kind, hop.certainty).to_owned(),
        };
        Ok(Some(Break {
            kind: FindingKind::StaleCounterpart,
            site: Edge {
                from: from.id,
                line,
                column: 0,
                kind: hop.kind,
                name: was.name,
                certainty: hop.certainty,
                target: Some(hop.to),
                arguments: None,
                is_exact: true,
                flaw: None,
                wiring: hop.wiring,
            },
            target: was,
            problem: format!("`{}` {fate}", was.name),
            message: format!("`{user}` {tie} `{name}`, which {fate}"),
        }))
    }
}

/// Whether its serialised name has changed, which an attribute can do without touching its header.
fn is_respelt(was: &Declared, is: &Declared) -> bool {
    was.label(LabelKind::WireName) != is.label(LabelKind::WireName)
}

/// The uses that a rule found, and that rest on a name.
fn ties(mut hops: Vec<Hop>) -> Vec<Hop> {
    use EdgeKind::{GeneratedFrom, Mirrors, Reads, Writes};
    hops.retain(|hop| {
        hop.wiring.is_some() && matches!(hop.kind, Reads | Writes | Mirrors | GeneratedFrom)
    });
    hops
}
