//! `--require`: is this path in scope? It is answered by walking to it, as the real walk would.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bounded_base::{Error, Exit, Result, cause, escape};

use crate::listing::{FileKind, Scope};
use crate::names::folded;
use crate::walker::{Visit, Walker};

const NOT_HELD: Exit = Exit(4);
const ROOT_MISSING: Exit = Exit(5);

impl Walker {
    /// The kind of `path` if the walk reaches it, and `None` if it is a root itself.
    pub fn require(&self, path: &Path) -> Result<Option<FileKind>> {
        let refuse = |exit, why: &str| {
            Error::with_exit(
                exit,
                format!("--require {}: {why}", escape::name(path.as_os_str().as_bytes())),
            )
        };
        if let Some(root) = self
            .roots
            .iter()
            .find(|root| !bounded_input::is_stdin(&root.path) && !root.path.exists())
        {
            return Err(refuse(
                ROOT_MISSING,
                &format!("the root {} does not exist", escape::name(root.bytes())),
            ));
        }
        if let Err(error) = path.symlink_metadata() {
            return Err(refuse(NOT_HELD, &cause(&error)));
        }
        let mut refusal = refuse(NOT_HELD, "no root holds it; add its folder to the paths");
        for (index, root) in self.roots.iter().enumerate() {
            let real_root = root.path.canonicalize().ok();
            if real_root.is_some() && real_root == path.canonicalize().ok() {
                return Ok(None);
            }
            let real =
                || Some(without_links_above(path)?.strip_prefix(real_root?).ok()?.to_owned());
            let through_links = || {
                let relative = std::path::absolute(path)
                    .ok()?
                    .strip_prefix(std::path::absolute(&root.path).ok()?)
                    .ok()?
                    .to_owned();
                self.follow.then_some(relative)
            };
            match real().or_else(through_links).map(|relative| self.walk_to(index, &relative)) {
                Some(Ok(kind)) => return Ok(Some(kind)),
                Some(Err(why)) => refusal = refuse(Exit::REFUSED, &why),
                None => {}
            }
        }
        Err(refusal)
    }

    fn walk_to(&self, root: usize, relative: &Path) -> std::result::Result<FileKind, String> {
        let mut visit = Visit::root(root, None);
        let mut kind = FileKind::Folder;
        let mut names = relative.iter().peekable();
        while let Some(name) = names.next() {
            let unreadable = |error| {
                format!("{} cannot be read: {}", escape::name(&self.path_of(&visit)), cause(&error))
            };
            let (open, _) = self.open(&visit).map_err(unreadable)?;
            let entries = &open.listing.entries;
            let position = |spell: fn(&[u8]) -> Vec<u8>| {
                let wanted = spell(name.as_bytes());
                entries.iter().position(|entry| spell(open.listing.name(entry)) == wanted)
            };
            // The path exists, so if no name has its bytes, the disk takes another for the same.
            let index = position(<[u8]>::to_vec).or_else(|| position(folded));
            let index = index.ok_or("the walk does not come to it")?;
            match &entries[index].scope {
                Scope::Entered => {}
                Scope::In if names.peek().is_none() => {}
                Scope::In => return Err("it is deeper than --depth".into()),
                Scope::Ignored(rule) => {
                    return Err(format!("excluded by {rule}; --no-ignore includes it"));
                }
                Scope::Filtered | Scope::LinkedFolder => {
                    return Err("excluded by the globs or types of this command".into());
                }
                Scope::VersionControl => {
                    return Err("it is version-control data; name it as a path".into());
                }
                Scope::Worktree => {
                    return Err("it is in another worktree; --no-ignore includes it".into());
                }
                Scope::Loop => return Err("it is behind a link loop; use its real path".into()),
            }
            kind = entries[index].kind;
            visit = Visit::child(&open, index);
        }
        Ok(kind)
    }
}

/// The real path of `path`, except that its own name stays, even if that is a link.
fn without_links_above(path: &Path) -> Option<PathBuf> {
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => {
            Some(Path::new(".").join(parent).canonicalize().ok()?.join(name))
        }
        _ => path.canonicalize().ok(),
    }
}
