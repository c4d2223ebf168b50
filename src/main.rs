//! The desktop program.

// No console window on a double-click. `platform::prepare` reconnects to a terminal's.
#![windows_subsystem = "windows"]

fn main() -> std::process::ExitCode {
    matrix_rain::internals::main()
}
