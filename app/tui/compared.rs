//! A review as the panes keep it, and the views that questions are answered from.
//!
//! Views hold read transactions and are let go after a pause. [`Compared`] is plain data, so the
//! list of changes and their diffs never wait for one.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Result, bail};
use rkg_query::{
    Affected, CellKind, Change, ChangeKind, Name, Notebooks, Review, Reviewed, SymbolId, View,
};
use rkg_themes::Syntax;
use rkg_widgets::Document;

use super::bulky::Bulky;

/// Which of a review's two states something belongs to. Outside a review, all is new.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Era {
    New,
    Base,
}

impl Era {
    pub fn of(change: &Change) -> Era {
        match change.is_gone() {
            true => Era::Base,
            false => Era::New,
        }
    }
}

#[derive(Clone)]
pub enum Views {
    /// Until the review is made, or where there can be none.
    Alone(Arc<Bulky<View>>),
    Reviewed(Arc<Bulky<Reviewed>>),
}

impl Views {
    pub fn current(&self) -> &View {
        match self {
            Views::Alone(view) => view,
            Views::Reviewed(reviewed) => &reviewed.new,
        }
    }

    pub fn notebooks(&self) -> Notebooks {
        match self {
            Views::Alone(view) => view.notebooks().clone(),
            Views::Reviewed(reviewed) => reviewed.notebooks(),
        }
    }

    pub fn reviewed(&self) -> Result<&Reviewed> {
        match self {
            Views::Alone(_) => bail!("there is no review; the Changes tab says why"),
            Views::Reviewed(reviewed) => Ok(reviewed),
        }
    }

    pub fn of(&self, era: Era) -> Result<&View> {
        match era {
            Era::New => Ok(self.current()),
            Era::Base => Ok(&self.reviewed()?.base),
        }
    }
}

pub struct Compared {
    pub review: Review,
    pub affected: Affected,
    positions: HashMap<SymbolId, usize>,
    /// Both versions of each changed file that is indexed.
    texts: HashMap<(Era, Name), Arc<Document>>,
    /// The added lines of each file, in order, from 0.
    added: HashMap<Name, Vec<usize>>,
}

impl Compared {
    pub fn new(reviewed: &Reviewed) -> Result<Compared> {
        let review = reviewed.review.clone();
        let mut texts = HashMap::new();
        let mut added: HashMap<_, Vec<_>> = HashMap::new();
        for change in review.changes.iter().filter(|it| !it.diff.is_empty()) {
            for (era, view) in [(Era::New, &reviewed.new), (Era::Base, &reviewed.base)] {
                let path = path_in(change, era);
                if !texts.contains_key(&(era, path))
                    && let Ok(document) = document(view, path)
                {
                    texts.insert((era, path), Arc::new(document));
                }
            }
            let lines = change.diff.iter().filter(|line| line.old.is_none());
            let lines = lines.filter_map(|line| line.new.map(from_zero));
            added.entry(change.path).or_default().extend(lines);
        }
        added.values_mut().for_each(|lines| lines.sort_unstable());
        Ok(Compared {
            affected: reviewed.affected()?,
            positions: review.changes.iter().map(|it| it.id).zip(0..).collect(),
            review,
            texts,
            added,
        })
    }

    pub fn change(&self, id: SymbolId) -> Option<&Change> {
        self.review.changes.get(*self.positions.get(&id)?)
    }

    /// The change to a symbol of this era: a removal for the base, and any other for the new state.
    pub fn change_to(&self, id: SymbolId, era: Era) -> Option<&Change> {
        let change = self.change(id)?;
        (Era::of(change) == era && change.subject().is_some()).then_some(change)
    }

    pub fn edits(&self, id: SymbolId) -> bool {
        let change = self.change_to(id, Era::New);
        change.is_some_and(|change| change.change != ChangeKind::Cosmetic)
    }

    pub fn text(&self, change: &Change, era: Era) -> Option<&Arc<Document>> {
        self.texts.get(&(era, path_in(change, era)))
    }

    pub fn added_lines(&self, path: Name) -> &[usize] {
        self.added.get(&path).map_or(&[], Vec::as_slice)
    }
}

/// A file as the Code pane shows it.
pub fn document(view: &View, path: Name) -> Result<Document> {
    let text = view.source(&path)?;
    let document = Document::new(text, Syntax::of_path(&path));
    Ok(match view.notebooks().cells(path) {
        Some(cells) => {
            let python = Syntax::of_path("cell.py");
            let numbered = document.with_margins(|index| cells.margin(index as u32 + 1));
            numbered.with_parts(cells.all().iter().flat_map(|cell| {
                let syntax = match cell.kind {
                    CellKind::Code => python,
                    CellKind::Markdown => Syntax::MARKDOWN,
                    CellKind::Raw => Syntax::PLAIN,
                };
                // A marker is a comment of Python's, whatever its cell holds.
                let first = from_zero(cell.lines.start);
                [(first - 1, python), (first, syntax)]
            }))
        }
        None => document,
    })
}

fn path_in(change: &Change, era: Era) -> Name {
    match (era, &change.was) {
        (Era::Base, Some(was)) => was.path,
        _ => change.path,
    }
}

/// Answers count lines from 1, and widgets from 0.
pub fn from_zero(line: u32) -> usize {
    (line as usize).saturating_sub(1)
}
