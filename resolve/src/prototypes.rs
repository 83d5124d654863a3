//! Symbols that are declared in one file and defined in another. An edge leads to the main place.

use rkg_graph::{Edge, EdgeKind, SymbolId};

use crate::evaluate::Evaluator;

impl Evaluator<'_> {
    pub fn main_place(&mut self, symbol: SymbolId) -> SymbolId {
        if !self.semantics().prototypes {
            return symbol;
        }
        if let Some(known) = self.main_places.get(&symbol) {
            return *known;
        }
        let rules = self.rules(self.file.language);
        let main = rules.main_place(&mut self.reader, symbol).unwrap_or(symbol);
        self.main_places.insert(symbol, main);
        main
    }

    pub fn lead_to_main_places(&mut self, edges: &mut Vec<Edge>) {
        for edge in edges.iter_mut() {
            edge.target = edge.target.map(|target| self.main_place(target));
        }
        let is_own = |edge: &Edge| edge.target == Some(self.file.symbol_id(edge.from));
        edges.retain(|edge| edge.kind != EdgeKind::PartOf || !is_own(edge));
    }
}
