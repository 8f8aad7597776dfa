//! Requests: who may make them, and the two things that can be asked for, a file of the page and a socket.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use hyper::body::Incoming;
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use crate::hall::Hall;
use crate::limits::{self, Crowd, Place};
use crate::{page, socket};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'; connect-src";
const HEADERS: [(&str, &str); 6] = [
    ("cache-control", "no-store"),
    ("connection", "close"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
];

pub async fn accept(listener: TcpListener, hall: Arc<Hall>, crowd: Arc<Crowd>) {
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => {
                if let Ok(local) = stream.set_nodelay(true).and_then(|()| stream.local_addr())
                    && let Some(place) = crowd.enter(peer.ip(), local.ip())
                {
                    tokio::spawn(serve(stream, local, Arc::new(place), hall.clone()));
                }
            }
            // The system has run out of something, which a connection that ends gives back.
            Err(_) => sleep(Duration::from_millis(50)).await,
        }
    }
}

async fn serve(stream: TcpStream, local: SocketAddr, place: Arc<Place>, hall: Arc<Hall>) {
    let service = service_fn(|request| std::future::ready(Ok::<_, Infallible>(respond(request, local, &place, &hall))));
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(limits::GREETING)
        .max_header_size(limits::HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), service);
    // Whatever goes wrong with a connection is the peer's affair.
    _ = timeout(limits::PATIENCE, connection.with_upgrades()).await;
}

fn respond(request: Request<Incoming>, local: SocketAddr, place: &Arc<Place>, hall: &Arc<Hall>) -> Response<String> {
    if place.is_refused() {
        return refusal(StatusCode::SERVICE_UNAVAILABLE, "There are too many connections. Try again in a moment.");
    }
    let Some(host) = own_name(&request, local) else {
        return refusal(StatusCode::FORBIDDEN, "This server answers only to its own address.");
    };
    let mut origins = request.headers().get_all(header::ORIGIN).iter().peekable();
    let (has_origin, is_socket) = (origins.peek().is_some(), request.uri().path() == "/socket");
    if origins.any(|origin| *origin != format!("http://{host}")) || is_socket && !has_origin {
        return refusal(StatusCode::FORBIDDEN, "Only this server's own page may ask that.");
    }
    if is_socket {
        let Ok(response) = create_response_with_body(&request, String::new) else {
            return refusal(StatusCode::BAD_REQUEST, "This address takes only a WebSocket.");
        };
        tokio::spawn(socket::run(hyper::upgrade::on(request), place.clone(), hall.clone()));
        return response;
    }
    match (request.method(), page::find(request.uri().path())) {
        (&Method::GET | &Method::HEAD, Some((kind, text))) => file(kind, text, &format!("ws://{host}")),
        (&Method::GET | &Method::HEAD, None) => refusal(StatusCode::NOT_FOUND, "There is nothing here."),
        _ => refusal(StatusCode::METHOD_NOT_ALLOWED, "This server takes only GET and HEAD."),
    }
}

/// The `Host` of a request, if it is the address that was called. Any other site can point its own name at this machine.
fn own_name(request: &Request<Incoming>, local: SocketAddr) -> Option<String> {
    let mut hosts = request.headers().get_all(header::HOST).iter();
    let host = hosts.next().filter(|_| hosts.next().is_none())?.to_str().ok()?.to_ascii_lowercase();
    let (name, port) = host.rsplit_once(':').unwrap_or((&host, "80"));
    let is_own = name == local.ip().to_string() || name == "localhost" && local.ip().is_loopback();
    let agrees = request.uri().authority().is_none_or(|authority| *authority == *host);
    (is_own && agrees && port == local.port().to_string()).then_some(host)
}

fn file(kind: &'static str, text: String, sockets: &str) -> Response<String> {
    let mut response = Response::new(text);
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(kind));
    headers.extend(format!("{POLICY} {sockets}").parse().map(|policy| (header::CONTENT_SECURITY_POLICY, policy)));
    for (name, value) in HEADERS {
        headers.insert(name, HeaderValue::from_static(value));
    }
    response
}

fn refusal(status: StatusCode, text: &str) -> Response<String> {
    let mut response = file("text/plain; charset=utf-8", format!("{text}\n"), "'none'");
    *response.status_mut() = status;
    response
}
