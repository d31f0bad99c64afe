//! What the client reads and sends by itself, where no hook sees the text.

mod attachment;
pub mod changes;
pub mod definitions;
mod finder;
pub mod git_status;
pub mod instructions;
pub mod mentions;
pub mod token_count;

pub use attachment::Attachment;
