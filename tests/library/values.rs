//! Patterns, points and rectangles as values.
