//! From a file's bytes to its text. The index, reviews and history all come through here, so none
//! of them ever holds more of a notebook than the source of its cells.

use std::io;

use rkg_languages::notebook;
use rkg_languages::packages::is_large_lockfile;

/// A larger file is skipped. Source that people write stays far below this.
pub const MAX_FILE_BYTES: u64 = 4 << 20;
/// A notebook's outputs are passed over, so only its cells are held to the usual limit.
const MAX_NOTEBOOK_BYTES: u64 = 128 << 20;
/// For the lockfiles that are read piece by piece.
const MAX_LOCKFILE_BYTES: u64 = 16 << 20;

pub struct Text {
    /// `None` for a notebook that cannot be read.
    pub text: Option<String>,
    /// Why nothing is to be extracted from it.
    pub refusal: Option<String>,
}

impl Text {
    pub fn of(path: &str, bytes: &[u8]) -> Text {
        let read = match notebook::is_notebook(path) {
            true => read_notebook(bytes),
            false => Ok((decode(bytes), None)),
        };
        let (text, refusal) = match read {
            Ok((text, refusal)) => (Some(text), refusal),
            Err(reason) => (None, Some(reason)),
        };
        Text { text, refusal }
    }
}

fn read_notebook(bytes: &[u8]) -> Result<(String, Option<String>), String> {
    let read = notebook::read(&encoding_rs::UTF_8.decode(bytes).0)?;
    check_size(read.text.len() as u64, MAX_FILE_BYTES)
        .map_err(|error| format!("without its outputs, still {error}"))?;
    Ok((read.text, read.refusal))
}

/// Line ends are made the same, so that git's conversion of them is not a change.
pub fn decode(bytes: &[u8]) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The most bytes that are read of the file at `path`.
pub fn size_limit(path: &str) -> u64 {
    match notebook::is_notebook(path) {
        true => MAX_NOTEBOOK_BYTES,
        false if is_large_lockfile(path) => MAX_LOCKFILE_BYTES,
        false => MAX_FILE_BYTES,
    }
}

pub fn check_size(bytes: u64, limit: u64) -> io::Result<()> {
    if bytes <= limit {
        return Ok(());
    }
    let reason = format!("larger than the limit of {} MiB", limit >> 20);
    Err(io::Error::new(io::ErrorKind::FileTooLarge, reason))
}
