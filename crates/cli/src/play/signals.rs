//! Gives the terminal back however the program ends, short of `kill -9`.

use std::io::{self, Write};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use ratatui::crossterm::cursor::Show;
use ratatui::crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{execute, queue};

static FULL_SCREEN: AtomicBool = AtomicBool::new(false);

pub fn enter_full_screen() -> io::Result<()> {
    guard_terminal();
    FULL_SCREEN.store(true, SeqCst);
    terminal::enable_raw_mode()?;
    // Resizes are heard only from the first poll on, and one that came just after the first frame would be lost.
    event::poll(Duration::ZERO)?;
    execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture, EnableBracketedPaste)
}

/// Does nothing if the screen has been left already. A terminal that is gone cannot be helped, so errors are dropped.
pub fn leave_full_screen() {
    if FULL_SCREEN.swap(false, SeqCst) {
        let mut out = io::stdout();
        _ = queue!(out, DisableBracketedPaste, DisableMouseCapture, LeaveAlternateScreen, Show);
        _ = out.flush();
        _ = terminal::disable_raw_mode();
    }
}

/// From now on, a panic or a signal that ends the program first puts the terminal as it is at present.
pub fn guard_terminal() {
    static GUARDED: Once = Once::new();
    GUARDED.call_once(|| {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            leave_full_screen();
            report(panic);
        }));
        #[cfg(unix)]
        watch_signals();
    });
}

#[cfg(unix)]
fn watch_signals() {
    use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let modes = tcgetattr(io::stdin());
    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM]) else { return };
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            // Holding this keeps the game from drawing on the screen that is given back.
            let mut out = io::stdout().lock();
            leave_full_screen();
            _ = execute!(out, DisableBracketedPaste);
            _ = modes.and_then(|modes| tcsetattr(io::stdin(), OptionalActions::Now, &modes));
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}

/// Stops the program as Ctrl-Z does elsewhere, and returns when the shell lets it go on.
pub fn suspend() -> io::Result<()> {
    leave_full_screen();
    #[cfg(unix)]
    signal_hook::low_level::raise(signal_hook::consts::SIGTSTP)?;
    enter_full_screen()
}

/// Makes a file that outgrows the user's quota an error in writing it, as a full disk is, and not the program's end.
pub fn survive_size_limit() {
    #[cfg(unix)]
    drop(signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default()));
}
