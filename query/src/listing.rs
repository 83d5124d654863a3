//! Filters and pages: which part of a list an answer holds.

use anyhow::Result;
use rkg_graph::{FileRole, Name};
use serde::Serialize;

use crate::View;

/// Which part of a list to give. The default is all of it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Listing {
    pub limit: Option<usize>,
    pub offset: usize,
    /// Only what is in this file or folder.
    pub path: Option<String>,
    pub no_tests: bool,
}

impl Listing {
    pub(crate) fn page<T>(&self, all: Vec<T>) -> Page<T> {
        let total = all.len();
        let rest = all.into_iter().skip(self.offset);
        Page {
            total,
            offset: self.offset,
            items: rest.take(self.limit.unwrap_or(total)).collect(),
        }
    }
}

/// A part of a list.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Page<T> {
    /// The length of the whole list, after the filters.
    pub total: usize,
    pub offset: usize,
    pub items: Vec<T>,
}

impl<T> Page<T> {
    /// Fills in a page once it is cut, so that the cost follows the page and not the list.
    pub(crate) fn try_map<U>(self, convert: impl FnMut(T) -> Result<U>) -> Result<Page<U>> {
        Ok(Page {
            total: self.total,
            offset: self.offset,
            items: self.items.into_iter().map(convert).collect::<Result<_>>()?,
        })
    }
}

/// The filters of a [`Listing`], with its path made relative to the root.
pub(crate) struct Filter {
    pub under: String,
    pub no_tests: bool,
}

impl Filter {
    pub(crate) fn keeps(&self, path: &str, role: FileRole) -> bool {
        is_under(path, &self.under) && !(self.no_tests && role == FileRole::Test)
    }

    /// Keeps the items that it does, and counts those that it hides only for being in tests.
    pub(crate) fn retain<T>(
        &self,
        items: &mut Vec<T>,
        at: impl Fn(&T) -> (Name, FileRole),
    ) -> usize {
        items.retain(|item| is_under(&at(item).0, &self.under));
        let with_tests = items.len();
        items.retain(|item| !(self.no_tests && at(item).1 == FileRole::Test));
        with_tests - items.len()
    }
}

impl View {
    pub(crate) fn filter(&self, listing: &Listing) -> Result<Filter> {
        let under = listing.path.as_deref().map(|typed| self.place(typed));
        Ok(Filter {
            under: under.transpose()?.unwrap_or_default(),
            no_tests: listing.no_tests,
        })
    }
}

/// Whether `path` is `place` or lies below it. The empty place is the root.
pub(crate) fn is_under(path: &str, place: &str) -> bool {
    let rest = path.strip_prefix(place);
    place.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
