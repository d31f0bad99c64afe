//! Text in, findings out; and masking.
