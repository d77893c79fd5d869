//! The viewer's queue of commands. A command that reads or changes cells waits here for the steps that were asked for
//! before it, and for any task whose result is still to come.

use std::collections::VecDeque;

use super::Viewer;
use super::camera::Camera;
use super::command::{Command, Timing};
use super::task::{Finding, Task, Ticket};
use crate::error::{Error, ErrorKind, Result};

/// What a command gives.
#[derive(Debug)]
pub(crate) enum Answer {
    Done,
    /// For the clipboard.
    Text(Vec<u8>),
    Links {
        whole: String,
        embedded: String,
    },
    /// An export's file name, the command line that writes the same file, and any pattern file that the command needs.
    Description {
        name: String,
        command: Option<String>,
        needs: Option<String>,
        /// How many frames a series has, unless only running it can tell.
        frames: Option<u64>,
    },
    /// A task for the front end to run in the background. Its result is the command's real answer.
    Task(Box<Task>),
}

/// What the front end must be told.
#[derive(Debug)]
pub(crate) enum Event {
    Notice(String),
    Answer(Ticket, Result<Answer>),
    /// The task of this command is no longer wanted.
    Stop(Ticket),
}

#[derive(Default)]
pub(super) struct Queue {
    /// The waiting commands, each with the view in which it was given.
    waiting: VecDeque<(Ticket, Command, Camera)>,
    /// The task that all else waits for, and what it does in words.
    task: Option<(Ticket, &'static str)>,
    last_ticket: Ticket,
    events: Vec<Event>,
}

impl Queue {
    /// How many of the user's commands wait. Commands that only update the view or a panel are not counted.
    pub(super) fn len(&self) -> usize {
        let is_own = |command: &Command| {
            matches!(command, Command::Fit | Command::Link | Command::Describe(_))
        };
        self.waiting
            .iter()
            .filter(|(_, command, _)| !is_own(command))
            .count()
    }

    pub(super) fn task(&self) -> Option<&'static str> {
        self.task.map(|(_, words)| words)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.waiting.is_empty() && self.task.is_none()
    }

    fn next_ticket(&mut self) -> Ticket {
        self.last_ticket += 1;
        self.last_ticket
    }

    /// Puts `command` at the front of the queue, to run as soon as the step that is under way ends.
    pub(super) fn push_front(&mut self, command: Command, view: Camera) {
        let ticket = self.next_ticket();
        self.waiting.push_front((ticket, command, view));
    }
}

impl Viewer {
    /// Carries out `command` when its turn comes. Commands that change only the view never wait. Nor does a pause,
    /// which ends the steps that other commands are waiting for.
    ///
    /// # Errors
    ///
    /// If the command fails at once: its text or bytes are bad, or its result would pass a limit. It has
    /// then changed nothing. A command that fails later gives a [notice](Self::take_notices).
    pub fn send(&mut self, command: Command) -> Result<()> {
        let ticket = self.ask(command);
        let is_failure =
            |event: &mut Event| matches!(event, Event::Answer(own, Err(_)) if *own == ticket);
        match self.queue.events.pop_if(is_failure) {
            Some(Event::Answer(_, Err(error))) => Err(error),
            _ => Ok(()),
        }
    }

    /// Returns the messages since the last call: remarks on input, and errors from steps and from commands that had to
    /// wait. Other answers are discarded, so this suits a front end that needs none.
    pub fn take_notices(&mut self) -> Vec<String> {
        let words = |event: Event| match event {
            Event::Notice(text) => Some(text),
            Event::Answer(_, answer) => answer.err().map(|error| error.to_string()),
            Event::Stop(_) => None,
        };
        self.take_events().into_iter().filter_map(words).collect()
    }

    /// Like [`send`](Self::send), but the answer arrives as an event with the returned ticket.
    pub(crate) fn ask(&mut self, command: Command) -> Ticket {
        let is_moving = self.pace.is_running || self.timeline.is_busy();
        let command = match command {
            Command::RunOrPause if is_moving => Command::Pause,
            command => command,
        };
        self.pace.has_changed = true;
        let (ticket, view) = (self.queue.next_ticket(), self.view.camera);
        match command.timing() {
            Timing::AtOnce => self.carry_out(ticket, command, view),
            _ => self.queue.waiting.push_back((ticket, command, view)),
        }
        self.apply_waiting();
        ticket
    }

    pub(crate) fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.queue.events)
    }

    pub(super) fn notify(&mut self, notice: impl Into<String>) {
        self.queue.events.push(Event::Notice(notice.into()));
    }

    /// Whether any command waits for a step or a task.
    pub fn has_waiting_commands(&self) -> bool {
        !self.queue.is_empty()
    }

    /// Whether the first waiting command may run.
    pub(super) fn can_go_on(&self) -> bool {
        let is_in_step = self.timeline.is_busy() && !self.pace.is_running;
        let is_due = |command: &Command| !is_in_step || command.timing() == Timing::DuringStep;
        self.queue.task.is_none()
            && (self.queue.waiting.front()).is_some_and(|(_, command, _)| is_due(command))
    }

    pub(super) fn apply_waiting(&mut self) {
        while self.can_go_on()
            && let Some((ticket, command, view)) = self.queue.waiting.pop_front()
        {
            self.pace.has_changed = true;
            self.carry_out(ticket, command, view);
        }
    }

    fn carry_out(&mut self, ticket: Ticket, command: Command, view: Camera) {
        let mut answer = self.apply(command, view);
        if let Ok(Answer::Task(task)) = &mut answer {
            task.ticket = ticket;
            self.queue.task = task.activity().map(|words| (ticket, words));
        }
        self.queue.events.push(Event::Answer(ticket, answer));
    }

    /// Takes the result of a task that the queue waits for.
    pub(crate) fn finish(&mut self, ticket: Ticket, finding: Result<Finding>) {
        if self.queue.task.take_if(|(own, _)| *own == ticket).is_some() {
            let outcome = finding.and_then(|finding| self.take_in(finding));
            (self.queue.events).push(Event::Answer(ticket, outcome.map(|()| Answer::Done)));
            self.pace.has_changed = true;
            self.apply_waiting();
        }
    }

    pub(super) fn stop_task(&mut self) {
        if let Some((ticket, _)) = self.queue.task.take() {
            let cancelled = Err(Error::new(ErrorKind::Cancelled, "cancelled"));
            (self.queue.events).extend([Event::Stop(ticket), Event::Answer(ticket, cancelled)]);
        }
    }

    /// Forgets a command that waits, or stops the task that it has begun.
    pub(crate) fn withdraw(&mut self, ticket: Ticket) {
        self.queue.waiting.retain(|&(own, ..)| own != ticket);
        match self.queue.task {
            Some((own, _)) if own == ticket => self.stop_task(),
            _ => self.queue.events.push(Event::Stop(ticket)),
        }
        self.pace.has_changed = true;
    }

    /// Pauses and drops any waiting runs and steps, which lets the edits queued behind them through.
    pub(super) fn pause_all(&mut self) {
        self.pause();
        let Queue {
            waiting, events, ..
        } = &mut self.queue;
        waiting.retain(|(ticket, command, _)| {
            events.extend(
                command
                    .sets_out()
                    .then_some(Event::Answer(*ticket, Ok(Answer::Done))),
            );
            !command.sets_out()
        });
    }

    /// For a front end that is ending: all edits that wait are made at the generation reached.
    pub fn close(&mut self) {
        while !self.queue.is_empty() {
            self.stop_task();
            self.pause_all();
            self.apply_waiting();
        }
        // If the cells that are being moved cannot be put down, they stay where they were, so the error can be
        // ignored.
        let _ = self.end_move();
    }
}
