//! The list of the user's drawings, and its keys.

use crossterm::event::KeyCode;
use lifeplane::viewer::{Command, Header, Viewer};

use crate::cli::drawings::Folder;
use crate::cli::failure::Outcome;

pub struct List {
    /// Newest first.
    pub drawings: Vec<Header>,
    pub chosen: usize,
    pub question: Option<Question>,
    /// How many changes the viewer had stored when the list was read.
    read_at: u64,
}

/// The question that the user is answering. The first field is the drawing's key.
pub enum Question {
    /// With the name that has been typed so far.
    Name(String, String),
    Delete(String),
}

fn read(folder: &Folder) -> Outcome<Vec<Header>> {
    let lines = folder.list()?;
    let mut drawings: Vec<Header> = lines
        .split(|&byte| byte == b'\n')
        .flat_map(Header::read)
        .collect();
    drawings.sort_by_key(|drawing| std::cmp::Reverse(drawing.time));
    Ok(drawings)
}

impl List {
    pub fn new(folder: &Folder, viewer: &Viewer) -> Outcome<Self> {
        Ok(Self {
            drawings: read(folder)?,
            chosen: 0,
            question: None,
            read_at: viewer.storage().changes,
        })
    }

    /// Reads the list again if the viewer has changed it, unless a question is open.
    pub fn refresh(&mut self, folder: &Folder, viewer: &Viewer) {
        if self.question.is_none()
            && self.read_at != viewer.storage().changes
            && let Ok(fresh) = Self::new(folder, viewer)
        {
            *self = fresh;
        }
    }

    /// Returns whether the list stays open.
    pub fn press(&mut self, key: KeyCode, folder: &Folder, viewer: &mut Viewer) -> Outcome<bool> {
        let chosen = self.drawings.get(self.chosen).map(|it| it.key.clone());
        match (self.question.take(), key, chosen) {
            (Some(Question::Name(key, name)), KeyCode::Enter, _) => {
                let input = folder.read(&key)?;
                viewer.send(Command::RenameDrawing { input, name })?;
            }
            (Some(Question::Name(..)), KeyCode::Esc, _) => {}
            (Some(Question::Name(key, mut name)), typed, _) => {
                match typed {
                    KeyCode::Backspace => _ = name.pop(),
                    KeyCode::Char(c) if !c.is_control() => name.push(c),
                    _ => {}
                }
                self.question = Some(Question::Name(key, name));
            }
            (Some(Question::Delete(key)), KeyCode::Char('y'), _) => {
                viewer.send(Command::DeleteDrawing { key })?
            }
            (Some(Question::Delete(_)), ..) => {}
            (None, KeyCode::Esc | KeyCode::Char('q' | 'd'), _) => return Ok(false),
            (None, KeyCode::Up | KeyCode::Char('k'), _) => {
                self.chosen = self.chosen.saturating_sub(1)
            }
            (None, KeyCode::Down | KeyCode::Char('j'), Some(_)) => {
                self.chosen = (self.chosen + 1).min(self.drawings.len() - 1);
            }
            (None, KeyCode::Enter, Some(key)) => {
                let input = folder.read(&key)?;
                viewer.send(Command::OpenDrawing { input })?;
                return Ok(false);
            }
            (None, KeyCode::Char('r'), Some(key)) => {
                self.question = Some(Question::Name(key, String::new()))
            }
            (None, KeyCode::Char('x') | KeyCode::Delete, Some(key)) => {
                self.question = Some(Question::Delete(key))
            }
            _ => {}
        }
        Ok(true)
    }
}
