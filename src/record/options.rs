//! The options of a film as a user gives them. The command, Python and the page all fill in this one type.

use std::io::Write;
use std::ops::ControlFlow;

use super::{Film, Form, Recorder, Theme};
use crate::error::Result;
use crate::geometry::Rect;
use crate::support::poll::Progress;
use crate::universe::Universe;

/// Each field is the option of `lifeplane run` that has its name. This type serves our own front ends, and is no
/// stable API.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FilmOptions {
    pub generations: u64,
    pub every: Option<u64>,
    pub window: Option<Rect>,
    pub margin: Option<u64>,
    pub follow: bool,
    pub track: bool,
    pub loops: bool,
    pub sum: bool,
    pub zoom: Option<u64>,
    pub scale: Option<u32>,
    pub theme: Option<Theme>,
    pub fps: Option<f64>,
    pub hold: Option<f64>,
}

#[doc(hidden)]
impl FilmOptions {
    /// The film as far as it can be planned without the cells. A GIF with no `every` gets a stride that suits it.
    pub fn film(&self, form: Form) -> Result<Film> {
        let film = match self.every {
            None if matches!(form, Form::Gif) && !self.loops => {
                Film::for_animation(self.generations)
            }
            every => Film::with_stride(self.generations, every)?,
        };
        let film = self.window.map_or(film, |window| film.with_window(window));
        self.margin
            .map_or(Ok(film), |cells| film.with_margin(cells))
    }

    /// The whole plan, with a window that moves as was asked. For a loop, this runs `universe` to the loop's start.
    pub fn plan(
        &self,
        form: Form,
        universe: &mut Universe,
        poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Film> {
        let film = self.film(form)?;
        match self {
            Self { loops: true, .. } => film.looping(universe, poll),
            Self { track: true, .. } => film.tracking(universe, poll),
            Self { follow: true, .. } => Ok(film.following(universe)),
            _ => Ok(film),
        }
    }

    pub fn recorder<W: Write>(&self, out: W, form: Form, film: Film) -> Recorder<W> {
        let recorder = Recorder::new(out, form, film)
            .zoomed(self.zoom, self.scale)
            .styled(self.theme.unwrap_or_default(), self.fps)
            .holding(self.hold);
        if self.sum {
            recorder.summed()
        } else {
            recorder
        }
    }

    /// The options that have a value, as words of a command, without `-g`. `.part` files hold this text and that of
    /// [`flags`](Self::flags), so their order must stay.
    pub fn values(&self) -> String {
        fn word(name: &str, value: Option<impl ToString>) -> String {
            value.map_or(String::new(), |value| {
                format!(" --{name} {}", value.to_string())
            })
        }
        [
            word("window", self.window),
            word("every", self.every),
            word("zoom", self.zoom),
            word("margin", self.margin),
            word("scale", self.scale),
            word("theme", self.theme),
            word("fps", self.fps),
            word("hold", self.hold),
        ]
        .concat()
    }

    /// The options that are only on or off, as words of a command.
    pub fn flags(&self) -> String {
        let flags = [
            (" --follow", self.follow),
            (" --track", self.track),
            (" --loop", self.loops),
            (" --sum", self.sum),
        ];
        (flags.iter().filter(|flag| flag.1).map(|flag| flag.0)).collect()
    }
}
