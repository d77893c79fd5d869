//! `lifeplane open`: the plane in the browser.
//!
//! The `server` has a thread of its own, and passes on what the page sends. This thread runs the
//! viewer, and each analysis or export gets another.

mod server;

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver};

use hashbrown::HashMap;
use lifeplane::ErrorKind;
use lifeplane::viewer::{Screen, Viewer};
use lifeplane::web::{Handler, Output, Task};
use rustc_hash::FxBuildHasher;

use crate::cli::args::input::{RULE_HELP, SceneArgs};
use crate::cli::failure::{Failure, Outcome, note};
use crate::cli::{interrupt, output, unsaved};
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
        let rule = self.rule.as_deref();
        let handler = if self.parts.arguments.is_empty() {
            Handler::with_first_pattern(rule.map(str::parse).transpose()?)?
        } else {
            let (document, is_array) = self.parts.read_board(rule)?;
            Handler::new(Viewer::new(&document, is_array, Screen::default())?)
        };

        let (sender, events) = mpsc::channel();
        let address = server::start(self.port.unwrap_or(0), sender)?;
        interrupt::defer(|| {});
        output::print(|out| writeln!(out, "{address}"))?;
        match self.no_browser || open::that_detached(&address).is_ok() {
            true => note("Ctrl-C stops the server"),
            false => note(
                "no browser could be started: open that address in one. Ctrl-C stops the server",
            ),
        }

        let mut host = Host {
            handler,
            page: None,
            tasks: HashMap::default(),
        };
        host.serve(&events);
        unsaved::save(host.handler.viewer())?;
        Err(Failure::new(ErrorKind::Cancelled, "the server has stopped"))
    }
}

struct Host {
    handler: Handler,
    /// The newest connection. A viewer has one screen, so a second tab takes over from the first.
    page: Option<Page>,
    /// By request, the flag that stops its task.
    tasks: HashMap<u64, Arc<AtomicBool>, FxBuildHasher>,
}

impl Host {
    /// Until a signal comes. While no page is connected, nothing runs.
    fn serve(&mut self, events: &Receiver<Event>) {
        let mut waiting: Option<Event> = None;
        loop {
            let idle_time = self.page.as_ref().map(|_| self.handler.idle_time());
            let wait = idle_time.unwrap_or(interrupt::TICK).min(interrupt::TICK);
            waiting = waiting.or_else(|| events.recv_timeout(wait).ok());
            let is_interrupted = interrupt::is_raised();
            for event in waiting.take().into_iter().chain(events.try_iter()) {
                self.handle(event);
            }
            unsaved::guard(self.handler.viewer());
            if is_interrupted {
                return;
            }
            if let Some(page) = &self.page {
                let has_input = || {
                    waiting = waiting.take().or_else(|| events.try_recv().ok());
                    waiting.is_some() || interrupt::is_raised()
                };
                self.handler
                    .work(has_input)
                    .into_iter()
                    .for_each(|message| page.send(message));
            }
        }
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Connected(page) => self.change_page(Some(page)),
            Event::Closed(page) if self.page.as_ref() == Some(&page) => self.change_page(None),
            Event::Message(page, message) if self.page.as_ref() == Some(&page) => {
                for output in self.handler.receive(&message) {
                    match output {
                        Output::Send(message) => page.send(message),
                        Output::Start(task) => self.start(task, page.clone()),
                        Output::Stop(request) => self.stop(|it| it == request),
                    }
                }
            }
            Event::Closed(_) | Event::Message(..) => {}
        }
    }

    /// A page that comes back asks again for whatever it still wants.
    fn change_page(&mut self, page: Option<Page>) {
        self.stop(|_| true);
        std::mem::replace(&mut self.page, page).inspect(Page::dismiss);
    }

    fn start(&mut self, task: Task, page: Page) {
        // A task that has ended no longer holds its flag.
        self.tasks.retain(|_, flag| Arc::strong_count(flag) > 1);
        let is_stopped = Arc::clone(self.tasks.entry(task.request()).or_default());
        std::thread::spawn(move || page.send(task.run(|| is_stopped.load(Relaxed))));
    }

    fn stop(&mut self, is_meant: impl Fn(u64) -> bool) {
        for (_, flag) in self.tasks.extract_if(|&request, _| is_meant(request)) {
            flag.store(true, Relaxed);
        }
    }
}
