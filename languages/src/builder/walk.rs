//! The ways in which a walker goes into a part of the code, and comes back out.

use rkg_graph::{ScopeId, SymbolIndex};

use super::{Builder, Test};

/// An adapter's walker, which has a [`Builder`] beside the state of its own language.
pub trait Walk: Sized {
    fn builder(&mut self) -> &mut Builder;

    /// Walks code whose variables and local declarations end with it. A language in which other
    /// things end with a block has its own.
    fn in_block<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let (scope, block) = (self.builder().scope, self.builder().open_block());
        let walked = walk(self);
        self.builder().close_block(block);
        self.builder().scope = scope;
        walked
    }

    /// Walks code whose sites and symbols belong to `symbol`.
    fn inside<T>(&mut self, symbol: SymbolIndex, walk: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.builder().symbol, symbol);
        let walked = walk(self);
        self.builder().symbol = outer;
        walked
    }

    /// Walks code whose names are sought and bound in `scope`.
    fn in_scope<T>(&mut self, scope: ScopeId, walk: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.builder().scope, scope);
        let walked = walk(self);
        self.builder().scope = outer;
        walked
    }

    /// Walks the two sides of a condition, each with what `test` shows there, and joins their
    /// paths. `walk` is given the field that grammars have for the side.
    fn both_sides<T>(&mut self, test: Test, mut walk: impl FnMut(&mut Self, &str) -> T) -> Vec<T> {
        let fork = self.builder().fork();
        let (mut walked, mut paths) = (Vec::new(), Vec::new());
        for (field, shown) in [
            ("consequence", test.when_true),
            ("alternative", test.when_false),
        ] {
            self.builder().assume(&shown);
            walked.push(walk(self, field));
            paths.push(self.builder().end_path(fork));
        }
        self.builder().join(fork, paths);
        walked
    }
}
