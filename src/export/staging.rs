//! Files are written in a hidden folder beside their destination, and get their names only when
//! all are complete.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, ensure};
use tempfile::TempPath;

use super::{
    format::{Format, number_in},
    plan::Plan,
};
use crate::platform::{
    files::{follow_links, write_atomically},
    scratch::Scratch,
};

pub struct Staging(Scratch);

impl Staging {
    /// Fails if any destination is not a plain file, or exists and may not be replaced.
    pub fn check(plan: &Plan) -> Result<()> {
        for path in (0..plan.file_count()).map(|file| plan.path_of(file)) {
            ensure!(!path.is_dir(), "{} is a folder", path.display());
            ensure!(path.is_file() || !path.exists(), "{} is not a plain file", path.display());
            ensure!(
                plan.job.force || path.symlink_metadata().is_err(),
                "{} exists; add --force to replace it",
                path.display()
            );
        }
        Ok(())
    }

    pub fn new(plan: &Plan) -> Result<Self> {
        let out = follow_links(&plan.job.out)?;
        let folder = out.parent().unwrap_or(Path::new("."));
        Scratch::new_in(folder).map(Self).with_context(|| format!("cannot write in {}", folder.display()))
    }

    pub fn path_of(&self, file: u32) -> PathBuf {
        self.0.path().join(file.to_string())
    }

    /// Moves the files to their destinations. Returns a notice if they replaced part of an earlier sequence,
    /// whose other frames remain.
    pub fn publish(self, plan: &Plan) -> Result<Option<String>> {
        // The files may have taken hours to render, so they are kept if they cannot be moved.
        self.name_files(plan)
            .map_err(|error| anyhow!("{error:#}\nWhat was rendered is kept in {}", self.0.keep().display()))
    }

    fn name_files(&self, plan: &Plan) -> Result<Option<String>> {
        // Another program may have made one of the files meanwhile.
        Self::check(plan)?;
        let replaces_any = (0..plan.file_count()).any(|file| plan.path_of(file).exists());
        for file in 0..plan.file_count() {
            let mut staged = TempPath::try_from_path(self.path_of(file))?;
            let path = plan.path_of(file);
            staged.disable_cleanup(true);
            let target = follow_links(&path)?;
            if path.is_symlink() && target.parent() != self.0.path().parent() {
                // One frame's link may lead to another disk, where a rename would fail.
                write_atomically(&target, &fs::read(staged)?)?;
                continue;
            }
            let named =
                if plan.job.force { staged.persist(target) } else { staged.persist_noclobber(target) };
            named.with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(if replaces_any { self.leftovers(plan) } else { None })
    }

    /// A notice about files that match the sequence's pattern, but that this export did not write.
    fn leftovers(&self, plan: &Plan) -> Option<String> {
        if plan.format != Format::Sequence {
            return None;
        }
        let written = plan.first_frame..plan.first_frame + u64::from(plan.file_count());
        let folder = self.0.path().parent()?;
        let mut others: Vec<(u64, String)> = Vec::new();
        for entry in fs::read_dir(folder).ok()?.flatten() {
            if let Ok(name) = entry.file_name().into_string()
                && let Some(number) = number_in(&plan.job.out, &name)
                && !written.contains(&number)
            {
                others.push((number, name));
            }
        }
        others.sort();
        Some(match others.as_slice() {
            [] => return None,
            [(_, only)] => format!("{only} is left from an earlier run."),
            [(_, first), .., (_, last)] => {
                format!("{} frames are left from an earlier run: {first} to {last}.", others.len())
            }
        })
    }
}
