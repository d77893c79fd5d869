//! Flights: lone gliders, taken out of the tiles while nothing can reach them.

mod glider;
mod ground;
mod spot;
mod traffic;
