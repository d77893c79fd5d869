//! Serves the page's files and its WebSocket on 127.0.0.1, to those who know the secret in the path.
//!
//! Any site that the user visits can send requests to that address. So a request is also refused if
//! it names another host, as after DNS rebinding, or comes from another origin.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::mpsc::Sender;

use axum::Router;
use axum::body::Bytes;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::serve::ListenerExt;
use lifeplane::ErrorKind;
use tokio::sync::mpsc::{self, UnboundedSender};

use crate::cli::failure::{Failure, Outcome};

macro_rules! files {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!("../../../web/page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = files![
    "index.html",
    "style.css",
    "style/bars.css",
    "style/colours.css",
    "style/elements.css",
    "style/embedded.css",
    "style/gallery.css",
    "style/panel.css",
    "style/phone.css",
    "style/plane.css",
    "style/sections.css",
    "actions.js",
    "address.js",
    "analysis.js",
    "board.js",
    "build.js",
    "canvas.js",
    "clipboard.js",
    "colours.js",
    "connection.js",
    "dom.js",
    "dots.js",
    "drawings.js",
    "encoding.js",
    "files.js",
    "forms.js",
    "help.js",
    "icons.js",
    "keys.js",
    "look.js",
    "main.js",
    "naming.js",
    "notices.js",
    "panels.js",
    "patterns.js",
    "picture.js",
    "plot.js",
    "pointer.js",
    "save.js",
    "share.js",
    "speed.js",
    "status.js",
    "view.js",
    "viewer.js",
];

/// The licences of this program, which the page shows under Help.
const NOTICES: &str = include_str!("../../../../NOTICES.txt");

/// The largest input, and room for its line of JSON.
const LARGEST_MESSAGE: usize = (256 << 20) + 4096;

/// The close code that tells a page not to connect again by itself. page/connection.js has it too.
const REPLACED: u16 = 4000;

pub enum Event {
    Connected(Page),
    Message(Page, Bytes),
    Closed(Page),
    /// The ticket and the result of an errand for the handler.
    Finished(u64, Vec<u8>),
}

/// One connection.
#[derive(Clone)]
pub struct Page(UnboundedSender<Message>);

impl Page {
    /// Sends a message, which is silently dropped if the page has disconnected.
    pub fn send(&self, message: Vec<u8>) {
        let _ = self.0.send(Message::Binary(message.into()));
    }

    pub fn dismiss(&self) {
        let (code, reason) = (REPLACED, "another tab has taken over".into());
        let _ = self
            .0
            .send(Message::Close(Some(CloseFrame { code, reason })));
    }
}

impl PartialEq for Page {
    fn eq(&self, other: &Self) -> bool {
        self.0.same_channel(&other.0)
    }
}

/// Starts the server's thread, and returns the page's address. Port 0 is any that is free.
pub fn start(port: u16, events: Sender<Event>) -> Outcome<String> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
        Failure::new(
            ErrorKind::Io,
            format!("cannot listen on port {port}: {error}"),
        )
    })?;
    listener.set_nonblocking(true)?;
    // Browsers leave port 80 out of the Host header.
    let host = listener.local_addr()?.to_string();
    let host = host.strip_suffix(":80").unwrap_or(&host).to_owned();
    let mut secret = [0; 16];
    getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
    let folder = format!("/{:032x}/", u128::from_le_bytes(secret));
    let address = format!("http://{host}{folder}");

    let router = routes(&folder, events).layer(middleware::from_fn_with_state(host, guard));
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    // Turn off Nagle's algorithm, so that small messages are sent at once.
    let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
    std::thread::Builder::new()
        .spawn(move || runtime.block_on(axum::serve(listener, router).into_future()))?;
    Ok(address)
}

fn routes(folder: &str, events: Sender<Event>) -> Router {
    let connect = |upgrade: WebSocketUpgrade| async {
        let upgrade = upgrade
            .max_message_size(LARGEST_MESSAGE)
            .max_frame_size(LARGEST_MESSAGE);
        upgrade.on_upgrade(|socket| converse(socket, events))
    };
    let mut router = Router::new().route(&format!("{folder}socket"), get(connect));
    let notices = NOTICES.replace('&', "&amp;").replace('<', "&lt;");
    for &(name, text) in FILES {
        let (path, kind) = match name.rsplit('.').next() {
            Some("js") => (name, "text/javascript; charset=utf-8"),
            Some("css") => (name, "text/css; charset=utf-8"),
            _ => ("", "text/html; charset=utf-8"),
        };
        let text = text.replace("<!-- NOTICES -->", &notices);
        let file = ([(header::CONTENT_TYPE, kind)], text);
        router = router.route(&format!("{folder}{path}"), get(file));
    }
    router.fallback((
        StatusCode::NOT_FOUND,
        "Use the whole address that `lifeplane open` has printed.\n",
    ))
}

fn is_ours(headers: &HeaderMap, host: &str) -> bool {
    let all_are =
        |name: HeaderName, value: &str| headers.get_all(name).iter().all(|it| it == value);
    headers.contains_key(header::HOST)
        && all_are(header::HOST, host)
        && all_are(header::ORIGIN, &format!("http://{host}"))
}

async fn guard(State(host): State<String>, request: Request, next: Next) -> Response {
    if !is_ours(request.headers(), &host) {
        return (
            StatusCode::FORBIDDEN,
            "Use the address that `lifeplane open` has printed.\n",
        )
            .into_response();
    }
    let policy = format!(
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src ws://{host}; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    );
    let headers = [
        (header::CONTENT_SECURITY_POLICY, policy.as_str()),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (headers, next.run(request).await).into_response()
}

async fn converse(mut socket: WebSocket, events: Sender<Event>) {
    let (sender, mut outgoing) = mpsc::unbounded_channel();
    let page = Page(sender);
    let mut is_open = events.send(Event::Connected(page.clone())).is_ok();
    while is_open {
        is_open = tokio::select! {
            Some(message) = outgoing.recv() => socket.send(message).await.is_ok(),
            incoming = socket.recv() => match incoming {
                Some(Ok(Message::Binary(bytes))) => events.send(Event::Message(page.clone(), bytes)).is_ok(),
                Some(Ok(_)) => true,
                _ => false,
            },
        };
    }
    let _ = events.send(Event::Closed(page));
}
