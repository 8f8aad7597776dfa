mod drafts;
mod home;
mod keeper;

use std::io::{self, IsTerminal};
use std::net::Ipv4Addr;
use std::sync::Arc;

use houserules_server::{Error, Reach, Server};
use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;

use crate::failure::{Failure, Result};
use crate::output;
use crate::play::opening::Opening;
use crate::play::signals;
use home::Folder;

/// Play in a browser, at this screen or from the phones of the house
///
/// The first line of output is the host's address. Keep it to yourself: it can open your rule files and saved games.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  houserules serve ludo --lan --players human,human,bot,bot")]
pub struct Args {
    #[command(flatten)]
    opening: Opening,
    /// Listen on this port; 0 is any free one [default: 6464, or any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address, and start no browser
    #[arg(long)]
    no_open: bool,
    /// Listen on the local network too, and give each seat a secret link
    #[arg(long)]
    lan: bool,
    /// The one of this machine's addresses that the links have, and that is listened on [default: found by itself]
    #[arg(long, value_name = "IP", requires = "lan")]
    address: Option<Ipv4Addr>,
    /// Print the links without QR codes, as in a pipe
    #[arg(long)]
    plain: bool,
}

pub fn run(args: &Args) -> Result {
    signals::survive_size_limit();
    let (folder, first) = Folder::new(&args.opening)?;
    let reach = if args.lan { Reach::Network(args.address) } else { Reach::ThisMachine };
    let server = Server::bind(Arc::new(folder), reach, args.port).map_err(|error| {
        let help = match &error {
            Error::Listen { cause, .. } if cause.kind() == io::ErrorKind::AddrNotAvailable => {
                "`--address` takes one of this machine's own"
            }
            Error::Listen { .. } => "`--port 0` takes any free port",
            Error::NoNetwork => "join one, or leave out `--lan`",
            Error::NoSecret(_) => "",
        };
        Failure::with_help(error, help)
    })?;
    let (table, links) = first.map(|opened| server.open(opened)).transpose().map_err(Failure::input)?.unzip();
    let close = server.closer();
    // Without a handler Ctrl-C still ends the program, and every move has been saved.
    _ = ctrlc::set_handler(move || {
        close();
        std::process::exit(0);
    });
    // In one piece, since a program that wants only the first line may close the pipe after it.
    let links: String = links.iter().flatten().map(|(name, link)| args.invitation(name, link)).collect();
    output::say_styled(&format!("{}\n{links}", server.address(table.as_deref())))?;
    output::note("Open the first address in a browser on this machine. Ctrl-C stops the server; games are kept.");
    if let Some(address) = (!args.no_open).then(|| server.address_for_once(table.as_deref())).flatten()
        && open::that_detached(address).is_err()
    {
        output::note("No browser could be started.");
    }
    server.run().map_err(|error| Failure::input(format!("the server has failed: {error}")))
}

impl Args {
    fn invitation(&self, name: &str, link: &str) -> String {
        let draws = !self.plain && io::stdout().is_terminal() && output::is_colourful(&io::stdout());
        let code = QrCode::new(link).ok().filter(|_| draws).map(|code| code.render::<Dense1x2>().build());
        // A camera wants dark on light, whatever the terminal's own colours are.
        let rows = code.iter().flat_map(|code| code.lines()).map(|row| format!("\x1b[38;5;16;48;5;231m{row}\x1b[0m\n"));
        format!("{}: {link}\n{}", output::clean(name), rows.collect::<String>())
    }
}
