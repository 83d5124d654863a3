//! The parts of a path as the index has it: relative to the root, with `/` on every system.

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// Without its final `/`. The root is empty.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The file's name without any of its extensions.
pub(crate) fn stem(path: &str) -> &str {
    file_name(path).split('.').next().unwrap_or_default()
}

/// How many parts two paths start with alike: how near they are.
pub(crate) fn shared_parts(one: &str, other: &str) -> usize {
    let pairs = one.split('/').zip(other.split('/'));
    pairs.take_while(|(one, other)| one == other).count()
}
