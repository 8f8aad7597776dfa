//! Runs the binary on a real pseudo-terminal, and reads its screen as a terminal would show it.

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize, native_pty_system};

use crate::sandbox::Sandbox;

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

pub const UP: &str = "\x1b[A";
pub const DOWN: &str = "\x1b[B";
pub const RIGHT: &str = "\x1b[C";
pub const LEFT: &str = "\x1b[D";

pub struct Terminal {
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    first_modes: String,
    /// Everything that the program has written.
    pub bytes: Vec<u8>,
}

fn nonzero(length: u16) -> std::num::NonZeroU16 {
    length.try_into().unwrap()
}

fn size(cols: u16, rows: u16) -> PtySize {
    PtySize { rows, cols, ..PtySize::default() }
}

impl Terminal {
    /// 80 by 24, with colour and Unicode unless `env` says otherwise.
    pub fn start(sandbox: &Sandbox, words: &[&str], env: &[(&str, &str)]) -> Self {
        let pair = native_pty_system().openpty(size(80, 24)).unwrap();
        let piped = sandbox.command();
        let mut command = CommandBuilder::new(piped.get_program());
        command.args(words);
        command.cwd(sandbox.path(""));
        piped.get_envs().for_each(|(name, value)| command.env(name, value.unwrap_or_default()));
        let usual = [("TERM", "xterm-256color"), ("LC_ALL", "C.UTF-8"), ("NO_COLOR", "")];
        usual.iter().chain(env).for_each(|(name, value)| command.env(name, value));
        let first_modes = format!("{:?}", pair.master.get_termios());
        let child = pair.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, output)) = (pair.master.try_clone_reader().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let mut bytes = [0; 8192];
            // Twice, in case the end is reported just before the last bytes are handed on.
            for _ in 0..2 {
                while let Ok(length @ 1..) = reader.read(&mut bytes) {
                    _ = sender.send(bytes[..length].to_vec());
                }
            }
        });
        let (keyboard, parser) = (pair.master.take_writer().unwrap(), vt100::Parser::new(nonzero(24), nonzero(80), 0));
        Self { master: pair.master, child, keyboard, output, parser, first_modes, bytes: Vec::new() }
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    pub fn text(&self) -> String {
        self.screen().rows(0, self.screen().size().1.get()).collect::<Vec<_>>().join("\n")
    }

    fn receive(&mut self, patience: Duration) -> bool {
        let Ok(bytes) = self.output.recv_timeout(patience) else { return false };
        self.parser.process(&bytes);
        self.bytes.extend(bytes);
        true
    }

    /// Waits until the screen passes a test at the end of a frame, which is when the cursor is on the last line.
    #[track_caller]
    pub fn until(&mut self, what: &str, test: impl Fn(&Self) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        let is_whole = |screen: &vt100::Screen| {
            !screen.alternate_screen()
                || screen.hide_cursor()
                || screen.cursor_position().0 + 1 == screen.size().0.get()
        };
        while !(is_whole(self.screen()) && test(self)) {
            let left = deadline.saturating_duration_since(Instant::now());
            assert!(self.receive(left) && !left.is_zero(), "never saw {what} in:\n{}", self.text());
        }
        self
    }

    #[track_caller]
    pub fn see(&mut self, text: &str) -> &mut Self {
        self.until(&format!("`{text}`"), |terminal| terminal.text().contains(text))
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// The column and the line at which a text first stands.
    #[track_caller]
    pub fn find(&self, text: &str) -> (u16, u16) {
        let found = self
            .text()
            .lines()
            .zip(0..)
            .find_map(|(line, y)| Some((line[..line.find(text)?].chars().count() as u16, y)));
        found.unwrap_or_else(|| panic!("no `{text}` in:\n{}", self.text()))
    }

    /// Where a square of a grid is, by the names in its margins.
    #[track_caller]
    pub fn square(&self, name: &str) -> (u16, u16) {
        let ((file, rank), text) = (name.split_at(1), self.text());
        let is_files = |line: &&str| {
            matches!(line.split_whitespace().collect::<Vec<_>>()[..], ["a", "b", "c", ..] | ["h", "g", "f", ..])
        };
        let x = text.lines().find(is_files).and_then(|files| files.find(file));
        let y = text.lines().position(|line| line.split_whitespace().next() == Some(rank));
        x.zip(y).map(|(x, y)| (x as u16, y as u16)).unwrap_or_else(|| panic!("no square {name} in:\n{text}"))
    }

    pub fn cell(&self, (x, y): (u16, u16)) -> &vt100::Cell {
        self.screen().cell(y, x).unwrap()
    }

    pub fn drag(&mut self, (x, y): (u16, u16), (to_x, to_y): (u16, u16)) -> &mut Self {
        self.press(&format!("\x1b[<0;{};{}M\x1b[<0;{};{}m", x + 1, y + 1, to_x + 1, to_y + 1))
    }

    pub fn click(&mut self, at: (u16, u16)) -> &mut Self {
        self.drag(at, at)
    }

    #[track_caller]
    pub fn click_square(&mut self, name: &str) -> &mut Self {
        self.click(self.square(name))
    }

    #[track_caller]
    pub fn click_text(&mut self, text: &str) -> &mut Self {
        let at = self.see(text).find(text);
        self.click(at)
    }

    pub fn resize(&mut self, columns: u16, lines: u16) -> &mut Self {
        self.parser.screen_mut().set_size(nonzero(lines), nonzero(columns));
        self.master.resize(size(columns, lines)).unwrap();
        self
    }

    pub fn signal(&mut self, name: &str) -> &mut Self {
        let command = format!("kill -{name} {}", self.child.process_id().unwrap());
        assert!(std::process::Command::new("sh").args(["-c", &command]).status().unwrap().success());
        self
    }

    /// Waits for the program's end, and checks that the terminal is as it was before.
    #[track_caller]
    pub fn ends(&mut self) -> ExitStatus {
        while self.receive(PATIENCE) {}
        assert!(self.output.try_recv() == Err(mpsc::TryRecvError::Disconnected), "it goes on:\n{}", self.text());
        let status = self.child.wait().unwrap();
        let screen = self.screen();
        let left_on = [screen.alternate_screen(), screen.hide_cursor(), screen.bracketed_paste()];
        assert_eq!(left_on, [false; 3], "after {status:?} in:\n{}", self.text());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert_eq!(format!("{:?}", self.master.get_termios()), self.first_modes);
        status
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            _ = self.child.kill();
        }
    }
}
