//! The viewer as a link, and as a *snapshot*: a link of any length, which brings a tab back after a reload.

use std::sync::Arc;

use flate2::Compression;

use super::camera::{Camera, Screen};
use super::fragment::{Link, VERSION, pack, text_of};
use super::queue::Answer;
use super::{Command, Viewer};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Rect;
use crate::limits::{MAX_INPUT_BYTES, MAX_LINK_BYTES, MAX_LINK_LENGTH};
use crate::pattern::Pattern;
use crate::support::text::grouped;

/// A link shows a board whole if no side of it is longer than this.
const LONGEST_FITTED_SIDE: u64 = 32;

/// The size of the plane in the iframe that page/share.js offers for embedding.
const EMBEDDED: Screen = Screen {
    width: 480,
    height: 310,
    is_terminal: false,
};

/// A cache of the last snapshot's starting state, with its name and its packed cells.
pub(super) type PackedOrigin = Option<(Arc<Pattern>, Option<String>, String)>;

impl Viewer {
    /// Makes links to the present state. If the present has too many cells, the links hold the latest edit instead, and
    /// run forward from it when opened.
    pub(super) fn links(&mut self) -> Result<Answer> {
        let states = [self.timeline.present(), self.timeline.origin()];
        // Every node takes at least a byte of text, so a tree with too many nodes is ruled out without writing it.
        let candidates = states
            .iter()
            .filter(|it| it.tree.len() as u64 <= MAX_LINK_BYTES / 2);
        let mut links = candidates.filter_map(|state| {
            let text = text_of(&self.named(state))
                .ok()
                .filter(|it| it.len() as u64 <= MAX_LINK_BYTES)?;
            let cells = pack(&text, Compression::default()).ok()?;
            let whole = self.link_from(state, Some(self.view.camera), &cells);
            let embedded = format!(
                "embed&{}",
                self.link_from(state, self.embedded_view(), &cells)
            );
            (whole.len().max(embedded.len()) <= MAX_LINK_LENGTH)
                .then_some(Answer::Links { whole, embedded })
        });
        links.next().ok_or_else(|| {
            let most = grouped(MAX_LINK_LENGTH as u64);
            let message = format!(
                "this pattern is too large for a link of {most} characters: save it as a file"
            );
            Error::new(ErrorKind::TooLarge, message)
        })
    }

    /// A view that fits the visible cells into the embedded viewer's small screen. `None` if the whole pattern is
    /// visible: a link with no view fits the pattern to an iframe of any size.
    fn embedded_view(&self) -> Option<Camera> {
        let (mut camera, all) = (self.view.camera, self.universe().extent()?);
        let shown = all.intersection(self.visible()).unwrap_or(self.visible());
        camera.resize(EMBEDDED);
        camera.fit(shown, self.scale());
        (shown != all).then_some(camera)
    }

    /// The whole state, for [`restore`](Self::restore). Between edits it costs little.
    ///
    /// # Errors
    ///
    /// If the cells are too many for a file.
    pub fn snapshot(&mut self) -> Result<String> {
        let (origin, drawing) = (self.timeline.origin(), self.timeline.drawing());
        let name = self.name().map(String::from);
        let cells = match self.packed_origin.take() {
            Some((known, called, cells)) if Arc::ptr_eq(&known, &origin) && called == name => cells,
            _ => pack(&text_of(&self.named(&origin))?, Compression::fast())?,
        };
        let mut snapshot = self.link_from(&origin, Some(self.view.camera), &cells);
        let drawings = &self.timeline.drawings;
        let key = drawing.and_then(|id| drawings.newest_key(id));
        snapshot.extend(key.map(|key| format!("&drawing={key}")));
        snapshot.extend(
            drawing
                .filter(|&id| drawings.is_behind(id))
                .map(|_| "&edited"),
        );
        self.packed_origin = Some((origin, name, cells));
        Ok(snapshot)
    }

    /// The cells come last, so that a truncated link fails to unpack instead of silently losing a field.
    fn link_from(&self, start: &Pattern, view: Option<Camera>, cells: &str) -> String {
        let mut link = format!("v={VERSION}");
        link.extend(
            view.map(|view| format!("&at={}&scale={}", view.centre(), view.scale() as f32)),
        );
        link += &format!("&speed={}", self.pace.speed);
        let generation = self.timeline.generation();
        if generation != start.generation {
            link += &format!("&gen={generation}");
        }
        if let Some(window) = self.timeline.window().filter(|_| start.rule.grid.is_none()) {
            link += &format!("&board={window}");
        }
        let flags = [
            ("&run", self.pace.is_running),
            ("&follow", self.view.follow.is_some()),
            ("&trails", self.view.trails.is_some()),
            ("&fates", self.view.shows_fates),
        ];
        link.extend(flags.iter().filter(|flag| flag.1).map(|flag| flag.0));
        link + "&cells=" + cells
    }

    pub(super) fn open_link(&mut self, text: &str) -> Result<()> {
        let link = match text.len() {
            ..=MAX_LINK_LENGTH => Link::parse(text, MAX_LINK_BYTES),
            _ => Err(Error::new(ErrorKind::TooLarge, "it is too long")),
        };
        // If the user has edited nothing, the pattern that the link replaces is not worth keeping for an undo.
        let is_untouched = self.edits() == 0;
        (link.and_then(|mut link| self.show(&mut link)))
            .map_err(|error| error.about("this link cannot be opened"))?;
        // The link may have been made on a larger screen.
        let is_small = |board: Rect| board.width().max(board.height()) <= LONGEST_FITTED_SIDE;
        if (self.board()).is_some_and(|board| is_small(board) && !self.view.camera.shows(board)) {
            self.fit();
        }
        if is_untouched {
            self.undo_stack.forget();
        }
        Ok(())
    }

    /// Restores a snapshot or the record of a drawing, and clears the undo stack. If the snapshot has edits that never
    /// reached the store, they are queued for storing.
    ///
    /// # Errors
    ///
    /// If it is damaged.
    pub fn restore(&mut self, snapshot: &str) -> Result<()> {
        if snapshot.starts_with('{') {
            self.open_drawing(snapshot.as_bytes())?;
        } else {
            let mut link = Link::parse(snapshot, MAX_INPUT_BYTES)?;
            self.show(&mut link)?;
            let drawings = &mut self.timeline.drawings;
            let known = link.drawing.as_deref().map(|key| drawings.of_key(key));
            let drawing = known.or_else(|| link.has("edited").then(|| drawings.begin()));
            self.timeline.adopt(link.board, drawing);
            if let Some(id) = drawing.filter(|_| link.has("edited")) {
                let content = self.timeline.drawings.content(id);
                self.timeline.drawings.want(id, content);
            }
        }
        self.undo_stack.forget();
        Ok(())
    }

    fn show(&mut self, link: &mut Link) -> Result<()> {
        let (document, is_array) = link.take_document()?;
        let generation = link.generation.unwrap_or(document.pattern().generation);
        if generation < document.pattern().generation {
            return Err(Error::invalid(
                "`gen` is before the generation of the cells",
            ));
        }
        self.open_document(&document, is_array)?;

        self.timeline.adopt(link.board, None);
        self.fit();
        self.view.shows_fates |= link.has("fates");
        self.set_trails(link.has("trails"));
        self.set_speed(link.speed.unwrap_or(self.pace.speed));
        if link.has("follow") {
            self.begin_following();
        }
        // The link's centre is for its target generation. A view that follows the pattern moves there during the run,
        // so it must not start there.
        let camera = &mut self.view.camera;
        if let Some(centre) =
            (link.centre).filter(|_| self.view.follow.is_none() || link.generation.is_none())
        {
            camera.look_at(Rect::of_cell(centre));
        }
        if let Some(scale) = link.scale {
            camera.magnify(scale / camera.scale(), camera.middle());
        }
        self.run_again_to(generation);
        if link.centre.is_none() && link.scale.is_none() {
            self.queue.push_front(Command::Fit, self.view.camera);
        }
        if link.has("run") {
            self.run();
        }
        Ok(())
    }
}
