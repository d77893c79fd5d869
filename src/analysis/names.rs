//! The common names of objects.

pub(super) fn common_name(apgcode: &str) -> Option<&'static str> {
    crate::format::names::name_of(apgcode)
}
