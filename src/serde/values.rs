//! `Serialize` and `Deserialize` for the value types.
//!
//! Each type goes through a plain form, and comes back through its constructor. What is stored thus
//! does not depend on private fields, and nothing invalid gets in.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::error::{Error, Result};
use crate::limits::MAX_INPUT_BYTES;
use crate::{Board, Engine, Format, Growth, Input, Kind, Pattern, Point, Rect, Rule, Trend, Turn};

/// Implements both traits for a type, given its form and the way back from it.
macro_rules! through {
    ($type:ty, $form:ty, $to_form:expr, $from_form:expr) => {
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $to_form(self).serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let checked: Result<Self> = $from_form(<$form>::deserialize(deserializer)?);
                checked.map_err(de::Error::custom)
            }
        }
    };
}

/// Implements both traits for an enum, given a copy of it that derives them.
macro_rules! like {
    ($type:ty, $copy:ty) => {
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                <$copy>::serialize(self, serializer)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <$copy>::deserialize(deserializer)
            }
        }
    };
}

through!(Rule, String, Rule::to_string, |text: String| text.parse());
through!(Turn, String, Turn::to_string, |text: String| text.parse());
#[cfg(feature = "pictures")]
through!(
    crate::Theme,
    String,
    crate::Theme::to_string,
    |text: String| text.parse()
);
through!(Engine, String, Engine::to_string, |text: String| text
    .parse());
through!(Point, PointForm, PointForm::of, PointForm::build);
through!(Rect, RectForm, RectForm::of, RectForm::build);
through!(Board, BoardForm, BoardForm::of, BoardForm::build);
through!(Pattern, PatternForm, PatternForm::of, PatternForm::build);
like!(Format, FormatForm);
like!(Kind, KindForm);
like!(Trend, TrendForm);
like!(Growth, GrowthForm);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Point")]
struct PointForm {
    x: i64,
    y: i64,
}

impl PointForm {
    fn of(&Point { x, y }: &Point) -> Self {
        Self { x, y }
    }

    fn build(self) -> Result<Point> {
        Ok(Point::new(self.x, self.y))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Rect")]
struct RectForm {
    x: i64,
    y: i64,
    width: u64,
    height: u64,
}

impl RectForm {
    fn of(rect: &Rect) -> Self {
        Self {
            x: rect.left,
            y: rect.top,
            width: rect.width(),
            height: rect.height(),
        }
    }

    fn build(self) -> Result<Rect> {
        Rect::new((self.x, self.y), self.width, self.height)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Board")]
struct BoardForm<'a> {
    width: usize,
    height: usize,
    cells: Cow<'a, [u8]>,
}

impl<'a> BoardForm<'a> {
    fn of(board: &'a Board) -> Self {
        Self {
            width: board.width(),
            height: board.height(),
            cells: board.as_bytes().into(),
        }
    }

    fn build(self) -> Result<Board> {
        Board::from_bytes(self.width, self.height, self.cells)
    }
}

/// The notes are stored apart from the cells, because a pattern file would break their long lines.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Pattern")]
struct PatternForm {
    rule: Rule,
    generation: u64,
    name: Option<String>,
    author: Option<String>,
    comments: Vec<String>,
    #[serde(serialize_with = "if_readable")]
    cells: String,
}

impl PatternForm {
    fn of(pattern: &Pattern) -> Self {
        let notes = pattern.notes.clone();
        Self {
            rule: pattern.rule,
            generation: pattern.generation,
            name: notes.name,
            author: notes.author,
            comments: notes.comments,
            cells: pattern.states_only().to_string(),
        }
    }

    fn build(self) -> Result<Pattern> {
        let document = Input::marked(self.cells.as_bytes(), None)?.into_document()?;
        let cells = document.pattern().clone();
        if cells != cells.states_only() {
            let message =
                "`cells` has a rule, a generation or notes: give those in their own fields";
            return Err(Error::invalid(message));
        }
        let mut pattern = cells
            .with_rule(self.rule)
            .with_generation(self.generation)
            .with_name(&self.name.unwrap_or_default())
            .with_author(&self.author.unwrap_or_default());
        for comment in &self.comments {
            pattern.notes.add_comment(comment);
        }
        Ok(pattern)
    }
}

fn if_readable<S: Serializer>(cells: &str, serializer: S) -> Result<S::Ok, S::Error> {
    if cells.len() as u64 > MAX_INPUT_BYTES {
        let message = "the pattern's cells take more than the 256 MiB that can be read back";
        return Err(ser::Error::custom(message));
    }
    serializer.serialize_str(cells)
}

// Binary formats store a variant's number, so new variants go last in these four enums.

#[derive(Serialize, Deserialize)]
#[serde(remote = "Format", rename = "Format", rename_all = "kebab-case")]
enum FormatForm {
    Rle,
    Cells,
    Life106,
    Macrocell,
    Json,
    Csv,
    Npy,
    Set,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Kind", rename = "Kind", rename_all = "kebab-case")]
enum KindForm {
    StillLife,
    Oscillator,
    Spaceship,
    Gun,
    Dies,
    Stabilizes,
    Undecided,
    Puffer,
    Rake,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Trend", rename = "Trend", rename_all = "kebab-case")]
enum TrendForm {
    Shrinking,
    Steady,
    Growing,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Growth", rename = "Growth", rename_all = "kebab-case")]
enum GrowthForm {
    Linear,
    Quadratic,
}
