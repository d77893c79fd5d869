//! The built-in patterns that match a search, each with a small picture.

use serde_json::{Value, json};

use crate::error::Result;
use crate::pattern::Pattern;
use crate::viewer::thumbnail;

const MOST_SHOWN: usize = 60;

/// Without `text`, the best-known patterns.
pub(super) fn search(text: &str) -> Result<Value> {
    let names: Vec<&str> = match text.trim() {
        "" => Pattern::names().collect(),
        text => Pattern::search_names(text).collect(),
    };
    let shown: Result<Vec<Value>> = names
        .iter()
        .take(MOST_SHOWN)
        .map(|name| entry(name))
        .collect();
    Ok(json!({"count": names.len(), "patterns": shown?}))
}

fn entry(name: &str) -> Result<Value> {
    let pattern = Pattern::named(name)?;
    Ok(json!({
        "name": name,
        "title": pattern.name().unwrap_or(name),
        "about": pattern.comments().next(),
        "author": pattern.author(),
        "picture": thumbnail(&pattern)?,
    }))
}
