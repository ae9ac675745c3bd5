//! `rookswap completions`.

use clap_complete::Shell;

use super::exit::Exit;
use super::output::Output;
use super::reporter::Reporter;
use crate::error::Result;

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rookswap completions bash > ~/.local/share/bash-completion/completions/rookswap")]
pub(super) struct CompletionsArgs {
    /// The shell that will read the script
    shell: Shell,
}

pub(super) fn run(args: &CompletionsArgs, mut command: clap::Command, reporter: &Reporter) -> Result<Exit> {
    // The generator panics if it cannot write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "rookswap", &mut script);
    let mut output = Output::standard(reporter.waiter())?;
    output.print(script)?;
    output.finish().map(|()| Exit::Answered)
}
