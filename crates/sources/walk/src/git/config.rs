//! The few settings of git's that decide what is in scope, from all the places where git looks.

use std::env::var_os;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use gix_config::file::{Metadata, includes, init};
use gix_config::path::interpolate;
use gix_config::{File, Source};
use gix_ref::FullNameRef;

use super::files::read_file;

#[derive(Debug)]
pub(super) struct Settings {
    pub excludes_file: Option<PathBuf>,
    pub ignore_case: bool,
    /// git on macOS joins accents to their letters in the names that it reads from the disk.
    pub precompose: bool,
    pub bare: bool,
    pub hash_length: usize,
}

impl Settings {
    /// `own` and `common` are the working tree's git folders. A file that git could not parse is
    /// passed over, which can only bring more into scope.
    pub fn read(own: &Path, common: &Path) -> Self {
        let home = var_os("HOME").map(PathBuf::from);
        let paths = interpolate::Context {
            home_dir: home.as_deref(),
            git_install_dir: None,
            home_for_user: Some(home_for_user),
        };
        let plain = init::Options { lossy: true, ..init::Options::default() };
        let load = |source: Source, folder: &Path| {
            let path = folder.join(source.storage_location(&mut |name| var_os(name))?);
            let mut bytes = read_file(&path)?;
            File::from_bytes_owned(&mut bytes, Metadata::from(source).at(path), plain).ok()
        };
        let is_on = |file: &File, key: &str| matches!(file.boolean(key), Ok(Some(true)));
        let local = load(Source::Local, common).unwrap_or_default();
        let is_sha256 =
            local.string("extensions.objectFormat").is_some_and(|name| name == "sha256");
        let per_worktree = is_on(&local, "extensions.worktreeConfig");

        // The library's own list of sources starts by running git, which takes milliseconds.
        let shared = [Source::System, Source::Git, Source::User];
        let files = (shared.into_iter().filter_map(|source| load(source, Path::new(""))))
            .chain([local])
            .chain(per_worktree.then(|| load(Source::Worktree, own)).flatten())
            .chain(File::from_env(plain).ok().flatten());
        let mut all = File::default();
        for file in files {
            let _ = all.append(file);
        }

        let head = read_file(&own.join("HEAD")).unwrap_or_default();
        let branch = head.strip_prefix(b"ref:").map(|name| name.trim_ascii().as_bstr());
        let branch_name = branch.and_then(|name| <&FullNameRef>::try_from(name).ok());
        let conditions = includes::conditional::Context { git_dir: Some(own), branch_name };
        let includes = includes::Options::follow(paths, conditions);
        let _ = all.resolve_includes(init::Options { includes, ..plain });

        let excludes_file = match all.path("core.excludesFile") {
            Some(path) => path.interpolate(paths).ok(),
            None => match var_os("XDG_CONFIG_HOME").filter(|folder| !folder.is_empty()) {
                Some(folder) => Some(Path::new(&folder).join("git/ignore")),
                None => home.as_ref().map(|home| home.join(".config/git/ignore")),
            },
        };
        Self {
            excludes_file,
            ignore_case: is_on(&all, "core.ignoreCase"),
            precompose: cfg!(target_os = "macos") && is_on(&all, "core.precomposeUnicode"),
            bare: is_on(&all, "core.bare"),
            hash_length: if is_sha256 { 32 } else { 20 },
        }
    }
}

/// The folder that `~name` stands for. A static program cannot load the C library's plug-ins for
/// users, so it reads their file.
fn home_for_user(name: &str) -> Option<PathBuf> {
    if !cfg!(target_feature = "crt-static") {
        return interpolate::home_for_user(name);
    }
    let users = std::fs::read_to_string("/etc/passwd").ok()?;
    let entry = users.lines().find(|entry| entry.split(':').next() == Some(name))?;
    entry.split(':').nth(5).map(PathBuf::from)
}

/// gix-config names this in defaults that it never follows here, and the real one would bring the
/// C library's whole name service into a static program.
#[cfg(all(target_feature = "crt-static", target_env = "gnu"))]
#[unsafe(no_mangle)]
extern "C" fn getpwnam(_: *const std::ffi::c_char) -> *mut std::ffi::c_void {
    std::ptr::null_mut()
}
