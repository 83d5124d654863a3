//! What stands for a changed model or field elsewhere, and was left as it was: a column, a twin in
//! another language, generated code. No compiler ties these to it, so none is certainly broken.
//!
//! Columns and twins meet a field only in its serialised form. So a new name behind an alias
//! leaves them alone, while a new alias, or a new `rename_all` on the model, does not.

use anyhow::Result;
use rkg_graph::{EdgeKind, LabelKind};
use rkg_index::serialised_name;
use rustc_hash::FxHashSet;

use super::Break;
use crate::View;
use crate::review::answer::FindingKind;
use crate::review::changes::header;
use crate::review::pairing::Pairing;
use crate::symbol::{Declared, label};
use crate::uses::Edge;

const REMOVED: &str = "was removed";

/// An edge of the base that the change has left behind.
struct Stale<'a> {
    tie: Edge,
    was: &'a Declared,
    /// What became of `was`, as in "was removed".
    fate: String,
}

impl<'a> Pairing<'a> {
    pub(super) fn counterparts(&self) -> Result<Vec<Break<'a>>> {
        let mut stale = Vec::new();
        let olds = self
            .parts
            .iter()
            .filter_map(|(old, _)| old.as_ref()?.symbol);
        let mut olds: Vec<_> = olds.filter(|was| !was.is_derived).collect();
        let mut seen: FxHashSet<_> = olds.iter().map(|was| was.id).collect();
        while let Some(was) = olds.pop() {
            stale.extend(self.stale_generated_code(was)?);
            let is_field = was.label(LabelKind::Field).is_some();
            if is_field {
                stale.extend(self.left_by_field(was)?);
            } else if was.label(LabelKind::Model).is_none() {
                continue;
            }
            if self.successor(was.id)?.is_some() {
                // A field on the line of its model's name is no part of its own.
                let fields = self.base.snapshot.own_fields(was.id)?.into_iter();
                olds.extend(fields.filter(|field| seen.insert(field.id)));
            } else if !is_field {
                stale.extend(self.left_by_model(was)?);
            }
        }
        let mut breaks = Vec::new();
        for Stale { tie, was, fate } in stale {
            let Some(found) = self.left_alone(&tie, was, &fate)? else {
                continue;
            };
            breaks.push(found);
            // A twin's generated code is as stale as the twin.
            if tie.kind == EdgeKind::Mirrors {
                for further in generated_from(self.base, self.base.declared(tie.from)?)? {
                    breaks.extend(self.left_alone(&further, was, &fate)?);
                }
            }
        }
        Ok(breaks)
    }

    fn left_by_field(&self, was: &'a Declared) -> Result<Vec<Stale<'a>>> {
        let is = self.heir(was)?;
        let (old, new) = (serialised_name(was), is.and_then(serialised_name));
        let renaming = match (is, new) {
            (None, _) => REMOVED.to_owned(),
            (_, None) => "is no longer serialised".to_owned(),
            (Some(is), Some(new))
                if is.name != was.name && (is.name == new || old == Some(new)) =>
            {
                format!("was renamed to `{}`", is.name)
            }
            (_, Some(new)) => format!("is now serialised as `{new}`"),
        };
        let retyping = is.and_then(|is| retyping(was, is));
        if is.is_some_and(|is| is.name == was.name) && old == new && retyping.is_none() {
            return Ok(Vec::new());
        }
        let mut stale = Vec::new();
        for tie in self.base.snapshot.model_edges_into(was)? {
            let still_meets = if tie.kind == EdgeKind::Mirrors {
                let spelt = serialised_name(self.base.declared(tie.from)?);
                let is_followed = self.successor(tie.from)?.and_then(serialised_name) != spelt;
                is_followed || new == old || new == spelt
            } else {
                // A column that went by the field's own name never rested on the other.
                let has_own_name = new.is_some() && is.is_some_and(|is| is.name == tie.name);
                new == Some(tie.name) || has_own_name && old != Some(tie.name)
            };
            let fate = match still_meets {
                true => retyping.clone(),
                false => Some(renaming.clone()),
            };
            stale.extend(fate.map(|fate| Stale { tie, was, fate }));
        }
        Ok(stale)
    }

    /// The field that has this one's place in its model now. It may be inherited or flattened.
    fn heir(&self, was: &Declared) -> Result<Option<&'a Declared>> {
        let is = self.successor(was.id)?;
        let model = was.parent.map(|it| self.successor(it)).transpose()?;
        match model.flatten() {
            Some(model) if is.is_none_or(|is| is.parent != Some(model.id)) => {
                let fields = self.new.snapshot.serialised_fields(model)?.into_iter();
                let mut fields = fields.rev();
                Ok(fields.find(|it| serialised_name(it) == serialised_name(was)))
            }
            _ => Ok(is),
        }
    }

    /// A removed model's twins, and the columns of its fields, which are no changes of their own.
    fn left_by_model(&self, was: &'a Declared) -> Result<Vec<Stale<'a>>> {
        let twins = self.base.snapshot.mirrors_of(was.id)?;
        let mut stale = Vec::from_iter(twins.map(|tie| Stale {
            tie,
            was,
            fate: REMOVED.to_owned(),
        }));
        for field in self.base.snapshot.own_fields(was.id)? {
            let left = self.left_by_field(field)?.into_iter();
            stale.extend(left.filter(|it| it.tie.kind != EdgeKind::Mirrors));
        }
        Ok(stale)
    }

    fn stale_generated_code(&self, was: &'a Declared) -> Result<Vec<Stale<'a>>> {
        if was.kind.is_callable() {
            return Ok(Vec::new());
        }
        let is = self.successor(was.id)?;
        let differs = |test: fn(&Declared, &Declared) -> bool| is.is_some_and(|is| test(was, is));
        let is_retyped = differs(|was, is| !was.kind.is_type() && header(was) != header(is));
        let is_respelt = differs(|was, is| serialised_name(was) != serialised_name(is));
        let fate = match self.fate(was)? {
            Some(fate) => fate,
            None if is_retyped || is_respelt => "is declared differently".to_owned(),
            None => return Ok(Vec::new()),
        };
        let mut ties = generated_from(self.base, was)?;
        // What is still tied to it follows a name that the change has kept.
        if let Some(is) = is.filter(|_| !is_retyped) {
            let kept = generated_from(self.new, is)?.into_iter();
            let kept: FxHashSet<_> = kept.map(|tie| tie.from).collect();
            ties.retain(|tie| !kept.contains(&tie.from));
        }
        let stale = |tie| Stale {
            tie,
            was,
            fate: fate.clone(),
        };
        Ok(ties.into_iter().map(stale).collect())
    }

    /// `None` if the change edits the tie's line.
    fn left_alone(&self, tie: &Edge, was: &'a Declared, fate: &str) -> Result<Option<Break<'a>>> {
        let file = self.old_file(tie.from.path);
        let line = file.map_or(Some(tie.line), |file| file.new_line(tie.line));
        let (Some(line), Some(from)) = (line, self.successor(tie.from)?) else {
            return Ok(None);
        };
        let (user, name) = (label(from.id), label(was.id));
        let relation = match (tie.kind, tie.target) {
            (EdgeKind::GeneratedFrom, Some(twin)) if twin != was.id => {
                format!("is generated from `{}`, a mirror of", label(twin))
            }
            (EdgeKind::Reads, _) => "reads the column of".to_owned(),
            (EdgeKind::Writes, _) => "writes the column of".to_owned(),
            (kind, _) => crate::verb(kind, tie.certainty).to_owned(),
        };
        // Twins often have the very same name.
        let home = match user == name {
            true => format!(" in `{}`", was.id.path),
            false => String::new(),
        };
        Ok(Some(Break {
            kind: FindingKind::StaleCounterpart,
            site: Edge {
                from: from.id,
                line,
                ..*tie
            },
            target: was,
            problem: format!("`{}` {fate}", was.name),
            message: format!("`{user}` {relation} `{name}`{home}, which {fate}"),
        }))
    }
}

fn retyping(was: &Declared, is: &Declared) -> Option<String> {
    let (old, new) = (was.label(LabelKind::Type)?, is.label(LabelKind::Type)?);
    let [one, other] = [old, new].map(|ty| ty.replace(char::is_whitespace, ""));
    (one != other).then(|| format!("was retyped from `{old}` to `{new}`"))
}

fn generated_from(view: &View, source: &Declared) -> Result<Vec<Edge>> {
    let mut edges = view.snapshot.edges_into(source.id)?;
    edges.retain(|edge| edge.kind == EdgeKind::GeneratedFrom);
    Ok(edges)
}
