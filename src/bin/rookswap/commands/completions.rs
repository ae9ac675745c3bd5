//! `rookswap completions`.

use clap_complete::Shell;
use rookswap::Result;

use crate::exit::Exit;
use crate::run::Run;

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rookswap completions bash > ~/.local/share/bash-completion/completions/rookswap")]
pub(crate) struct CompletionsArgs {
    /// The shell that will read the script
    shell: Shell,
}

pub(crate) fn run(args: &CompletionsArgs, mut command: clap::Command, run: &Run) -> Result<Exit> {
    // The generator panics if it cannot write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "rookswap", &mut script);
    let mut output = run.standard_output()?;
    output.print(script)?;
    output.finish().map(|()| Exit::ANSWERED)
}
