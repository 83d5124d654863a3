//! The qualified names that make up symbols' ids, each unique in its file.

use rkg_graph::{Name, Problem, SymbolFacts, SymbolIndex, SymbolKind, title_in_id};
use rustc_hash::FxHashMap;

use super::Builder;
use super::signatures::one_line;

/// An id spells out every name around it, so a small file can have gigabytes of them.
const MAX_IDS_MIB: usize = 32;

#[derive(Default)]
pub(super) struct Naming {
    /// What comes between the parent's name and its own, for a member written outside its type.
    qualifier: Option<Name>,
    /// What tells it from others of its name.
    distinction: Option<String>,
}

impl Builder {
    /// Names a symbol `Parent.qualifier.name`: a member whose type is declared elsewhere.
    pub fn qualify(&mut self, index: SymbolIndex, qualifier: Name) {
        self.naming[index.0 as usize].qualifier = Some(qualifier);
    }

    /// Gives what to add in brackets to a symbol's id if another has the same name: its trait,
    /// its role as an accessor, or its parameter types.
    pub fn distinguish(&mut self, index: SymbolIndex, distinction: &str) {
        let mut line = one_line(distinction.split_whitespace());
        // A label keeps its colon.
        line.extend(distinction.ends_with(':').then_some(':'));
        self.naming[index.0 as usize].distinction = Some(line);
    }

    pub(super) fn check_length_of_ids(&self) -> Result<(), Problem> {
        let mut lengths: Vec<usize> = Vec::with_capacity(self.naming.len());
        for (symbol, naming) in self.facts.symbols.iter().zip(&self.naming) {
            let outer = symbol.parent.map_or(0, |index| lengths[index.0 as usize]);
            let qualifier = naming.qualifier.map_or(0, |name| name.len());
            let distinction = naming.distinction.as_ref().map_or(0, String::len);
            lengths.push(outer + qualifier + distinction + symbol.name.len() + 1);
        }
        if lengths.iter().sum::<usize>() > MAX_IDS_MIB << 20 {
            let reason = format!("the ids of its symbols take more than {MAX_IDS_MIB} MiB");
            return Err(Problem::Skipped { reason });
        }
        Ok(())
    }

    pub(super) fn qualify_symbols(&mut self) {
        let symbols = &mut self.facts.symbols;
        let path_in = |parent: &str, naming: &Naming, name: Name| {
            let parts = [parent, naming.qualifier.unwrap_or_default().as_str(), &name];
            let parts: Vec<&str> = parts.into_iter().filter(|part| !part.is_empty()).collect();
            parts.join(".")
        };
        let parent_of = |symbol: &SymbolFacts| symbol.parent.map_or(0, |index| index.0 as usize);

        let mut plain = vec![String::new()];
        for (symbol, naming) in symbols.iter().zip(&self.naming).skip(1) {
            plain.push(path_in(&plain[parent_of(symbol)], naming, symbol.name));
        }
        let mut namesakes: FxHashMap<&str, u32> = FxHashMap::default();
        for name in &plain {
            *namesakes.entry(name).or_default() += 1;
        }

        let mut taken: FxHashMap<String, u32> = FxHashMap::default();
        taken.insert(String::new(), 1);
        for (index, naming) in self.naming.iter().enumerate().skip(1) {
            let parent = symbols[parent_of(&symbols[index])].qualified;
            let mut name = path_in(&parent, naming, spelt_in_id(&symbols[index]));
            if let Some(distinction) = &naming.distinction
                && namesakes[plain[index].as_str()] > 1
            {
                name = format!("{name}({distinction})");
            }
            // A name may itself end as an ordinal does, so the result is checked again.
            while let Some(count) = taken.get_mut(&name) {
                *count += 1;
                name = format!("{name}#{count}");
            }
            symbols[index].qualified = Name::from(&name);
            taken.insert(name, 1);
        }
    }
}

fn spelt_in_id(symbol: &SymbolFacts) -> Name {
    match symbol.kind {
        SymbolKind::Test | SymbolKind::Suite => title_in_id(symbol.name),
        _ => symbol.name,
    }
}
