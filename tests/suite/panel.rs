//! The panel's logic, with no display. `linux/panel.rs` has what only a real window can show.

use matrix_rain::internals::Request;

use crate::support::{Home, assert_mentions, live::FILE, panel::Panel};

const FIRST_ROW: f32 = 171.0;
/// Where two swatches are, along the first row of the Color tab.
const BLUE: f32 = 291.0;
const RED: f32 = 351.0;

fn choose_color(panel: &mut Panel, swatch: f32) {
    panel.press("Color");
    panel.click(swatch, FIRST_ROW);
}

fn type_a_bad_color(panel: &mut Panel) {
    panel.press("Color");
    panel.click(450.0, 203.0);
    panel.type_text("xx");
    assert_mentions(&panel.words(), &["xx"]);
}

#[test]
fn cancel_restores_and_reset_returns_to_the_defaults() {
    let home = Home::new();
    home.write(FILE, "color = 'red'\n");
    let mut panel = Panel::open(&home, "windowed=true");
    let before = panel.0.settings().clone();
    panel.press("Reset");
    assert_eq!(panel.0.settings().color.to_string(), "green");
    panel.request(Request::Back);
    assert!(!panel.is_open() && *panel.0.settings() == before);
    assert_eq!(home.read(FILE), "color = 'red'\n");

    panel.request(Request::OpenPanel);
    panel.press("Reset");
    panel.press("Save");
    assert_eq!(home.read(FILE), "");
    assert_eq!(home.read("looks/previous.toml"), "color = \"red\"\n");
    assert!(panel.0.settings().windowed, "it stays in its window");
}

#[test]
fn a_list_of_colors_and_the_background_are_picked_by_mouse_and_the_accent_follows() {
    let home = Home::new();
    let mut panel = Panel::open(&home, "");
    choose_color(&mut panel, RED);
    assert!(matches!(panel.fill_of("Save"), [255, 0..100, _]));
    // Adds a color, and turns its hue to blue.
    panel.click(249.0, 203.0);
    panel.click(466.0, 232.0);
    // The background's swatches, under the row for spreading the colors that has now appeared.
    panel.click(335.0, 381.0);
    panel.press("Save");
    let saved = home.read(FILE);
    assert!(
        saved.starts_with("color = \"red,#3") && saved.ends_with("ff\"\nbackground = \"#04122b\"\n"),
        "{saved}"
    );
    assert!(!panel.is_open());
}

#[test]
fn save_refuses_a_bad_value_even_after_another_edit() {
    let home = Home::new();
    let mut panel = Panel::open(&home, "");
    type_a_bad_color(&mut panel);
    panel.click_in_row("Brightness", 400.0);
    assert_ne!(panel.0.settings().brightness, crate::support::settings("").brightness);
    panel.press("Save");
    assert_mentions(&panel.words(), &["xx"]);
    assert!(panel.is_open() && !home.path(FILE).exists());
}

#[test]
fn a_typing_error_goes_when_the_setting_is_changed_from_elsewhere() {
    let home = Home::new();
    let mut panel = Panel::open(&home, "");
    type_a_bad_color(&mut panel);
    panel.0.set("color=blue").unwrap();
    panel.settle();
    assert!(!panel.words().contains("xx"));
    panel.press("Save");
    assert!(!panel.is_open());
}

#[test]
fn a_saved_picture_that_is_missing_does_not_block_save_but_a_newly_typed_one_does() {
    let home = Home::new();
    home.write(FILE, "picture = 'gone.png'\n");
    let mut panel = Panel::open(&home, "");
    assert_mentions(&panel.words(), &["gone.png"]);
    choose_color(&mut panel, BLUE);
    panel.press("Save");
    let saved = "picture = 'gone.png'\ncolor = \"blue\"\n";
    assert_eq!(home.read(FILE), saved);

    panel.request(Request::OpenPanel);
    panel.press("Picture");
    panel.click_in_row("Picture", 300.0);
    panel.type_text("x");
    panel.press("Save");
    assert_mentions(&panel.words(), &["not saved"]);
    assert_eq!(home.read(FILE), saved);
}

#[test]
fn a_question_about_closing_stands_only_until_the_next_edit() {
    let home = Home::new();
    let mut panel = Panel::open(&home, "");
    choose_color(&mut panel, RED);
    for swatch in [BLUE, RED] {
        panel.request(Request::Close);
        assert_mentions(&panel.words(), &["not saved"]);
        choose_color(&mut panel, swatch);
        assert!(!panel.words().contains("not saved"));
    }
    assert!(panel.0.app.should_exit().is_none());
    panel.request(Request::Close);
    panel.0.app.world_mut().write_message(Request::Close);
    let has_quit = (0..3).any(|_| {
        panel.0.app.update();
        panel.0.app.should_exit().is_some()
    });
    assert!(has_quit && !home.path(FILE).exists());
}
