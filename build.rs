//! Gives the Windows executable its icon, version, manifest and screensaver name,
//! and makes the Linux one smaller.

use std::{env, process::Command};

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=assets/icon.ico");
    println!("cargo::rerun-if-changed=assets/windows.manifest");
    if can_pack_relocations() {
        // Bevy's type tables need 6 MB of relocations otherwise.
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
    if env::var_os("CARGO_CFG_WINDOWS").is_none() {
        return Ok(());
    }
    winresource::WindowsResource::new()
        .set_icon("assets/icon.ico")
        .set_manifest_file("assets/windows.manifest")
        .set("ProductName", "Matrix Rain")
        .set("FileDescription", "Matrix Rain")
        // The screensaver dialog shows string 1.
        .append_rc_content("STRINGTABLE\nBEGIN\n1 \"Matrix Rain\"\nEND")
        .compile()
}

/// The loader must be glibc 2.36 or later, which is known only when building for this machine.
fn can_pack_relocations() -> bool {
    let glibc = Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok();
    let minor = glibc.and_then(|output| {
        String::from_utf8_lossy(&output.stdout).trim().strip_prefix("glibc 2.")?.parse().ok()
    });
    env::var("HOST") == env::var("TARGET") && minor >= Some(36)
}
