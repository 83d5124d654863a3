//! What the NAME of a listing narrows it to, where that is a symbol, a file or a folder.

use anyhow::Result;

use super::Asked;
use crate::View;
use crate::listing::is_under;
use crate::symbol::Declared;
use crate::view::is_within;

pub(super) struct Extent<'v> {
    pub symbols: Vec<&'v Declared>,
    folder: Option<String>,
}

impl Extent<'_> {
    pub fn holds(&self, symbol: &Declared) -> bool {
        let is_in = |folder: &String| is_under(&symbol.id.path, folder);
        self.folder.as_ref().is_some_and(is_in)
            || self.symbols.iter().any(|it| is_within(symbol.id, it.id))
    }
}

impl View {
    /// Fails where NAME is no symbol, file or folder.
    pub(super) fn extent(&self, asked: &Asked<'_>) -> Result<Extent<'_>> {
        let Some(subject) = asked.subject else {
            return Ok(Extent {
                symbols: Vec::new(),
                folder: Some(String::new()),
            });
        };
        let (symbols, folder) = (self.try_named(subject)?, self.place(subject).ok());
        if symbols.is_empty() && folder.is_none() {
            return Err(self.no_symbol(subject)?.into());
        }
        Ok(Extent { symbols, folder })
    }
}
