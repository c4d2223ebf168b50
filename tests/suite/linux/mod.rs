//! The real binary on real X servers, under sway, and as a Windows program under Wine.

mod driver;
mod endurance;
mod failures;
mod monitors;
mod panel;
mod saver;
mod screen;
mod sway;
mod window;
mod wine;
