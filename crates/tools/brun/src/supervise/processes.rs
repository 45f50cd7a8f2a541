//! What the system says of other processes. This is all that supervision needs of one platform.

pub(super) use platform::{all, arguments, is_zombie};

fn words(text: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    text.split(|&byte| byte == 0).filter(|word| !word.is_empty()).map(Vec::from)
}

#[cfg(not(target_os = "macos"))]
mod platform {
    use std::fs;

    pub fn all() -> Vec<i32> {
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
    }

    pub fn arguments(pid: i32) -> Vec<Vec<u8>> {
        super::words(&fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default()).collect()
    }

    pub fn is_zombie(pid: i32) -> bool {
        let stat = fs::read(format!("/proc/{pid}/stat")).unwrap_or_default();
        // The state follows the name, which may itself hold brackets.
        let after_name = stat.rsplit(|&byte| byte == b')').next().unwrap_or_default();
        stat.is_empty() || after_name.starts_with(b" Z")
    }
}

#[cfg(target_os = "macos")]
mod platform {
    use std::ptr::null_mut;

    pub fn all() -> Vec<i32> {
        const STARTED_MEANWHILE: usize = 256;
        // SAFETY: the first call only counts, and the second is given the size of its buffer.
        unsafe {
            let count = libc::proc_listallpids(null_mut(), 0).max(0) as usize;
            let mut pids = vec![0; count + STARTED_MEANWHILE];
            let size = size_of_val(pids.as_slice()) as libc::c_int;
            let count = libc::proc_listallpids(pids.as_mut_ptr().cast(), size);
            pids.truncate(count.max(0) as usize);
            pids
        }
    }

    /// The kernel gives their number, the program's path, and then the arguments.
    pub fn arguments(pid: i32) -> Vec<Vec<u8>> {
        const ARG_MAX: usize = 1 << 20;
        let mut name = [libc::CTL_KERN, libc::KERN_PROCARGS2, pid];
        let (mut text, mut size) = (vec![0u8; ARG_MAX], ARG_MAX);
        // SAFETY: the call is given the sizes of the name and of the buffer.
        let outcome = unsafe {
            libc::sysctl(name.as_mut_ptr(), 3, text.as_mut_ptr().cast(), &mut size, null_mut(), 0)
        };
        text.truncate(if outcome == 0 { size } else { 0 });
        let Some((count, text)) = text.split_first_chunk() else { return Vec::new() };
        super::words(text).skip(1).take(u32::from_ne_bytes(*count) as usize).collect()
    }

    /// A zombie has no memory left, and so no arguments.
    pub fn is_zombie(pid: i32) -> bool {
        arguments(pid).is_empty()
    }
}

#[cfg(test)]
mod tests {
    use std::process::{Command, Stdio};

    use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

    #[test]
    fn a_process_is_seen_with_its_arguments_and_then_as_a_zombie() {
        let mut child = Command::new("cat").arg("-u").stdin(Stdio::piped()).spawn().unwrap();
        let pid = Pid::from_child(&child);
        assert!(super::all().contains(&pid.as_raw_pid()));
        // The kernel fills them in a moment after it has let the parent go on.
        while super::arguments(pid.as_raw_pid()).is_empty() {
            std::thread::yield_now();
        }
        assert_eq!(super::arguments(pid.as_raw_pid()), [&b"cat"[..], b"-u"]);
        assert!(!super::is_zombie(pid.as_raw_pid()));
        child.stdin = None;
        waitid(WaitId::Pid(pid), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT).unwrap();
        assert!(super::is_zombie(pid.as_raw_pid()));
        child.wait().unwrap();
    }
}
