//! Chains and dead ends as text.

use rkg_graph::Certainty;

use super::{Chain, Connection, DeadEnd, Spot, Step, keep_ends};
use crate::Page;
use crate::render::Answer;
use crate::render::document::{Block, Document, Line};
use crate::render::wording::{counted, number, remarks};

/// How many hops of each chain a cut answer keeps for each row of its lists.
const HOPS_PER_ROW: usize = 10;

impl Answer for Connection {
    fn write(&self, document: &mut Document) {
        let ends = Line::new().plain(" from ").name(&self.from);
        let ends = ends.plain(" to ").name(&self.to);
        if let Some(trail) = &self.trail {
            return write_dead_end(self, trail, ends, document);
        }
        let count = match self.chains.total {
            usize::MAX => "Countless shortest chains".to_owned(),
            total => counted(total, "shortest chain"),
        };
        document.push(Block::Heading(Line::new().plain(count).then(ends)));
        for chain in &self.chains.items {
            write_chain(chain, "", document);
        }
        document.note_cut(&self.chains);
    }

    fn cut(&mut self, rows: usize) {
        // One chain comes whole before a second comes at all.
        self.chains.items.truncate((rows / HOPS_PER_ROW).max(1));
        let mut chains: Vec<_> = self.chains.items.iter_mut().collect();
        if let Some(trail) = &mut self.trail {
            chains.extend(&mut trail.reverse);
            for list in [
                &mut trail.unknown_calls,
                &mut trail.ends,
                &mut trail.entries,
            ] {
                list.items.truncate(rows);
            }
        }
        for chain in chains {
            keep_ends(&mut chain.hops, rows);
        }
    }
}

fn write_chain(chain: &Chain, opening: &str, document: &mut Document) {
    let caption = Line::new().plain(opening);
    let caption = caption.plain(counted(chain.length, "hop")).plain(", ");
    let caption = match chain.certainty {
        Certainty::Resolved => caption.plain("resolved"),
        weakest => caption.caution(weakest),
    };
    document.push(Block::Caption(caption.plain(":")));
    let row = |step: &Step| {
        let mut row = step_row(step);
        if step.hop.certainty == Certainty::Resolved {
            row[3] = Line::join([Line::new().faint("resolved"), row[3].clone()], " ");
        }
        row.push(Line::new().quote(step.hop.path, step.hop.line, &step.text));
        row
    };
    let rows = chain.hops.iter().map(row).collect();
    write_hops(rows, chain.length, document);
}

/// `charge → Cart.total shop/checkout.py:12`, and how the hop differs from a plain call.
pub(crate) fn step_row(step: &Step) -> Vec<Line> {
    vec![
        Line::new().symbol(step.hop.from),
        Line::new().faint("→ ").symbol(step.hop.to),
        Line::new().place(step.hop.path, step.hop.line),
        remarks(&step.link),
    ]
}

/// The rows of a list of `total` hops that [`keep_ends`] may have shortened.
pub(crate) fn write_hops(mut rows: Vec<Vec<Line>>, total: usize, document: &mut Document) {
    if rows.len() < total {
        let gap = format!("… {} left out", counted(total - rows.len(), "hop"));
        rows.insert(rows.len().div_ceil(2), vec![Line::new().faint(gap)]);
    }
    document.push(Block::List(rows));
}

fn write_dead_end(connection: &Connection, trail: &DeadEnd, ends: Line, document: &mut Document) {
    let verdict = match trail.complete {
        true => "No chain",
        false => "No chain found",
    };
    document.push(Block::Heading(Line::new().plain(verdict).then(ends)));
    let reached = counted(trail.reached, "other symbol");
    let start = Line::new().name(&connection.from);
    document.push(Block::Paragraph(match trail.complete {
        true => start.plain(format_args!(" reaches {reached}, possible calls included.")),
        false => Line::new().caution(format_args!("The search gave up after {reached}.")),
    }));
    if let Some(chain) = &trail.reverse {
        write_chain(chain, "One leads the other way. ", document);
    }

    let unknown = Line::new().plain("The trail ends at calls that cannot be followed");
    write_spots(unknown, &trail.unknown_calls, document);
    let ends = Line::new().plain("The trail ends where nothing more is called");
    write_spots(ends, &trail.ends, document);
    let entries = Line::new().plain("Traced back from ").name(&connection.to);
    let entries = entries.plain(", it ends where no sure caller is known");
    write_spots(entries, &trail.entries, document);
}

fn write_spots(title: Line, spots: &Page<Spot>, document: &mut Document) {
    let count = format_args!(" ({}):", number(spots.total));
    document.section(title.plain(count), spots, |spot| {
        vec![
            Line::new().symbol(spot.id),
            Line::new().place(spot.path, spot.line),
            Line::new().quote(spot.path, spot.line, &spot.text),
        ]
    });
}
