//! Paths inside a repository: relative to its root, which is `""`, with `/` between their parts.

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// A file's name without its last extension.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Whether a file's stem is some other text and then one of `endings`.
pub fn stem_ends_with(path: &str, endings: &[&str]) -> bool {
    let stem = stem(path);
    let is_end = |ending: &&str| stem.ends_with(ending) && stem != *ending;
    endings.iter().any(is_end)
}

/// The folders that hold `path`, from its own up to the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder(path)), |inner| {
        (!inner.is_empty()).then(|| folder(inner))
    })
}

/// How many parts two paths start with alike: how near they are.
pub fn shared_parts(one: &str, other: &str) -> usize {
    let pairs = one.split_terminator('/').zip(other.split_terminator('/'));
    pairs.take_while(|(one, other)| one == other).count()
}

/// How many folders, from the root down, two files have in common.
pub fn shared_folders(one: &str, other: &str) -> usize {
    shared_parts(folder(one), folder(other))
}

/// How many bytes two paths start with alike, by which `shop-tests` is near to `shop`.
pub fn shared_start(one: &str, other: &str) -> usize {
    let pairs = one.bytes().zip(other.bytes());
    pairs.take_while(|(one, other)| one == other).count()
}

/// `relative` as seen from `base`, without `.` or `..`. One that climbs out of the root keeps its
/// leading `..`, and so names no file.
pub fn join(base: &str, relative: &str) -> String {
    let mut parts = Vec::new();
    for part in base.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn join_folds_dots_and_never_reenters_the_root_from_above() {
        assert_eq!(join("src/net", "../util/./io.rs"), "src/util/io.rs");
        assert_eq!(join("", "a"), "a");
        assert_eq!(join("src", "../../src/a"), "../src/a");
    }

    #[test]
    fn ancestors_end_at_the_root() {
        assert_eq!(ancestors("a/b/c.py").collect::<Vec<_>>(), ["a/b", "a", ""]);
        assert_eq!(ancestors("c.py").collect::<Vec<_>>(), [""]);
    }
}
