//! One model and its fields, from their labels and edges.

use std::collections::HashSet;

use anyhow::Result;
use rkg_graph::{EdgeKind, LabelKind};

use super::answer::{Field, Model, Uses};
use crate::listing::Filter;
use crate::symbol::Declared;
use crate::uses::Edge;
use crate::view::is_within;
use crate::{Hop, Listing, Symbol, View};

impl View {
    /// With a listing, each field has its uses.
    pub(super) fn model(
        &self,
        model: &Declared,
        only: Option<Vec<&Declared>>,
        listing: Option<&Listing>,
    ) -> Result<Model> {
        let bases = self.snapshot.base_models(model)?;
        let mut members = Vec::new();
        for field in self.snapshot.fields_of(model)? {
            members.push(field);
            members.extend(self.snapshot.own_fields(field.id)?);
        }
        // A model has the validators of its inherited fields, under those fields' names.
        let mut checks = Vec::new();
        for part in bases.iter().chain([&model]) {
            checks.extend(self.snapshot.edges_from(part.id)?);
        }
        checks.retain(|edge| edge.kind == EdgeKind::ValidatedBy);
        let names: HashSet<_> = members.iter().map(|field| field.name).collect();
        let of_the_whole = checks.iter().filter(|edge| !names.contains(&edge.name));

        let field_count = members.len();
        let fields = only.unwrap_or(members).into_iter();
        let fields = fields.map(|field| self.field(field, model, &checks, listing));
        Ok(Model {
            symbol: Symbol::of(model),
            framework: model.label(LabelKind::Model).unwrap_or_default().to_owned(),
            bases: bases.iter().map(|base| base.id).collect(),
            settings: settings(model),
            validators: self.targets(of_the_whole)?,
            mirrors: self.mirrors(model)?,
            field_count,
            is_cut: false,
            fields: fields.collect::<Result<_>>()?,
        })
    }

    fn field(
        &self,
        field: &Declared,
        model: &Declared,
        checks: &[Edge],
        listing: Option<&Listing>,
    ) -> Result<Field> {
        let label = |kind| field.label(kind).map(str::to_owned);
        let own = self.snapshot.edges_from(field.id)?;
        let own = own.iter().filter(|it| it.kind == EdgeKind::ValidatedBy);
        let inherited = checks.iter().filter(|edge| edge.name == field.name);
        let validators = self.targets(own.chain(inherited))?;
        let uses = listing.map(|listing| self.field_uses(field, &validators, listing));
        Ok(Field {
            symbol: Symbol::of(field),
            ty: label(LabelKind::Type),
            default: label(LabelKind::Default),
            serialised_name: label(LabelKind::WireName),
            skipped: label(LabelKind::Skipped).is_some(),
            flattened: label(LabelKind::Flattened).is_some(),
            settings: settings(field),
            inherited_from: field.parent.filter(|it| !is_within(*it, model.id)),
            nested: self.nested_models(field)?,
            mirrors: self.mirrors(field)?,
            uses: uses.transpose()?,
            validators,
        })
    }

    fn nested_models(&self, field: &Declared) -> Result<Vec<Symbol>> {
        let edges = self.snapshot.edges_from(field.id)?;
        let mut nested = Vec::new();
        for ty in self.targets(edges.iter().filter(|it| it.kind == EdgeKind::UsesType))? {
            let is_model = self.declared(ty.id)?.label(LabelKind::Model).is_some();
            nested.extend(is_model.then_some(ty));
        }
        Ok(nested)
    }

    fn field_uses(
        &self,
        field: &Declared,
        validators: &[Symbol],
        listing: &Listing,
    ) -> Result<Uses> {
        use EdgeKind::*;

        let is_a_check =
            |hop: &Hop| hop.wiring.is_some() && validators.iter().any(|it| it.id == hop.from);
        let mut hops = self.uses_of(field)?;
        hops.retain(|hop| matches!(hop.kind, Reads | Writes | References | Calls));
        hops.retain(|hop| !is_a_check(hop));
        let (writes, reads) = hops.into_iter().partition(|hop| hop.kind == Writes);
        let filter = self.filter(listing)?;
        let everywhere = Filter {
            under: String::new(),
            no_tests: false,
        };
        let mut in_tests = 0;
        let mut page = |hops| {
            let mut users = self.users(hops, &everywhere)?;
            in_tests += filter.retain(&mut users, |(_, user)| (user.id.path, user.role));
            self.links(users, listing)
        };
        Ok(Uses {
            reads: page(reads)?,
            writes: page(writes)?,
            in_tests,
        })
    }

    fn mirrors(&self, symbol: &Declared) -> Result<Vec<Symbol>> {
        let edges = self.snapshot.mirrors_of(symbol.id)?;
        edges
            .map(|it| Ok(Symbol::of(self.declared(it.from)?)))
            .collect()
    }

    fn targets<'e>(&self, edges: impl Iterator<Item = &'e Edge>) -> Result<Vec<Symbol>> {
        let mut seen = HashSet::new();
        let ids = edges.filter_map(|edge| edge.target);
        let symbols = ids.filter(|id| seen.insert(*id)).map(|id| self.symbol(id));
        symbols.filter_map(Result::transpose).collect()
    }
}

fn settings(symbol: &Declared) -> Vec<String> {
    let labels = symbol.labels_of(LabelKind::Setting);
    labels.map(|label| label.value.clone()).collect()
}
