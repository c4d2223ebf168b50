//! Files are written in a hidden folder beside their destination, and get their names only when
//! all are complete.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use tempfile::{TempDir, TempPath};

use super::plan::Plan;

pub struct Staging(TempDir);

impl Staging {
    pub fn check(plan: &Plan) -> Result<()> {
        for path in (0..plan.file_count()).map(|file| plan.path_of(file)) {
            ensure!(!path.is_dir(), "{} is a folder", path.display());
            ensure!(
                plan.request.force || path.symlink_metadata().is_err(),
                "{} exists; add --force to replace it",
                path.display()
            );
        }
        Ok(())
    }

    pub fn new(plan: &Plan) -> Result<Self> {
        let out = std::path::absolute(&plan.request.out)?;
        let folder = out.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)
            .and_then(|()| tempfile::Builder::new().prefix(".matrix-rain-").tempdir_in(folder))
            .map(Self)
            .with_context(|| format!("cannot write in {}", folder.display()))
    }

    pub fn path_of(&self, file: u32) -> PathBuf {
        self.0.path().join(file.to_string())
    }

    pub fn publish(self, plan: &Plan) -> Result<()> {
        // Another program may have made one of the files meanwhile.
        Self::check(plan)?;
        (0..plan.file_count()).try_for_each(|file| {
            let (draft, path) = (TempPath::try_from_path(self.path_of(file))?, plan.path_of(file));
            let named =
                if plan.request.force { draft.persist(&path) } else { draft.persist_noclobber(&path) };
            named.with_context(|| format!("cannot write {}", path.display()))
        })
    }
}
