//! The options that say how pictures look.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use lifeplane::{Picture, Theme};

use crate::cli::failure::{Failure, Outcome};
use crate::cli::output::To;

#[derive(clap::Args)]
pub struct PictureArgs {
    /// Pixels for each cell, or each square of --zoom, in png and gif [default: what fits]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub scale: Option<u32>,
    /// The colours of png and gif [default: dark]
    #[arg(long, ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(["dark", "light"]).try_map(|name| name.parse::<Theme>()))]
    pub theme: Option<Theme>,
    /// Frames a second of an animation, up to 50 [default: 14, and fewer for a short run of a board]
    #[arg(long, value_name = "N", value_parser = fps, allow_negative_numbers = true)]
    pub fps: Option<f64>,
}

impl PictureArgs {
    /// Refuses options that would have no effect on the form.
    pub fn check(&self, to: To, is_animated: bool) -> Outcome {
        let is_picture = matches!(to, To::Png | To::Gif);
        let fault = if self.scale.is_some() && !is_picture {
            "--scale is for png and gif, not for"
        } else if self.theme.is_some() && !is_picture {
            "--theme is for png and gif, not for"
        } else if self.fps.is_some() && !(is_picture && is_animated) {
            "--fps is for an animation, such as a gif, not for"
        } else {
            return Ok(());
        };
        Err(Failure::usage(format!("{fault} {}", to.name())))
    }
}

fn fps(text: &str) -> Result<f64, String> {
    let fps: f64 = text.parse().map_err(|_| "expected a number")?;
    let checked =
        lifeplane::Rect::new((0, 0), 1, 1).and_then(|cell| Picture::fit(cell).with_fps(fps));
    checked.map(|_| fps).map_err(|error| error.to_string())
}
