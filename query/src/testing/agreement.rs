//! Agreement of words between a test and a symbol.
//!
//! Many tests reach a symbol by the same way, and only some of them take its branches. Those tend
//! to be named after it or its file, or to mention it. A word that few of them use says the most.

use std::collections::BTreeMap;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::search::Way;
use super::steps::Cost;
use crate::View;
use crate::paths::stem;
use crate::symbol::Declared;

/// How much of a test's body is read.
const MAX_LINES: usize = 120;

/// What a word counts for, by where the symbol has it.
const IN_OWN_NAME: f64 = 1.0;
/// What the owner's name does not share with the file's tells it from its neighbours.
const IN_OWNER: f64 = 1.0;
const IN_FILE: f64 = 0.4;
const ON_THE_WAY: f64 = 0.25;
/// What it counts for in a test's body, where its name counts for 1.
const IN_BODY: f64 = 0.6;
/// How strongly agreement divides a way's cost.
const STRENGTH: f64 = 0.3;

/// The hash of a word. Words are only ever compared.
type Word = u64;

struct TestWords {
    /// With its suites and its file.
    name: FxHashSet<Word>,
    body: FxHashSet<Word>,
}

impl TestWords {
    fn weight_of(&self, word: Word) -> f64 {
        let weight =
            |words: &FxHashSet<Word>, weight| if words.contains(&word) { weight } else { 0.0 };
        weight(&self.name, 1.0) + weight(&self.body, IN_BODY)
    }
}

impl View {
    /// Lowers the score of each way whose test shares words with `subject`.
    pub(super) fn credit_agreement(&self, subject: &Declared, ways: &mut [Way<'_>]) -> Result<()> {
        let tests = ways.iter().map(|way| self.words_of(way.test));
        let tests = tests.collect::<Result<Vec<_>>>()?;

        let mut own = BTreeMap::new();
        own.extend(words(&subject.id.qualified).map(|word| (word, IN_OWNER)));
        own.extend(words(stem(&subject.id.path)).map(|word| (word, IN_FILE)));
        own.extend(words(&subject.name).map(|word| (word, IN_OWN_NAME)));
        let mut rarities = FxHashMap::default();
        for (way, test) in ways.iter_mut().zip(&tests) {
            let mut wanted = own.clone();
            for step in way.steps().iter().skip(1) {
                for word in words(&step.from.name) {
                    wanted.entry(word).or_insert(ON_THE_WAY);
                }
            }
            let mut agreement = 0.0;
            for (word, weight) in wanted {
                let found = weight * test.weight_of(word);
                if found > 0.0 {
                    let rarity = rarities.entry(word).or_insert_with(|| rarity(word, &tests));
                    agreement += found * *rarity;
                }
            }
            way.score = (f64::from(way.cost * 100) / (1.0 + STRENGTH * agreement)) as Cost;
        }
        Ok(())
    }

    fn words_of(&self, test: &Declared) -> Result<TestWords> {
        let source = self.lines_of(test.id.path)?;
        let span = test.location().span;
        let lines = (span.start_line..=span.end_line).take(MAX_LINES);
        Ok(TestWords {
            name: words(stem(&test.id.path))
                .chain(words(&test.id.qualified))
                .collect(),
            body: lines.flat_map(|line| words(source.line(line))).collect(),
        })
    }
}

fn rarity(word: Word, tests: &[TestWords]) -> f64 {
    let users = tests.iter().filter(|test| test.weight_of(word) > 0.0);
    (1.0 + tests.len() as f64 / users.count() as f64).ln()
}

/// The words in `snake_case` and `camelCase` text, in lower case and without a plural's ending.
fn words(text: &str) -> impl Iterator<Item = Word> {
    let runs = text.split(|character: char| !character.is_alphabetic());
    let humps = runs.flat_map(|run| {
        run.as_bytes()
            .chunk_by(|one, next| !(one.is_ascii_lowercase() && next.is_ascii_uppercase()))
    });
    humps.filter_map(|hump| {
        let mut word = String::from_utf8_lossy(hump);
        if word.contains(char::is_uppercase) {
            word = word.to_lowercase().into();
        }
        let word = word.trim_end_matches('s');
        (word.len() > 1 && word != "test").then(|| xxh3_64(word.as_bytes()))
    })
}
