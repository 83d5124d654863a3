//! What a word is, as far as its spelling tells.

/// Whether a word is spelt as macros are: in capitals, or as a name that compilers reserve.
pub(in crate::cpp) fn is_macro(word: &str) -> bool {
    let is_reserved = word.starts_with("__")
        || (word.strip_prefix('_')).is_some_and(|rest| rest.starts_with(char::is_uppercase));
    // A prefix may keep its case, as in `Py_BEGIN_ALLOW_THREADS`.
    let tail = word.split_once('_').map_or(word, |(_, tail)| tail);
    let is_loud = |part: &str| {
        part.len() > 1 && part.contains(char::is_uppercase) && !part.contains(char::is_lowercase)
    };
    let is_prefixed = word.starts_with(char::is_uppercase) && tail.len() > 5 && is_loud(tail);
    (is_reserved || is_loud(word) || is_prefixed) && !is_type_keyword(word)
}

pub(in crate::cpp) fn is_type_keyword(word: &str) -> bool {
    matches!(
        word,
        "void"
            | "char"
            | "short"
            | "int"
            | "long"
            | "float"
            | "double"
            | "signed"
            | "unsigned"
            | "bool"
            | "auto"
            | "_Bool"
            | "__int64"
            | "__int128"
    )
}

/// The words that make a type of what is in the brackets after them.
pub(super) fn is_type_operator(word: &str) -> bool {
    ["decltype", "typeof", "__typeof__", "__typeof"].contains(&word)
}

pub(super) fn is_class_key(word: &str) -> bool {
    ["class", "struct", "union", "enum"].contains(&word)
}

/// The words that stand beside a declaration's type.
pub(super) fn is_specifier(word: &str) -> bool {
    const SPECIFIERS: &[&str] = &[
        "const",
        "volatile",
        "static",
        "extern",
        "inline",
        "register",
        "typedef",
        "typename",
        "virtual",
        "explicit",
        "friend",
        "mutable",
        "constexpr",
        "consteval",
        "constinit",
        "thread_local",
        "restrict",
    ];
    SPECIFIERS.contains(&word)
}

/// The words that may follow a function's parameters.
pub(super) fn is_suffix(word: &str) -> bool {
    [
        "const", "volatile", "noexcept", "throw", "override", "final",
    ]
    .contains(&word)
}

/// The words whose brackets hold an attribute.
pub(super) fn is_attribute(word: &str) -> bool {
    const ATTRIBUTES: &[&str] = &[
        "__attribute__",
        "__attribute",
        "__declspec",
        "alignas",
        "_Alignas",
        "_Pragma",
        "__pragma",
    ];
    ATTRIBUTES.contains(&word)
}

/// The words of statements and expressions that brackets may follow.
pub(super) fn is_keyword(word: &str) -> bool {
    const KEYWORDS: &[&str] = &[
        "if",
        "else",
        "for",
        "while",
        "do",
        "switch",
        "case",
        "catch",
        "return",
        "throw",
        "new",
        "delete",
        "sizeof",
        "alignof",
        "noexcept",
        "requires",
        "operator",
        "goto",
        "break",
        "continue",
        "try",
        "co_return",
        "co_await",
        "co_yield",
        "not",
        "and",
        "or",
    ];
    KEYWORDS.contains(&word) || is_specifier(word) || is_type_keyword(word)
}
