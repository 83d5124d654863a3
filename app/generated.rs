//! The parts of the docs that are written from definitions, and must not drift from them.

use std::path::Path;
use std::{env, fs};

const START: &str = "<!-- Generated: `RKG_TEST_UPDATE=1 cargo test --bin rkg` rewrites it. -->\n\n";
const END: &str = "\n<!-- End of what is generated. -->";

/// Checks that `text` is what the page has between its two marks.
#[track_caller]
pub fn assert_current(page: &str, text: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(page);
    let written = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (before, rest) = written.split_once(START).unwrap();
    let (generated, after) = rest.split_once(END).unwrap();
    if env::var_os("RKG_TEST_UPDATE").is_some() {
        return fs::write(path, [before, START, text, END, after].concat()).unwrap();
    }
    assert_eq!(generated, text, "{page} is out of date: see its mark");
}
