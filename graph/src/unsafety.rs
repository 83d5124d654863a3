//! The forms of unsafe code and FFI.

use crate::vocabulary;

vocabulary! {
    Unsafety {
        Block = "unsafe_block",
        Function = "unsafe_function",
        Impl = "unsafe_impl",
        Trait = "unsafe_trait",
        ExternBlock = "extern_block",
        /// Declared in an extern block.
        ForeignFunction = "foreign_function",
        ForeignStatic = "foreign_static",
        /// Written here, for another language to call.
        ExternFunction = "extern_function",
        /// A function or a static that `no_mangle` or `export_name` shows to the linker.
        Export = "export",
    }
}

impl Unsafety {
    /// Whether it is the custom to say why it is sound, or what its users must uphold.
    pub fn wants_comment(self) -> bool {
        use Unsafety::{Block, Function, Impl, Trait};
        matches!(self, Block | Function | Impl | Trait)
    }

    pub fn noun(self) -> String {
        self.as_str().replace('_', " ")
    }
}
