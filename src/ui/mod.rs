//! What the user sees and answers.

pub mod ask;
pub mod diff;
pub mod masking;
mod print;
pub mod table;

pub use masking::masked;
pub use print::*;
