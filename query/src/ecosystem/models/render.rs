//! How the answer of `rkg model` reads.

use rkg_graph::{Certainty, SymbolKind};

use super::answer::{Column, Field, Model, Models};
use crate::render::Answer;
use crate::render::document::{Block, Document, Line};
use crate::render::wording::{counted, doubt, heading, names, number};
use crate::source::shorten;
use crate::{Link, Page, Symbol};

/// How many fields a model's row in the list names.
const NAMED_FIELDS: usize = 6;

impl Answer for Models {
    fn write(&self, document: &mut Document) {
        if self.is_detailed {
            (self.models.items.iter()).for_each(|model| write_model(model, document));
            if self.models.items.len() < self.models.total {
                let rest = counted(self.models.total - self.models.items.len(), "more model");
                let note = format!("Not shown: {rest}. Name one, or raise --limit or --budget.");
                document.push(Block::Paragraph(Line::new().faint(note)));
            }
        } else if self.models.total > 0 {
            let caption = format!("{}:", counted(self.models.total, "model"));
            document.push(Block::Caption(Line::new().plain(caption)));
            document.list(&self.models, model_row);
        } else if self.columns.total == 0 {
            document.push(Block::Paragraph(Line::new().plain(
                "No models found. rkg knows those of Pydantic, dataclasses, serde, \
                 kotlinx.serialization and Codable, and the columns of pandas and Polars.",
            )));
        }
        write_columns(&self.columns, document);
        document.note_in_tests(self.in_tests);
    }

    fn cut(&mut self, rows: usize) {
        let least = usize::from(self.is_detailed);
        self.models.items.truncate(rows.max(least));
        self.columns.items.truncate(rows);
        for column in &mut self.columns.items {
            column.uses.truncate(rows.max(1));
        }
        for model in self.models.items.iter_mut().filter(|_| self.is_detailed) {
            model.is_cut |= model.fields.len() > rows;
            model.fields.truncate(rows);
            // The fields matter more than any one use.
            let each = rows / model.field_count.max(1);
            let each = if model.fields.len() == 1 { rows } else { each };
            for uses in model.fields.iter_mut().filter_map(|it| it.uses.as_mut()) {
                uses.reads.items.truncate(each);
                uses.writes.items.truncate(each);
            }
        }
    }
}

fn model_row(model: &Model) -> Vec<Line> {
    let mut own: Vec<_> = model.fields.iter().map(|field| &field.symbol).collect();
    own.retain(|it| model.symbol.kind != SymbolKind::Enum || it.kind == SymbolKind::Variant);
    let fields = names(own.iter().take(NAMED_FIELDS).map(|it| it.name), own.len());
    let mut languages: Vec<_> = model
        .mirrors
        .iter()
        .map(|it| it.language.as_str())
        .collect();
    languages.sort_unstable();
    languages.dedup();
    let mirrors = match languages.is_empty() {
        true => Line::new(),
        false => Line::new().faint(format_args!("(mirrored in {})", languages.join(", "))),
    };
    vec![
        Line::new().symbol(model.symbol.id),
        Line::new().faint(&model.framework),
        Line::new().place(model.symbol.path, model.symbol.line),
        Line::join([fields, mirrors], " "),
    ]
}

fn write_model(model: &Model, document: &mut Document) {
    document.push(Block::Heading(heading(&model.symbol)));
    let size = match model.symbol.kind {
        SymbolKind::Enum => counted(model.field_count, "member"),
        _ => counted(model.field_count, "field"),
    };
    let mut facts = vec![Line::new().plain(format_args!("{}, {size}", model.framework))];
    if !model.bases.is_empty() {
        let bases = model.bases.iter().map(|base| Line::new().symbol(*base));
        facts.push(Line::new().plain("inherits ").then(Line::join(bases, ", ")));
    }
    facts.extend(model.settings.iter().map(|it| Line::new().code(it)));
    document.push(Block::Caption(Line::join(facts, "; ")));
    let mut rows = related("validated by", &model.validators, Certainty::Resolved);
    rows.extend(related("mirrored by", &model.mirrors, Certainty::Heuristic));
    if !rows.is_empty() {
        document.push(Block::List(rows));
    }
    for field in &model.fields {
        write_field(field, &model.symbol, document);
    }
    if model.fields.len() < model.field_count {
        let advice = if model.is_cut {
            " Name a field, or raise --budget."
        } else {
            ""
        };
        let note = format!("{} of {size}.{advice}", number(model.fields.len()));
        document.push(Block::Note(Line::new().faint(note)));
    }
}

fn write_field(field: &Field, model: &Symbol, document: &mut Document) {
    let symbol = &field.symbol;
    let within = symbol
        .id
        .qualified
        .strip_prefix(model.id.qualified.as_str());
    let name = within.and_then(|rest| rest.strip_prefix('.'));
    let mut declared = Line::new()
        .name(name.unwrap_or(&symbol.name))
        .naming([symbol.id]);
    if let Some(ty) = &field.ty {
        declared = declared.plain(": ").code(shorten(ty));
    }
    if let Some(default) = &field.default {
        declared = declared.plain(" = ").code(shorten(default));
    }
    let wire_name = field.serialised_name.as_ref();
    let mut facts =
        Vec::from_iter(wire_name.map(|it| Line::new().faint("serialised as ").code(it)));
    facts.extend(field.skipped.then(|| Line::new().faint("not serialised")));
    facts.extend(field.flattened.then(|| Line::new().faint("flattened")));
    facts.extend(
        field
            .settings
            .iter()
            .map(|it| Line::new().code(shorten(it))),
    );
    facts.extend((field.inherited_from).map(|it| Line::new().faint("from ").symbol(it)));
    let place = Line::new().place(symbol.path, symbol.line);
    let parts = [declared, place, Line::join(facts, "; ")];
    document.push(Block::Caption(Line::join(parts, "  ")));

    let mut rows = related("holds", &field.nested, Certainty::Resolved);
    rows.extend(related(
        "validated by",
        &field.validators,
        Certainty::Resolved,
    ));
    rows.extend(related("mirrored by", &field.mirrors, Certainty::Heuristic));
    let mut cut = Vec::new();
    for uses in field.uses.iter() {
        for (verb, noun, page) in [
            ("written by", "write", &uses.writes),
            ("read by", "read", &uses.reads),
        ] {
            rows.extend(page.items.iter().map(|link| use_row(verb, link)));
            if page.items.len() < page.total {
                cut.push(format!(
                    "{} of {}",
                    page.items.len(),
                    counted(page.total, noun)
                ));
            }
        }
    }
    if !rows.is_empty() {
        document.push(Block::List(rows));
    }
    if !cut.is_empty() {
        let advice = match std::mem::replace(&mut document.has_cut_list, true) {
            true => "",
            false => " Name the field, continue with --offset, or raise --limit or --budget.",
        };
        let note = format!("{}.{advice}", cut.join(", "));
        document.push(Block::Note(Line::new().faint(note)));
    }
}

fn related(verb: &str, symbols: &[Symbol], certainty: Certainty) -> Vec<Vec<Line>> {
    let row = |symbol: &Symbol| {
        vec![
            Line::new().faint(verb),
            Line::new().symbol(symbol.id),
            Line::new().place(symbol.path, symbol.line),
            doubt(certainty),
        ]
    };
    symbols.iter().map(row).collect()
}

fn use_row(verb: &str, link: &Link) -> Vec<Line> {
    let rule = link.wiring.map(|it| Line::new().faint(it.rule));
    vec![
        Line::new().faint(verb),
        Line::new().symbol(link.symbol.id),
        Line::new().place(link.path, link.line),
        Line::join([doubt(link.certainty), rule.unwrap_or_default()], " "),
        Line::new().quote(link.path, link.line, &link.text),
    ]
}

fn write_columns(columns: &Page<Column>, document: &mut Document) {
    if columns.total == 0 {
        return;
    }
    let joins = if columns.total == 1 { "joins" } else { "join" };
    let caption = format!(
        "{} that {joins} no field:",
        counted(columns.total, "column")
    );
    document.push(Block::Caption(Line::new().plain(caption)));
    let mut rows = Vec::new();
    for column in &columns.items {
        let counts = [(column.reads, "read"), (column.writes, "write")].into_iter();
        let counts = counts.filter(|(count, _)| *count > 0);
        let counts = counts.map(|(count, noun)| Line::new().faint(counted(count, noun)));
        let mut head = [Line::new().name(&column.name), Line::join(counts, ", ")];
        for site in &column.uses {
            let mut row = Vec::from(std::mem::take(&mut head));
            row.push(Line::new().place(site.path, site.line));
            row.push(Line::new().quote(site.path, site.line, &site.text));
            rows.push(row);
        }
    }
    if !rows.is_empty() {
        document.push(Block::List(rows));
    }
    document.note_cut(columns);
}
