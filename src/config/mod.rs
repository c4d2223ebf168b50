//! The user's configuration: the settings file, their saved looks, and each change that can be made while
//! the rain runs.

pub mod change;
mod document;
pub mod file;
pub mod layers;
pub mod looks;
pub mod manual;
pub mod paths;
pub mod save;
mod syntax;
