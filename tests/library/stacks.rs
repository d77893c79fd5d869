//! Many boards of one size, stepped together.
