//! The one table of what keys can do. Dispatch, the hint line, the help, the names in the config
//! file and the key table in the docs are all read from it.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Down,
    Up,
    PageDown,
    PageUp,
    Top,
    Bottom,
    Expand,
    Collapse,
    CodeDown,
    CodeUp,
    Search,
    Follow,
    Back,
    Deeper,
    Shallower,
    Tests,
    Edit,
    Refresh,
    Changes,
    Agent,
    Reviewed,
    ReviewedFile,
    NextHunk,
    PreviousHunk,
    WholeFile,
    Base,
    CopyTests,
    NextPane,
    PreviousPane,
    FirstPane,
    CodePane,
    GraphPane,
    ImpactPane,
    PackPane,
    Zoom,
    Pack,
    MoreBudget,
    LessBudget,
    ResetPack,
    Copy,
    CopyCommand,
    Write,
    Help,
    Dismiss,
    Mouse,
    Suspend,
    Quit,
}

/// One line of the table.
pub struct Entry {
    pub action: Action,
    /// What the config file calls it.
    pub name: &'static str,
    /// Its default keys, separated by spaces. Hints show the first.
    pub keys: &'static str,
    pub help: &'static str,
}

const fn entry(
    action: Action,
    name: &'static str,
    keys: &'static str,
    help: &'static str,
) -> Entry {
    Entry {
        action,
        name,
        keys,
        help,
    }
}

/// Every action, under its heading in the help.
#[rustfmt::skip]
pub const GROUPS: &[(&str, &[Entry])] = {
    use Action::*;
    &[
        ("Explore", &[
            entry(Search, "search", "/", "search symbols; narrow with kind: lang: path:"),
            entry(Follow, "follow", "enter", "make the selection the subject"),
            entry(Back, "back", "backspace", "go back to the subject before"),
            entry(Expand, "expand", "l right", "open a branch; more detail in the pack"),
            entry(Collapse, "collapse", "h left", "close a branch; less detail in the pack"),
            entry(Deeper, "deeper", "+ =", "follow the impact one hop further"),
            entry(Shallower, "shallower", "-", "follow the impact one hop less"),
            entry(Tests, "tests", "t", "show or hide tests"),
            entry(Edit, "edit", "e", "open this line in $VISUAL or $EDITOR"),
            entry(Refresh, "refresh", "r", "read changed files again"),
        ]),
        ("Review", &[
            entry(Changes, "changes", "c", "go to the changes under review"),
            entry(Agent, "agent", "A", "go to the calls that agents have made"),
            entry(Reviewed, "reviewed", "space", "mark the change reviewed and go on, or unmark it"),
            entry(ReviewedFile, "reviewed_file", "F", "the same for every change in its file"),
            entry(NextHunk, "next_hunk", "]", "next hunk, and then the next change"),
            entry(PreviousHunk, "previous_hunk", "[", "previous hunk, and then the previous change"),
            entry(WholeFile, "whole_file", "d", "show the whole file in place of the diff, or not"),
            entry(Base, "base", "b", "choose the base, or a range of commits"),
            entry(CopyTests, "copy_tests", "T", "copy the command that runs the tests"),
        ]),
        ("Pack", &[
            entry(Pack, "pack", "a", "add the selection to the pack, or drop it"),
            entry(MoreBudget, "more_budget", ">", "raise the token budget"),
            entry(LessBudget, "less_budget", "<", "lower the token budget"),
            entry(ResetPack, "reset_pack", "x", "start the pack again from the subject or the review"),
            entry(Copy, "copy", "y", "copy the pack, or the reply on show"),
            entry(CopyCommand, "copy_command", "Y", "copy the command that prints the pack"),
            entry(Write, "write", "w", "write the pack to a file"),
        ]),
        ("Move", &[
            entry(Down, "down", "j down ctrl-n", "next row"),
            entry(Up, "up", "k up ctrl-p", "previous row"),
            entry(PageDown, "page_down", "ctrl-d pagedown", "half a page down"),
            entry(PageUp, "page_up", "ctrl-u pageup", "half a page up"),
            entry(Top, "top", "g home", "first row"),
            entry(Bottom, "bottom", "G end", "last row"),
            entry(CodeDown, "code_down", "J", "scroll the code down from any pane"),
            entry(CodeUp, "code_up", "K", "scroll the code up from any pane"),
        ]),
        ("Panes", &[
            entry(NextPane, "next_pane", "tab", "next pane"),
            entry(PreviousPane, "previous_pane", "shift-tab", "previous pane"),
            entry(FirstPane, "first_pane", "1", "go to Search, Changes or Agent; again for the next"),
            entry(CodePane, "code_pane", "2", "go to Code"),
            entry(GraphPane, "graph_pane", "3", "go to Graph"),
            entry(ImpactPane, "impact_pane", "4", "go to Impact"),
            entry(PackPane, "pack_pane", "5", "go to Pack"),
            entry(Zoom, "zoom", "z", "fill the screen with this pane, or restore"),
        ]),
        ("Program", &[
            entry(Help, "help", "?", "show this help"),
            entry(Dismiss, "dismiss", "esc", "close, leave the zoom, or clear the search"),
            entry(Mouse, "mouse", "m", "free the mouse to select text, or take it back"),
            entry(Suspend, "suspend", "ctrl-z", "suspend to the shell"),
            entry(Quit, "quit", "q ctrl-c", "quit"),
        ]),
    ]
};

pub fn entries() -> impl Iterator<Item = &'static Entry> {
    GROUPS.iter().flat_map(|(_, entries)| entries.iter())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_this_table() {
        let mut table = String::from("| keys | name | action |\n|---|---|---|\n");
        for entry in entries() {
            let keys = entry.keys.replace(' ', "` `");
            table += &format!("| `{keys}` | `{}` | {} |\n", entry.name, entry.help);
        }
        crate::generated::assert_current("docs/tui.md", &table);
    }
}
