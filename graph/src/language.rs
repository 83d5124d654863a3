//! The languages that are indexed, and the part that a file plays in its repository.

use crate::vocabulary;

vocabulary! {
    Language {
        Python = "python",
        Rust = "rust",
        TypeScript = "typescript",
        JavaScript = "javascript",
        Go = "go",
        Java = "java",
        Mojo = "mojo",
        C = "c",
        Cpp = "cpp",
        FSharp = "fsharp",
        Swift = "swift",
        Kotlin = "kotlin",
        CSharp = "csharp",
        Markdown = "markdown",
        Rst = "rst",
        /// Only that of apps: Android's manifests and resources, and storyboards.
        Xml = "xml",
    }
}

impl Language {
    /// One language standing for all those whose code can call this one's directly.
    pub fn family(self) -> Language {
        match self {
            Language::JavaScript => Language::TypeScript,
            Language::C => Language::Cpp,
            Language::Kotlin => Language::Java,
            Language::Rst => Language::Markdown,
            other => other,
        }
    }
}

vocabulary! {
    /// What a file is for. Answers rank them in this order.
    FileRole {
        Source = "source",
        Test = "test",
        /// Markdown or reStructuredText. Its symbols are its sections.
        Docs = "docs",
        Generated = "generated",
        /// Project settings, or a lockfile. Its only symbols are derived, such as its package.
        Manifest = "manifest",
    }
}
