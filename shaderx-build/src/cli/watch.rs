//! `--watch`. It polls, as hot reload does, which also works on network drives and in containers.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use shaderx::compiler::driver::stamp;

const INTERVAL: Duration = Duration::from_millis(100);
/// A file's time may be this much behind the clock.
const TICK: Duration = Duration::from_millis(20);

type Stamps = Vec<(PathBuf, Option<(u64, SystemTime)>)>;

/// Runs `work` again whenever a file or folder changes that it has ever added to the set.
pub fn repeat(mut work: impl FnMut(&mut BTreeSet<PathBuf>)) -> ! {
    let mut watched = BTreeSet::new();
    loop {
        let start = SystemTime::now() - TICK;
        work(&mut watched);
        let (mut seen, meanwhile) = (stamps(&watched), start..SystemTime::now());
        let mut has_changed = seen.iter().any(|(_, stamp)| stamp.is_some_and(|(_, time)| meanwhile.contains(&time)));
        // Editors save in steps, so the files must also have come to rest.
        loop {
            thread::sleep(INTERVAL);
            let now = stamps(&watched);
            if has_changed && now == seen {
                break;
            }
            has_changed |= now != seen;
            seen = now;
        }
    }
}

fn stamps(watched: &BTreeSet<PathBuf>) -> Stamps {
    let mut stamps = Stamps::new();
    let mut folders = BTreeSet::new();
    for path in watched {
        add(path, &mut folders, &mut stamps);
    }
    stamps
}

/// `folders` has the real places of those that have been read, which a link may lead back to.
fn add(path: &Path, folders: &mut BTreeSet<PathBuf>, stamps: &mut Stamps) {
    if !path.is_dir() {
        return stamps.push((path.to_owned(), stamp(path)));
    }
    // Cargo's own folder changes with each check.
    if path.join("CACHEDIR.TAG").exists() || !folders.insert(path.canonicalize().unwrap_or_default()) {
        return;
    }
    for entry in fs::read_dir(path).into_iter().flatten().flatten() {
        if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            add(&entry.path(), folders, stamps);
        }
    }
}
