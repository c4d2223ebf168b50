//! Every way in which the settings can change while the rain runs.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::layers::Layers;
use crate::settings::{MAX_DENSITY, MAX_ZOOM, Setting, Settings, choices::Preset, overrides::Overrides};

const ZOOM_PER_NOTCH: f32 = 0.5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    /// Edits a setting for this run, unless it is saved later. The edit stays even if it names a file that
    /// cannot be used.
    Set {
        name: String,
        value: String,
    },
    Denser,
    Sparser,
    /// Changes the zoom speed by this many notches of the mouse wheel.
    Zoom(i32),
    NextColor,
    ToggleParticles,
    ChoosePreset(Preset),
    NextLook,
    PreviousLook,
    /// Goes back to the saved settings.
    Revert,
    /// Like `Set`, but `CancelDraft` takes it back.
    Draft {
        name: String,
        value: String,
    },
    /// Drafts the default look. Content and System settings stay.
    DraftDefaults,
    CancelDraft,
    /// Replaces the draft with that of a panel in another process.
    MirrorDraft(MirroredDraft),
    /// Copies the file at `path` to the user's looks, and chooses that look.
    ImportLook {
        path: PathBuf,
        as_draft: bool,
    },
    Save,
    SaveAs {
        name: String,
    },
    /// The file or a look has changed on disk.
    Reload,
}

/// The draft of a panel in another process.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MirroredDraft {
    pub draft: Overrides,
    /// Whether the draft began with Reset.
    pub is_reset: bool,
    /// Whether the panel has just saved the draft, whose values then stay in force here.
    pub is_saved: bool,
}

impl Change {
    pub fn writes_a_file(&self) -> bool {
        matches!(self, Self::Save | Self::SaveAs { .. } | Self::ImportLook { .. })
    }
}

impl Layers {
    /// Carries out a change. Returns a caption that confirms it, if it needs one.
    pub fn apply(&mut self, change: &Change) -> Result<Option<String>> {
        let before = self.resolve();
        let caption = match change {
            Change::Set { name, value } => {
                self.edit(Setting::find(name)?, value)?;
                return Ok(None);
            }
            Change::Draft { name, value } => {
                self.edit_draft(Setting::find(name)?, value)?;
                return Ok(None);
            }
            Change::DraftDefaults => {
                self.edit_draft(Setting::preset(), &Preset::Classic.to_string())?;
                self.draft_is_reset = true;
                return Ok(None);
            }
            Change::CancelDraft => {
                self.drop_draft();
                return Ok(None);
            }
            Change::MirrorDraft(MirroredDraft { draft, is_reset, is_saved }) => {
                self.reload_looks();
                self.mirror_draft(draft, *is_reset);
                if *is_saved {
                    self.follow_save()?;
                }
                return Ok(None);
            }
            Change::ImportLook { path, as_draft } => {
                let (name, caption) = self.import_look(path).context("cannot use the look")?;
                if *as_draft {
                    self.edit_draft(Setting::preset(), &name.to_string())?;
                } else {
                    self.edit(Setting::preset(), &name.to_string())?;
                }
                caption
            }
            Change::Denser => self.set_density(before.density + 1)?,
            Change::Sparser => self.set_density(before.density - 1)?,
            Change::Zoom(notches) => {
                let zoom = ((before.zoom / ZOOM_PER_NOTCH).round() + *notches as f32) * ZOOM_PER_NOTCH;
                format!("Zoom {}", self.edit_named("zoom", zoom.clamp(0.0, MAX_ZOOM))?)
            }
            Change::NextColor => format!("Color: {}", self.edit_named("color", before.color.next_scheme())?),
            Change::ToggleParticles => {
                let state = if before.particles { "off" } else { "on" };
                format!("Particles {}", self.edit_named("particles", state)?)
            }
            Change::ChoosePreset(preset) => format!("Look: {}", self.edit_named("preset", preset)?),
            Change::NextLook => self.step_look(&before, 1)?,
            Change::PreviousLook => self.step_look(&before, -1)?,
            Change::Revert => {
                self.revert();
                "Your saved settings".into()
            }
            Change::Save => self.save().context("not saved")?,
            Change::SaveAs { name } => self.save_as(name).context("not saved")?,
            Change::Reload => {
                self.reload()?;
                self.check_look()?;
                // Our own Save also changes the file, so show a caption only if a setting changed.
                return Ok((self.resolve() != before).then(|| "Settings reloaded".into()));
            }
        };
        Ok(Some(caption))
    }

    /// Takes over another process's draft. Each value that differs from the previous draft gets a new stamp,
    /// since the user has just asked for it there.
    fn mirror_draft(&mut self, draft: &Overrides, is_reset: bool) {
        let stamp = self.new_stamp();
        let old = std::mem::replace(&mut self.draft, draft.clone());
        self.history.draft.record(stamp, |setting| old.get(setting) != draft.get(setting));
        self.draft_is_reset = is_reset;
    }

    /// Edits the setting called `name`, and hands `value` back for the caption.
    fn edit_named<T: ToString>(&mut self, name: &str, value: T) -> Result<T> {
        self.edit(Setting::find(name)?, &value.to_string())?;
        Ok(value)
    }

    fn set_density(&mut self, level: u32) -> Result<String> {
        let level = self.edit_named("density", level.clamp(1, MAX_DENSITY))?;
        Ok(format!("Density {level} of {MAX_DENSITY}"))
    }

    /// Chooses the look that is `step` places after the present one, wrapping around. Returns a caption.
    fn step_look(&mut self, before: &Settings, step: isize) -> Result<String> {
        let names = self.looks.usable_names();
        let current = names.iter().position(|name| *name == before.preset).unwrap_or(0);
        let next = (current as isize + step)
            .checked_rem_euclid(names.len() as isize)
            .context("every look is broken")?;
        Ok(format!("Look: {}", self.edit_named("preset", &names[next as usize])?))
    }
}
