//! Every way in which the settings can change while the rain runs.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::layers::Layers;
use crate::settings::{MAX_DENSITY, MAX_ZOOM, Setting, Settings, choices::Preset, overrides::Overrides};

const ZOOM_PER_NOTCH: f32 = 0.5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    /// Lasts for this run, unless it is saved. It holds even if a file that it names cannot be used.
    Set {
        name: String,
        value: String,
    },
    Denser,
    Sparser,
    /// By this many notches of the mouse wheel.
    Zoom(i32),
    NextColor,
    ToggleParticles,
    ChoosePreset(Preset),
    NextLook,
    PreviousLook,
    /// Goes back to the saved settings.
    Revert,
    /// Like `Set`, until `CancelDraft`.
    Draft {
        name: String,
        value: String,
    },
    /// Drafts the default look. Content and System settings stay.
    DraftDefaults,
    CancelDraft,
    MirrorDraft(MirroredDraft),
    /// Copies this file to the user's looks, and chooses it.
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

/// The draft of a panel in another process. Once that is saved, it stays as edits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MirroredDraft {
    pub draft: Overrides,
    pub is_reset: bool,
    pub is_saved: bool,
}

impl Change {
    pub fn writes_a_file(&self) -> bool {
        matches!(self, Self::Save | Self::SaveAs { .. } | Self::ImportLook { .. })
    }
}

impl Layers {
    /// Returns a caption that confirms the change, if it needs one.
    pub fn apply(&mut self, change: &Change) -> Result<Option<String>> {
        let now = self.resolve();
        let caption = match change {
            Change::Set { name, value } => return self.edit(Setting::find(name)?, value).map(|()| None),
            Change::Draft { name, value } => {
                return self.edit_draft(Setting::find(name)?, value).map(|()| None);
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
                let choose = if *as_draft { Self::edit_draft } else { Self::edit };
                choose(self, Setting::preset(), &name.to_string())?;
                caption
            }
            Change::Denser => self.set_density(now.density + 1)?,
            Change::Sparser => self.set_density(now.density - 1)?,
            Change::Zoom(notches) => {
                let zoom = ((now.zoom / ZOOM_PER_NOTCH).round() + *notches as f32) * ZOOM_PER_NOTCH;
                format!("Zoom {}", self.set("zoom", zoom.clamp(0.0, MAX_ZOOM))?)
            }
            Change::NextColor => format!("Color: {}", self.set("color", now.color.next_scheme())?),
            Change::ToggleParticles => {
                format!("Particles {}", self.set("particles", if now.particles { "off" } else { "on" })?)
            }
            Change::ChoosePreset(preset) => format!("Look: {}", self.set("preset", preset)?),
            Change::NextLook => self.step_look(&now, 1)?,
            Change::PreviousLook => self.step_look(&now, -1)?,
            Change::Revert => {
                self.revert();
                "Your saved settings".into()
            }
            Change::Save => self.save().context("not saved")?,
            Change::SaveAs { name } => self.save_as(name).context("not saved")?,
            Change::Reload => {
                self.reload()?;
                self.check_look()?;
                // Our own Save changes the file too.
                return Ok((self.resolve() != now).then(|| "Settings reloaded".into()));
            }
        };
        Ok(Some(caption))
    }

    /// Each value that differs from the last draft's has just been asked for in the other process.
    fn mirror_draft(&mut self, draft: &Overrides, is_reset: bool) {
        let (stamp, old) = (self.new_stamp(), std::mem::replace(&mut self.draft, draft.clone()));
        self.history.draft.record(stamp, |setting| old.get(setting) != draft.get(setting));
        self.draft_is_reset = is_reset;
    }

    fn set<T: ToString>(&mut self, name: &str, value: T) -> Result<T> {
        self.edit(Setting::find(name)?, &value.to_string())?;
        Ok(value)
    }

    fn set_density(&mut self, level: u32) -> Result<String> {
        Ok(format!("Density {} of {MAX_DENSITY}", self.set("density", level.clamp(1, MAX_DENSITY))?))
    }

    fn step_look(&mut self, now: &Settings, step: isize) -> Result<String> {
        let names = self.looks.usable_names();
        let current = names.iter().position(|name| *name == now.preset).unwrap_or(0);
        let next = (current as isize + step)
            .checked_rem_euclid(names.len() as isize)
            .context("every look is broken")?;
        Ok(format!("Look: {}", self.set("preset", &names[next as usize])?))
    }
}
