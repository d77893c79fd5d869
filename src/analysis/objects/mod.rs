//! From cells to the objects that they are.
//!
//! Cells that lie close together are a *group* (`groups`), and groups that come close during a run
//! are a *cluster* (`clusters`). A group or cluster that comes back when it is run alone has a
//! `cycle`, which `split` takes apart into the smallest objects, and `apgcode` names. The `cache`
//! remembers all that for each `shape`.

pub(super) mod apgcode;
pub(super) mod cache;
pub(super) mod clusters;
pub(super) mod cycle;
pub(super) mod groups;
pub(super) mod pose;
pub(super) mod shape;
pub(super) mod union_find;

mod split;
