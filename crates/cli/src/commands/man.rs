use std::io;

use clap::CommandFactory;
use clap_mangen::Man;

use super::Cli;
use crate::failure::{Failure, Result};
use crate::output;

/// Print the manual page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  houserules man > ~/.local/share/man/man1/houserules.1")]
pub struct Args {}

pub fn run(_: &Args) -> Result {
    output::say_styled(&page().map_err(Failure::input)?)
}

/// One page for all commands, each in a section of its own.
fn page() -> io::Result<String> {
    let mut cli = Cli::command().disable_help_subcommand(true);
    cli.build();
    let (top, mut page) = (Man::new(cli.clone()), Vec::new());
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    top.render_synopsis_section(&mut page)?;
    top.render_description_section(&mut page)?;
    let mut page = String::from_utf8_lossy(&page).into_owned();
    for command in cli.get_subcommands() {
        let (manual, mut section) = (Man::new(command.clone()), Vec::new());
        manual.render_synopsis_section(&mut section)?;
        manual.render_description_section(&mut section)?;
        manual.render_options_section(&mut section)?;
        manual.render_extra_section(&mut section)?;
        page += &format!(".SH {}\n", command.get_name().to_uppercase());
        for line in String::from_utf8_lossy(&section).lines() {
            page += if line.starts_with(".SH") { ".PP" } else { line };
            page.push('\n');
        }
    }
    Ok(
        page + ".SH EXIT STATUS\n0 on success, 1 if a rule file, position, move or record is wrong, 2 if the command line is.\n"
    )
}
