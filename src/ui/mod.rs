//! What the user sees and answers.

pub mod ask;
pub mod diff;
pub mod masking;
mod menu;
mod print;
mod progress;
pub mod table;

pub use masking::masked;
pub use print::*;
pub use progress::Progress;
