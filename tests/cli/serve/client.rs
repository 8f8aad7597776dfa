//! A running `houserules serve`, and a page's end of a socket to it. All of it is on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

/// Only so that a test that would hang fails instead.
const PATIENCE: Duration = Duration::from_secs(40);

/// Where the links lead. Only on Linux is there a second address on loopback, by which one comes as from the network.
pub const GUESTS_ADDRESS: &str = if cfg!(target_os = "linux") { "127.0.0.2" } else { HOSTS_ADDRESS };
pub const HOSTS_ADDRESS: &str = "127.0.0.1";

pub struct Server {
    pub child: Child,
    pub port: u16,
    /// What follows `#` in the host's address, and in each link.
    pub host: String,
    pub links: Vec<String>,
}

impl Server {
    /// Double quotes keep words together. With `--lan` among the flags, it reads the links as well.
    pub fn start(mut command: Command, flags: &str) -> Self {
        let is_lan = flags.contains("--lan");
        command.args(["serve", "--port", "0"]);
        for (index, part) in flags.split('"').enumerate() {
            command.args(if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() });
        }
        command.args(["--address", GUESTS_ADDRESS].iter().filter(|_| is_lan));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        let first = lines.next().expect("an address");
        let (port, host) = first.strip_prefix("http://127.0.0.1:").and_then(|rest| rest.split_once("/#")).unwrap();
        let mut links = Vec::new();
        for line in lines.take(if is_lan && host.contains("&t=") { usize::MAX } else { 0 }) {
            links.push(line.split_once('#').unwrap().1.to_owned());
            if line.starts_with("onlookers: ") {
                break;
            }
        }
        Self { child, port: port.parse().unwrap(), host: host.to_owned(), links }
    }

    pub fn dial(&self, address: &str) -> TcpStream {
        let stream = TcpStream::connect((address, self.port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).and_then(|()| stream.set_nodelay(true)).unwrap();
        stream
    }

    /// The response to a request, in whose head `PORT` stands for the port. Of a socket it is only the first line.
    pub fn request(&self, head: &str) -> String {
        self.request_at(HOSTS_ADDRESS, head)
    }

    pub fn request_at(&self, address: &str, head: &str) -> String {
        let (mut stream, mut response) = (BufReader::new(self.dial(address)), String::new());
        let head = head.replace("PORT", &self.port.to_string()).replace('\n', "\r\n");
        stream.get_mut().write_all(format!("{head}\r\n\r\n").as_bytes()).unwrap();
        stream.read_line(&mut response).unwrap();
        if !response.contains(" 101 ") {
            _ = stream.read_to_string(&mut response);
        }
        response
    }

    /// A socket that has yet to say hello.
    pub fn socket(&self, address: &str) -> Page {
        let mut request = format!("ws://{address}:{}/socket", self.port).into_client_request().unwrap();
        request.headers_mut().insert("origin", format!("http://{address}:{}", self.port).parse().unwrap());
        Page { socket: tungstenite::client(request, self.dial(address)).unwrap().0, heard: Vec::new() }
    }

    /// A page on the host's machine.
    pub fn page(&self, fragment: &str) -> Page {
        self.socket(HOSTS_ADDRESS).hello(fragment)
    }

    /// A page that has come by the address of the links.
    pub fn guest(&self, fragment: &str) -> Page {
        self.socket(GUESTS_ADDRESS).hello(fragment)
    }

    /// The host's page at the gallery.
    pub fn gallery(&self) -> Page {
        let mut page = self.page(self.host.split('&').next().unwrap());
        page.next("gallery");
        page.next("address");
        page
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub struct Page {
    pub socket: WebSocket<TcpStream>,
    /// Every message so far.
    pub heard: Vec<Value>,
}

impl Page {
    fn hello(mut self, fragment: &str) -> Self {
        self.send(json!({ "type": "hello", "fragment": fragment }));
        self
    }

    pub fn send(&mut self, message: Value) {
        self.socket.send(Message::text(message.to_string())).unwrap();
    }

    pub fn say(&mut self, line: &str) {
        self.send(json!({ "type": "table", "request": { "Typed": line } }));
    }

    /// `None` once the server has closed the socket.
    pub fn hear(&mut self) -> Option<&Value> {
        let began = Instant::now();
        loop {
            match self.socket.read() {
                Ok(Message::Text(text)) => break self.heard.push(serde_json::from_str(&text).unwrap()),
                Ok(Message::Ping(_)) if began.elapsed() > PATIENCE => {
                    panic!("nothing came after {:?}", self.heard.last())
                }
                Ok(_) => {}
                Err(tungstenite::Error::Io(error)) if error.kind() == std::io::ErrorKind::WouldBlock => {
                    panic!("nothing came after {:?}", self.heard.last())
                }
                Err(_) => return None,
            }
        }
        self.heard.last()
    }

    #[track_caller]
    pub fn until(&mut self, kind: &str, test: impl Fn(&Value) -> bool) -> Value {
        loop {
            let Some(message) = self.hear() else { panic!("closed before `{kind}`, after {:?}", self.heard.last()) };
            if message["type"] == kind && test(message) {
                return message.clone();
            }
            assert!(message["type"] != "refused", "{message}");
        }
    }

    #[track_caller]
    pub fn next(&mut self, kind: &str) -> Value {
        self.until(kind, |_| true)
    }

    #[track_caller]
    pub fn ask(&mut self, message: Value, kind: &str) -> Value {
        self.send(message);
        self.next(kind)
    }

    /// The table once so many turns are listed.
    #[track_caller]
    pub fn after_turns(&mut self, turns: usize) -> Value {
        self.until("table", |table| table["view"]["turns"].as_array().unwrap().len() == turns)
    }

    /// The words of the next notice of this kind, like `Refused`.
    #[track_caller]
    pub fn notice(&mut self, kind: &str) -> String {
        let find = |table: &Value| {
            let notice = table["notices"].as_array()?.iter().find(|notice| notice["event"].get(kind).is_some())?;
            Some(notice["text"].as_str()?.to_owned())
        };
        find(&self.until("table", |table| find(table).is_some())).unwrap()
    }

    /// Sets a game of the gallery up with these seats, and starts it.
    pub fn start(&mut self, id: &str, seats: &[&str]) -> Value {
        let rows = self.ask(json!({ "type": "open", "id": id }), "setup")["rows"].clone();
        let first = rows.as_array().unwrap().iter().position(|row| row["label"] != "players").unwrap();
        for (row, seat) in (first..).zip(seats) {
            self.ask(json!({ "type": "choose", "row": row, "value": seat }), "setup");
        }
        self.ask(json!({ "type": "start" }), "table")
    }
}

/// What follows `#` in each link of a table.
pub fn links(table: &Value) -> Vec<String> {
    let fragment = |invitation: &Value| invitation["link"].as_str().unwrap().split_once('#').unwrap().1.to_owned();
    table["invitations"].as_array().unwrap().iter().map(fragment).collect()
}
