//! `rkg model`: the data models, their fields, who reads and writes those, and the columns of
//! tables that stand for no field.

mod answer;
mod columns;
mod fields;
mod render;

use anyhow::Result;
use rkg_graph::{LabelKind, SymbolId};

use super::Asked;
use crate::listing::is_under;
use crate::symbol::Declared;
use crate::view::is_within;
use crate::{Format, Listing, NoMatch, Reply, View};
use answer::Models;
use columns::name_of;

/// How many reads and writes of each field a person is shown with a whole model.
const USES_IN_A_MODEL: usize = 5;

/// A model to show in full, with those of its fields that were asked for, or else all.
type Subject<'v> = (&'v Declared, Option<Vec<&'v Declared>>);

impl View {
    pub(super) fn models(&self, asked: &Asked<'_>) -> Result<Reply> {
        let named = asked.subject.map(|text| self.try_named(text)).transpose()?;
        let named = named.unwrap_or_default();
        let subjects = self.subjects(&named)?;
        let answer = match subjects.is_empty() {
            true => self.model_list(&named, asked)?,
            false => self.model_details(subjects, asked)?,
        };
        asked.output.write(self.notebooks(), &answer)
    }

    fn subjects<'v>(&'v self, named: &[&'v Declared]) -> Result<Vec<Subject<'v>>> {
        let is_model = |symbol: &&Declared| symbol.label(LabelKind::Model).is_some();
        let models = named.iter().copied().filter(is_model);
        let mut subjects: Vec<Subject<'v>> = models.map(|model| (model, None)).collect();
        if subjects.is_empty() {
            for field in named
                .iter()
                .filter(|it| it.label(LabelKind::Field).is_some())
            {
                let mut around = self.owner(field)?;
                // A field of a variant.
                if let Some(variant) = around.filter(|it| !is_model(it)) {
                    around = self.owner(variant)?;
                }
                subjects.extend(around.map(|model| (model, Some(vec![*field]))));
            }
        }
        Ok(subjects)
    }

    /// Every model and loose column, or those in the symbols, the file or the folder named.
    fn model_list(&self, named: &[&Declared], asked: &Asked<'_>) -> Result<Models> {
        let folder = asked.subject.and_then(|text| self.place(text).ok());
        let is_inside = |id: SymbolId| {
            asked.subject.is_none()
                || folder.as_ref().is_some_and(|it| is_under(&id.path, it))
                || named.iter().any(|whole| is_within(id, whole.id))
        };
        let mut models = self.snapshot.symbols_labelled(LabelKind::Model)?;
        models.retain(|model| is_inside(model.id));
        let mut uses = self.snapshot.unjoined_columns()?;
        uses.retain(|edge| is_inside(edge.from) || name_of(edge) == asked.subject);
        if let Some(text) = asked
            .subject
            .filter(|_| models.is_empty() && uses.is_empty())
        {
            return Err(self.no_model(text)?.into());
        }
        let in_tests = self
            .filter(asked.listing)?
            .retain(&mut models, |it| (it.id.path, it.role));
        models.sort_by_key(|model| model.role);
        let (columns, uses_in_tests) = self.columns(uses, asked)?;
        Ok(Models {
            models: (asked.listing.page(models)).try_map(|it| self.model(it, None, None))?,
            columns,
            in_tests: in_tests + uses_in_tests,
            is_detailed: false,
        })
    }

    /// Here the page applies to the uses of each field.
    fn model_details(&self, subjects: Vec<Subject<'_>>, asked: &Asked<'_>) -> Result<Models> {
        const SHOWN: usize = 20;

        let output = asked.output;
        let is_brief = output.listing.limit.is_none() && output.format != Format::Json;
        let shown = Listing {
            limit: asked.listing.limit.map(|limit| limit.max(SHOWN)),
            ..Listing::default()
        };
        let models = shown.page(subjects).try_map(|(model, fields)| {
            let mut listing = asked.listing.clone();
            if is_brief && fields.is_none() {
                listing.limit = Some(USES_IN_A_MODEL);
            }
            self.model(model, fields, Some(&listing))
        })?;
        let fields = models.items.iter().flat_map(|model| &model.fields);
        let uses = fields.filter_map(|field| field.uses.as_ref());
        let in_tests: usize = uses.map(|uses| uses.in_tests).sum();
        // A bare name may be that of columns too, which did not look enough like these fields.
        let mut namesakes = self.snapshot.unjoined_columns()?;
        namesakes.retain(|edge| name_of(edge) == asked.subject);
        let (columns, uses_in_tests) = self.columns(namesakes, asked)?;
        Ok(Models {
            in_tests: in_tests + uses_in_tests,
            models,
            columns,
            is_detailed: true,
        })
    }

    fn no_model(&self, text: &str) -> Result<NoMatch> {
        let mut missing = self.no_symbol(text)?;
        missing.message = format!("No model, field or column is named by \"{text}\" or lies in it");
        let mut nearest = Vec::new();
        for symbol in std::mem::take(&mut missing.nearest) {
            let declared = self.declared(symbol.id)?;
            let kinds = [LabelKind::Model, LabelKind::Field];
            nearest
                .extend((kinds.iter().any(|it| declared.label(*it).is_some())).then_some(symbol));
        }
        Ok(NoMatch { nearest, ..missing })
    }
}
