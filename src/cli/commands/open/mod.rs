//! `lifeplane open`: the plane in the browser.
//!
//! The `server` has a thread of its own, and passes on what the page sends. This thread runs the
//! viewer, and each of its tasks gets another.

mod browser;
mod server;

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};

use hashbrown::HashMap;
use lifeplane::ErrorKind;
use lifeplane::viewer::{Screen, Viewer};
use lifeplane::web::{Errand, Handler, Output, Return};
use rustc_hash::FxBuildHasher;

use crate::cli::args::input::{RULE_HELP, SceneArgs};
use crate::cli::drawings::{self, Folder, Keeper};
use crate::cli::failure::{Failure, Outcome, note};
use crate::cli::{interrupt, output};
use server::{Event, Page};

const EXAMPLES: &str = "\
Examples:
  lifeplane open
  lifeplane open forum-post.rle
  lifeplane open '[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]'
  lifeplane open soup:k_abc13 --no-browser --port 8000";

/// See, draw and take apart a pattern in the browser
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("arguments", |it| it.required(false)))]
pub struct Open {
    #[command(flatten)]
    parts: SceneArgs,
    #[arg(long, help = RULE_HELP)]
    rule: Option<String>,
    /// Listen on this port of 127.0.0.1 [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    no_browser: bool,
}

impl Open {
    pub fn execute(self) -> Outcome {
        let (rule, seed) = (self.rule.as_deref(), drawings::seed()?);
        let handler = if self.parts.arguments.is_empty() {
            Handler::with_first_pattern(rule.map(str::parse).transpose()?, seed)?
        } else {
            let (document, is_array) = self.parts.read_board(rule)?;
            Handler::new(Viewer::new(&document, is_array, Screen::default(), seed)?)
        };

        let (sender, events) = mpsc::channel();
        let address = server::start(self.port.unwrap_or(0), sender.clone())?;
        interrupt::defer(|| {});
        output::print(|out| writeln!(out, "{address}"))?;
        let signpost = (!self.no_browser).then(|| browser::start(&address));
        match signpost {
            Some(Err(_)) => note(
                "no browser could be started: open that address in one. Ctrl-C stops the server",
            ),
            _ => note("Ctrl-C stops the server"),
        }

        let mut host = Host {
            handler,
            keeper: Keeper::new(Folder::of_user()),
            page: None,
            signpost: signpost.and_then(Result::ok),
            errands: HashMap::default(),
            sender,
        };
        host.serve(&events);
        host.keeper.finish(host.handler.viewer())?;
        let kept = match host.handler.viewer().storage().changes {
            0 => "",
            _ => ". Your drawings are kept, and `lifeplane open` lists them under Drawings",
        };
        Err(Failure::new(
            ErrorKind::Cancelled,
            format!("the server has stopped{kept}"),
        ))
    }
}

struct Host {
    handler: Handler,
    keeper: Keeper,
    /// The newest connection. A viewer has one screen, so a second tab takes over from the first.
    page: Option<Page>,
    /// The file that sent the browser here. It is removed once a page has connected.
    signpost: Option<browser::Signpost>,
    /// By ticket, the flag that stops an errand, and whether its result is for the handler.
    errands: HashMap<u64, (Arc<AtomicBool>, bool), FxBuildHasher>,
    sender: Sender<Event>,
}

impl Host {
    /// Serves until a signal comes. While no page is connected, the viewer runs only to finish the edits that wait.
    fn serve(&mut self, events: &Receiver<Event>) {
        let mut waiting: Option<Event> = None;
        loop {
            let is_wanted = self.page.is_some() || self.handler.viewer().has_waiting_commands();
            let idle_time = is_wanted.then(|| self.handler.idle_time());
            let wait = idle_time.unwrap_or(interrupt::TICK).min(interrupt::TICK);
            waiting = waiting.or_else(|| events.recv_timeout(wait).ok());
            let is_interrupted = interrupt::is_raised();
            for event in waiting.take().into_iter().chain(events.try_iter()) {
                self.handle(event);
            }
            self.keeper.tend(self.handler.viewer());
            if is_interrupted {
                return;
            } else if is_wanted {
                let has_input = || {
                    waiting = waiting.take().or_else(|| events.try_recv().ok());
                    waiting.is_some() || interrupt::is_raised()
                };
                let outputs = self.handler.work(has_input);
                self.carry(outputs);
            }
        }
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Connected(page) => self.change_page(Some(page)),
            Event::Closed(page) if self.page.as_ref() == Some(&page) => self.change_page(None),
            Event::Message(page, message) if self.page.as_ref() == Some(&page) => {
                let outputs = self.handler.receive(&message);
                self.carry(outputs);
            }
            Event::Finished(ticket, result) => self.handler.finish(ticket, &result),
            Event::Closed(_) | Event::Message(..) => {}
        }
    }

    fn carry(&mut self, outputs: Vec<Output>) {
        for output in outputs {
            match output {
                Output::Send(message) => self.send(message),
                Output::Start(errand) => self.start(errand),
                Output::Stop(ticket) => self.stop(|own, _| own == ticket),
                Output::Read(request, key) => {
                    let folder = &self.keeper.folder;
                    let bytes = key.map_or_else(|| folder.list(), |key| folder.read(&key));
                    self.send(Handler::reply(request, bytes));
                }
            }
        }
    }

    fn send(&self, message: Vec<u8>) {
        self.page.as_ref().inspect(|page| page.send(message));
    }

    /// Switches to another page, or to none. The old page's errands are stopped: if it reconnects, it asks again for
    /// what it still wants.
    fn change_page(&mut self, page: Option<Page>) {
        self.signpost = None;
        self.stop(|_, is_for_handler| !is_for_handler);
        std::mem::replace(&mut self.page, page).inspect(Page::dismiss);
    }

    fn start(&mut self, errand: Errand) {
        // Forget the errands that have ended, whose threads have dropped their copies of the flag.
        self.errands
            .retain(|_, (flag, _)| Arc::strong_count(flag) > 1);
        let (is_stopped, page, sender) = (
            Arc::<AtomicBool>::default(),
            self.page.clone(),
            self.sender.clone(),
        );
        (self.errands).insert(
            errand.ticket(),
            (Arc::clone(&is_stopped), errand.is_for_handler()),
        );
        std::thread::spawn(move || match errand.run(|| is_stopped.load(Relaxed)) {
            Return::ToPage(message) => _ = page.inspect(|page| page.send(message)),
            Return::ToHandler(result) => _ = sender.send(Event::Finished(errand.ticket(), result)),
        });
    }

    fn stop(&mut self, is_meant: impl Fn(u64, bool) -> bool) {
        for (_, (flag, _)) in self
            .errands
            .extract_if(|&ticket, errand| is_meant(ticket, errand.1))
        {
            flag.store(true, Relaxed);
        }
    }
}
