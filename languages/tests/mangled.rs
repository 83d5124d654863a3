//! Truncated and shuffled source makes no adapter panic or hang, nor the resolver behind it.
//!
//! The sources are the resolver cases and the preludes, so a new language needs no code here.
//! `RKG_TEST_SEEDS=200` mangles each that many times, and `RKG_TEST_SOURCES=FOLDER` takes the files
//! in a folder instead.

mod support;

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, fs, thread};

use fastrand::Rng;
use rkg_resolve::resolve;
use support::{Repository, files_of, listing};

const USUAL_SEEDS: u64 = 4;
/// How many neighbouring files of a folder are resolved together.
const NEIGHBOURS: usize = 6;
/// A sample takes milliseconds. This is only there to say which one never ended.
const HUNG: Duration = Duration::from_secs(300);

/// Files that are resolved together, each as its path and its text.
struct Sample {
    origin: PathBuf,
    files: Vec<(String, String)>,
}

#[test]
fn mangled_source_breaks_nothing() {
    let seeds = env::var("RKG_TEST_SEEDS").map_or(USUAL_SEEDS, |count| count.parse().unwrap());
    let samples = match env::var_os("RKG_TEST_SOURCES") {
        Some(folder) => samples_in(Path::new(&folder)),
        None => cases_and_preludes(),
    };
    assert!(!samples.is_empty());

    let (starting, started) = mpsc::channel();
    let worker = thread::spawn(move || {
        for seed in 0..seeds {
            for (number, sample) in (0..).zip(&samples) {
                let label = format!("{} with seed {seed}", sample.origin.display());
                starting.send(label).unwrap();
                index_mangled(sample, &mut Rng::with_seed(seed << 32 | number));
            }
        }
    });
    let mut current = String::new();
    loop {
        match started.recv_timeout(HUNG) {
            Ok(next) => current = next,
            Err(RecvTimeoutError::Timeout) => panic!("{current} hangs"),
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    assert!(worker.join().is_ok(), "{current} panics");
}

fn index_mangled(sample: &Sample, rng: &mut Rng) {
    let mut repository = Repository::default();
    let mut texts = std::collections::HashMap::new();
    for (path, text) in &sample.files {
        let mut text = text.clone();
        // Some files stay whole, so that the broken ones have something to resolve to.
        for _ in 0..rng.usize(usize::from(sample.files.len() == 1)..4) {
            text = mangle(&text, rng);
        }
        repository.add(path, &text);
        texts.insert(path.to_string(), text);
    }
    for (path, file) in &repository.files {
        let problem = file.facts.problem.as_ref().map(ToString::to_string);
        assert_ne!(
            problem.as_deref(),
            Some(rkg_languages::ADAPTER_PANICKED),
            "{path}"
        );
        rkg_resolve::interface_hash(&file.facts);
        // The index looks each of these up without a check.
        let text = || texts[path].clone();
        let resolution = resolve(&repository, file, |it| rkg_languages::derive(it, &text));
        let symbols = file.facts.symbols.len() + resolution.derived.symbols.len();
        let labelled = resolution.derived.labels.iter().map(|(symbol, _)| *symbol);
        for symbol in resolution.edges.iter().map(|it| it.from).chain(labelled) {
            assert!((symbol.0 as usize) < symbols, "{path}");
        }
    }
}

fn mangle(text: &str, rng: &mut Rng) -> String {
    let mut pieces: Vec<&str> = match rng.u8(..3) {
        0 => text.split_inclusive('\n').collect(),
        1 => words(text),
        _ => text.split_inclusive(|_| true).collect(),
    };
    if pieces.is_empty() {
        return String::new();
    }
    let count = pieces.len();
    let start = rng.usize(..count);
    match rng.u8(..8) {
        0 => pieces.truncate(start),
        1 => drop(pieces.drain(..start)),
        2 => rng.shuffle(&mut pieces),
        3 => rng.shuffle(&mut pieces[start..count.min(start + 20)]),
        4 => pieces.retain(|_| rng.u8(..30) > 0),
        // Characters of several bytes find the offsets that were counted wrongly.
        5 => replace_some(&mut pieces, &["é", "名", "\u{a0}", "🦀", "\0"], rng),
        6 => {
            let others = pieces.clone();
            replace_some(&mut pieces, &others, rng);
        }
        _ => return swap_names(text, rng),
    }
    pieces.concat()
}

fn replace_some<'t>(pieces: &mut [&'t str], with: &[&'t str], rng: &mut Rng) {
    for _ in 0..=pieces.len() / 30 {
        pieces[rng.usize(..pieces.len())] = with[rng.usize(..with.len())];
    }
}

/// Types that stand for each other mostly still parse, and make cycles and mismatches.
fn swap_names(text: &str, rng: &mut Rng) -> String {
    let is_name = |word: &&str| word.starts_with(char::is_uppercase);
    let mut words = words(text);
    let names: Vec<&str> = words.iter().copied().filter(is_name).collect();
    for word in &mut words {
        if is_name(word) && rng.u8(..4) == 0 {
            *word = names[rng.usize(..names.len())];
        }
    }
    words.concat()
}

/// Each word, and each character between two words.
fn words(text: &str) -> Vec<&str> {
    let is_word = |one: char| one.is_alphanumeric() || one == '_';
    let runs = text.split_inclusive(|one| !is_word(one));
    let parts = runs.flat_map(|run| {
        let word = run.trim_end_matches(|one| !is_word(one));
        [word, &run[word.len()..]]
    });
    parts.filter(|part| !part.is_empty()).collect()
}

fn cases_and_preludes() -> Vec<Sample> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut samples = Vec::new();
    for language in listing(&root.join("tests/cases")) {
        let cases: Vec<Sample> = listing(&language).into_iter().map(case).collect();
        // A prelude is read under the name of the longest file, which is surely code.
        let files = cases.iter().flat_map(|case| &case.files);
        let (name, _) = files.max_by_key(|(_, text)| text.len()).unwrap();
        let adapter = root.join("src").join(language.file_name().unwrap());
        for origin in files_under(&adapter) {
            let inner = origin.strip_prefix(&adapter).unwrap();
            if inner.to_string_lossy().starts_with("prelude") {
                let files = vec![(name.clone(), fs::read_to_string(&origin).unwrap())];
                samples.push(Sample { origin, files });
            }
        }
        samples.extend(cases);
    }
    samples
}

fn case(origin: PathBuf) -> Sample {
    let text = fs::read_to_string(&origin).unwrap();
    let files = files_of(&text).into_iter();
    let files = files.map(|(path, _, lines)| (path.to_owned(), lines.join("\n")));
    Sample {
        files: files.collect(),
        origin,
    }
}

fn samples_in(folder: &Path) -> Vec<Sample> {
    let read = |file: &PathBuf| {
        let path = file.strip_prefix(folder).ok()?.to_str()?;
        rkg_languages::file_type(path)?;
        Some((path.to_owned(), fs::read_to_string(file).ok()?))
    };
    let files: Vec<_> = files_under(folder).iter().filter_map(read).collect();
    let sample = |files: &[(String, String)]| Sample {
        origin: folder.join(&files[0].0),
        files: files.to_vec(),
    };
    files.chunks(NEIGHBOURS).map(sample).collect()
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    if !path.symlink_metadata().unwrap().is_dir() {
        return vec![path.to_owned()];
    }
    let entries = listing(path);
    entries.iter().flat_map(|one| files_under(one)).collect()
}
