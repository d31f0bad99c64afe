//! The detectors, through their public interface. Every secret here is made up while the test runs.

#[allow(dead_code, reason = "shared with the library, which uses all of it")]
#[path = "../../src/detect/alphabet.rs"]
mod alphabet;
#[path = "../../build/shapes.rs"]
mod shapes;

mod formats;
mod masking;
mod options;
mod personal;
mod secrets;
mod support;
mod terms;
