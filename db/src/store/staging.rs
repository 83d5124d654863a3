//! Changing a store. A file's content is staged first, and then its edges. Both may be staged again.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;
use rkg_graph::Problem;

use super::Store;
use crate::pack::Section;
use crate::postings::{Change, Held, Holders};
use crate::{FileId, PackedContent, PackedEdges, Stamp, StoredFile, Term, blob, disk, schema};

/// SQLite reuses its log only at a moment without readers, which busy processes never leave. So a
/// write that takes the log past a multiple of this size waits for them, while its caller's lock
/// keeps new ones out. A reader that lingers thus delays few writes.
const LOG_STEP: u64 = 8 << 20;
const WAIT_FOR_READERS: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Staged {
    /// The files whose rows have changed or gone.
    rows: BTreeSet<FileId>,
    pub sections: BTreeMap<(FileId, Section), Vec<u8>>,
    /// Sorted, and at most one for a term and a file.
    pub postings: Vec<Change>,
}

impl Store {
    /// Adds, replaces and removes files. The new ones need their edges staged next.
    ///
    /// Returns the terms of the files that read a key whose providers this changes.
    pub fn stage_files(
        &mut self,
        contents: Vec<(StoredFile, PackedContent)>,
        removed: &[FileId],
    ) -> Result<Vec<Term>> {
        let nothing = Held::default();
        let new = contents
            .iter()
            .map(|(stored, content)| (stored.id, Section::ContentTerms, &content.terms));
        let gone = removed.iter().flat_map(|&file| {
            [Section::ContentTerms, Section::EdgeTerms].map(|section| (file, section, &nothing))
        });
        let changes = self.posting_changes(new.chain(gone).collect())?;
        let readers = changes.iter().filter_map(|change| change.term.readers());
        let readers = readers.collect();
        self.staged.add_postings(changes);

        let mut outdated: BTreeSet<FileId> = removed.iter().copied().collect();
        outdated.extend(contents.iter().map(|(stored, _)| stored.id));
        self.files.retain(|stored| !outdated.contains(&stored.id));
        self.staged.rows.append(&mut outdated);
        for (stored, content) in contents {
            let id = stored.id;
            if !self.positions.contains_key(&id) {
                // A new file has had no edges, whatever the last holder of its id had.
                let terms = blob::encode(&nothing)?;
                self.staged.add_sections(id, [(Section::EdgeTerms, terms)]);
            }
            self.staged.add_sections(id, content.sections);
            self.files.push(stored);
        }
        self.arrange_files();
        Ok(readers)
    }

    pub fn stage_edges(&mut self, resolved: Vec<(FileId, PackedEdges)>) -> Result<()> {
        let terms = resolved
            .iter()
            .map(|(file, edges)| (*file, Section::EdgeTerms, &edges.terms));
        let changes = self.posting_changes(terms.collect())?;
        self.staged.add_postings(changes);

        for (file, edges) in resolved {
            let row = self.row_to_change(file);
            (row.edges, row.has_derived) = (edges.count, edges.has_derived);
            self.staged.add_sections(file, edges.sections);
        }
        Ok(())
    }

    /// For a file whose text is as it was.
    pub fn stage_stamp(&mut self, file: FileId, stamp: Stamp) {
        self.row_to_change(file).stamp = Some(stamp);
    }

    pub fn stage_problem(&mut self, file: FileId, problem: Option<Problem>) {
        self.row_to_change(file).file.problem = problem;
    }

    fn row_to_change(&mut self, file: FileId) -> &mut StoredFile {
        self.staged.rows.insert(file);
        &mut self.files[self.positions[&file]]
    }

    fn posting_changes(&self, terms: Vec<(FileId, Section, &Held)>) -> Result<Vec<Change>> {
        let changes = terms.into_par_iter().map(|(file, section, new)| {
            let old = match self.positions.contains_key(&file) {
                true => self.section(file, section)?,
                false => Held::default(),
            };
            Ok(new.changes_from(&old, file))
        });
        Ok(changes.collect::<Result<Vec<_>>>()?.concat())
    }

    /// Writes all that is staged, or none of it. The store then reads the state that it wrote.
    pub fn commit(&mut self) -> Result<()> {
        let staged = mem::take(&mut self.staged);
        let unsealed = self.unsealed.take();
        let log_steps = || disk::log_bytes(&self.path) / LOG_STEP;
        let steps_before = log_steps();
        self.read(|connection| {
            for &file in &staged.rows {
                match self.positions.get(&file) {
                    Some(&position) => schema::put_file(connection, &self.files[position])?,
                    None => schema::delete_file(connection, file)?,
                }
            }
            for ((file, section), data) in staged.sections {
                schema::put_section(connection, file, section, &data)?;
            }

            let by_term = staged.postings.chunk_by(|one, next| one.term == next.term);
            let postings = by_term.map(|changes| {
                let term = changes[0].term;
                let mut holders = match unsealed {
                    Some(_) => Holders::default(),
                    None => schema::holders(connection, term)?,
                };
                holders.apply(changes);
                Ok((term, holders))
            });
            schema::put_holders(connection, postings)?;
            schema::end(connection)?;
            if log_steps() > steps_before {
                schema::empty_log(connection, WAIT_FOR_READERS)?;
            }

            if let Some(extractor) = &unsealed {
                schema::seal(connection, extractor)?;
            }
            // A transaction takes its state at its first read, which must not wait for later.
            schema::begin(connection)?;
            schema::holders(connection, Term(0)).map(drop)
        })
    }
}

impl Staged {
    pub fn changes(&self, term: Term) -> &[Change] {
        let start = self.postings.partition_point(|change| change.term < term);
        let end = self.postings.partition_point(|change| change.term <= term);
        &self.postings[start..end]
    }

    /// A later change of a posting replaces an earlier one.
    fn add_postings(&mut self, mut changes: Vec<Change>) {
        let key = |change: &Change| (change.term, change.file);
        changes.par_sort_unstable();
        if !self.postings.is_empty() {
            changes.append(&mut self.postings);
            // A stable sort merges the two sorted runs, and keeps the later changes in front.
            changes.sort_by_key(key);
            changes.dedup_by_key(|change| key(change));
        }
        self.postings = changes;
    }

    fn add_sections(
        &mut self,
        file: FileId,
        sections: impl IntoIterator<Item = (Section, Vec<u8>)>,
    ) {
        for (section, data) in sections {
            self.sections.insert((file, section), data);
        }
    }
}
