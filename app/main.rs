//! The `rkg` binary: the command line, which also starts the terminal UI and the MCP server.

mod cli;
mod clipboard;
mod config;
#[cfg(test)]
mod generated;
mod install;
mod tui;

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    #[cfg(unix)]
    survive_the_file_size_limit();
    cli::main()
}

/// A write past `ulimit -f` then fails with an error to report, instead of ending the process.
/// Unlike ignoring the signal, a handler is not passed on to the user's editor.
#[cfg(unix)]
fn survive_the_file_size_limit() {
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default());
}
