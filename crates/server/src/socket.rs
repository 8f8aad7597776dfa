//! One WebSocket: messages in at a limited rate, and out through a queue that no table ever waits for.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{SyncSender, TrySendError};
use std::time::{Duration, Instant};

use futures_util::future::{Either, select};
use futures_util::{SinkExt, StreamExt};
use houserules_web::protocol::Tell;
use houserules_web::{GUEST_MESSAGE_BYTES, Outbox};
use hyper::upgrade::{OnUpgrade, Upgraded};
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, ReadBuf};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::time::{timeout, timeout_at};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

use crate::hall::Hall;
use crate::limits::{self, Pace, Place};
use crate::screen;

type Socket = WebSocketStream<TokioIo<Upgraded>>;

/// For the peer to read the last words.
const LINGER: Duration = Duration::from_secs(2);

enum Outgoing {
    Text(String),
    /// It ends the connection.
    Goodbye(String),
    /// The page is too far behind. It gets all that it needs when it connects again.
    Overflow,
}

/// What waits to be sent, and its size.
struct Queue(UnboundedReceiver<Outgoing>, Arc<AtomicUsize>);

fn queue() -> (Outbox, Queue) {
    let ((sender, receiver), unsent) = (unbounded_channel(), Arc::new(AtomicUsize::new(0)));
    let queue = Queue(receiver, unsent.clone());
    let send = move |tell| {
        let text = match tell {
            Tell::Goodbye { text } => return drop(sender.send(Outgoing::Goodbye(text))),
            other => other.to_json(),
        };
        let is_full = unsent.fetch_add(text.len(), Relaxed) > limits::UNSENT_BYTES;
        _ = sender.send(if is_full { Outgoing::Overflow } else { Outgoing::Text(text) });
    };
    (Arc::new(send), queue)
}

pub async fn run(upgrade: OnUpgrade, place: Arc<Place>, hall: Arc<Hall>) {
    let Ok(stream) = upgrade.await else { return };
    let most = if place.is_local() { limits::MESSAGE_BYTES } else { GUEST_MESSAGE_BYTES };
    let config =
        WebSocketConfig::default().read_buffer_size(4096).max_message_size(Some(most)).max_frame_size(Some(most));
    let mut socket = WebSocketStream::from_raw_socket(TokioIo::new(stream), Role::Server, Some(config)).await;
    let (outbox, queue) = queue();
    let farewell = match screen::start(hall, place.is_local(), outbox) {
        Ok(inbox) => converse(&mut socket, inbox, queue, most).await,
        Err(_) => Some("The host's machine has no room for another screen.".into()),
    };
    _ = timeout(LINGER, part(socket, farewell)).await;
}

/// The result is what to say in parting, if the page should not come back by itself.
async fn converse(socket: &mut Socket, inbox: SyncSender<String>, mut queue: Queue, most: usize) -> Option<String> {
    let too_fast =
        || Some(format!("More than {} messages came in a second. Reload to go on.", limits::MESSAGES_A_SECOND));
    let (mut pace, mut has_spoken, mut is_pinged) = (Pace::new(Instant::now()), false, false);
    let mut deadline = Instant::now() + limits::GREETING;
    loop {
        let event = timeout_at(deadline.into(), async {
            match select(pin!(queue.0.recv()), socket.next()).await {
                Either::Left((outgoing, _)) => Either::Left(outgoing),
                Either::Right((incoming, _)) => Either::Right(incoming),
            }
        });
        let reply = match event.await {
            Err(_) if is_pinged || !has_spoken => return None,
            Err(_) => {
                (is_pinged, deadline) = (true, Instant::now() + limits::PATIENCE);
                Message::Ping(Default::default())
            }
            Ok(Either::Left(outgoing)) => match outgoing? {
                Outgoing::Text(text) => {
                    queue.1.fetch_sub(text.len(), Relaxed);
                    Message::text(text)
                }
                Outgoing::Goodbye(text) => return Some(text),
                Outgoing::Overflow => return None,
            },
            Ok(Either::Right(incoming)) => {
                match incoming? {
                    Ok(message) if !pace.allows(message.len(), Instant::now()) => return too_fast(),
                    Ok(Message::Text(text)) => match inbox.try_send(text.to_string()) {
                        Ok(()) => has_spoken = true,
                        Err(TrySendError::Full(_)) => return too_fast(),
                        Err(TrySendError::Disconnected(_)) => return None,
                    },
                    Ok(Message::Binary(_)) => return Some("Messages must be text.".into()),
                    Err(Error::Capacity(_)) => return Some(format!("A message may have {most} bytes at most.")),
                    Ok(Message::Close(_)) | Err(_) => return None,
                    Ok(_) => {}
                }
                if has_spoken {
                    (is_pinged, deadline) = (false, Instant::now() + limits::PATIENCE / 2);
                }
                continue;
            }
        };
        timeout(limits::PATIENCE, socket.send(reply)).await.ok()?.ok()?;
    }
}

async fn part(mut socket: Socket, farewell: Option<String>) -> Result<(), Error> {
    let Some(text) = farewell else { return socket.close(None).await };
    socket.send(Message::text(Tell::Goodbye { text }.to_json())).await?;
    socket.close(None).await?;
    // Closing a connection with bytes unread resets it, and the peer would then lose what it was told.
    let mut bytes = vec![0; 16 << 10];
    loop {
        let mut read = ReadBuf::new(&mut bytes);
        poll_fn(|context| Pin::new(socket.get_mut()).poll_read(context, &mut read)).await?;
        if read.filled().is_empty() {
            return Ok(());
        }
    }
}
