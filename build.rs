//! Gives the Windows executable its icon, version, manifest and screensaver name.

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=assets/icon.ico");
    println!("cargo::rerun-if-changed=assets/windows.manifest");
    if std::env::var_os("CARGO_CFG_WINDOWS").is_none() {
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
