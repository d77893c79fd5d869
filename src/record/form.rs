//! The kinds of output that a recorder can write: cells, statistics, pictures or text.

use std::io::Write;

use crate::error::Result;
use crate::format::Format;
use crate::geometry::Rect;
use crate::universe::Universe;

/// What a [`Recorder`](crate::Recorder) writes of each frame.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Form {
    /// The cells. A series of [`Format::Npy`] is one array of shape (T, H, W), and [`Format::Csv`]
    /// holds no series.
    Cells(Format),
    /// CSV: `generation,population,x,y,width,height`.
    Stats,
    /// The same with the rule and the engine, as a JSON object on each line.
    StatsJson,
    /// A picture. It holds no series.
    #[cfg(feature = "pictures")]
    Png,
    /// An animation.
    #[cfg(feature = "pictures")]
    Gif,
    /// Whatever this function writes, given the window. An empty line separates the frames.
    Text(fn(&Universe, Option<Rect>, &mut dyn Write) -> Result<()>),
}

impl Form {
    /// Whether it is an array or a picture. All its frames have one size, and it can be zoomed.
    #[doc(hidden)]
    pub fn needs_window(self) -> bool {
        self.is_array() || self.is_picture()
    }

    /// Whether it says where each cell lies on the plane.
    #[doc(hidden)]
    pub fn holds_position(self) -> bool {
        use Format::{Life106, Macrocell, Rle, Set};
        matches!(self, Self::Cells(Rle | Macrocell | Life106 | Set))
    }

    /// The box around all that this form shows of `universe`. Only a picture shows the marks too.
    pub(super) fn shown(self, universe: &Universe) -> Option<Rect> {
        match self.is_picture() {
            true => universe.extent(),
            false => universe.bounds(),
        }
    }

    pub(super) fn is_array(self) -> bool {
        matches!(self, Self::Cells(Format::Json | Format::Csv | Format::Npy))
    }

    pub(super) fn is_picture(self) -> bool {
        !matches!(
            self,
            Self::Cells(_) | Self::Stats | Self::StatsJson | Self::Text(_)
        )
    }
}
