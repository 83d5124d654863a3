//! How alike some symbols' texts are to one text, by the rare words that they share.
//!
//! Identifiers count by their parts, so `getCookie` has a word in common with `cookie_name`.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

/// The distinct words of a text, hashed and sorted.
pub(super) struct Words(Vec<u64>);

impl Words {
    pub(super) fn of<'a>(lines: impl Iterator<Item = &'a str>) -> Words {
        let words = lines.flat_map(rkg_index::words);
        let mut hashes: Vec<_> = words.map(|word| xxh3_64(word.as_bytes())).collect();
        hashes.sort_unstable();
        hashes.dedup();
        Words(hashes)
    }

    fn shared_with<'a>(&'a self, other: &'a Words) -> impl Iterator<Item = &'a u64> {
        let is_shared = |word: &&u64| other.0.binary_search(word).is_ok();
        self.0.iter().filter(is_shared)
    }
}

/// For each of `others`, from 0 to 1: the cosine of the two texts, where a word weighs more the
/// fewer of these texts have it.
pub(super) fn likeness(subject: &Words, others: &[Words]) -> Vec<f64> {
    let mut holders: FxHashMap<u64, f64> = FxHashMap::default();
    for &word in others.iter().chain([subject]).flat_map(|words| &words.0) {
        *holders.entry(word).or_default() += 1.0;
    }
    let texts = (others.len() + 1) as f64;
    let weight = |word: &u64| (texts / holders[word]).ln().powi(2);
    let length = |words: &Words| words.0.iter().map(weight).sum::<f64>().sqrt().max(1.0);
    let own_length = length(subject);
    let cosine = |words: &Words| {
        let shared: f64 = words.shared_with(subject).map(weight).sum();
        shared / own_length / length(words)
    };
    others.iter().map(cosine).collect()
}
