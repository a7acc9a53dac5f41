//! Files that members upload, and files that the bot sends.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use directories::BaseDirs;

use crate::chat::Upload;
use crate::refusal::{Refusal, refusal, refuse};

/// A path that no shell has seen, with its `~` expanded.
pub fn typed_path(typed: &str) -> PathBuf {
    let at_home = typed.strip_prefix("~/").and_then(|path| Some(BaseDirs::new()?.home_dir().join(path)));
    at_home.unwrap_or_else(|| typed.into())
}

pub fn upload(typed: &str, most: usize) -> Result<Upload, Refusal> {
    let path = typed_path(typed);
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok(Upload { name, bytes: read(&path, most)? })
}

/// Reads a file of at most `most` bytes, and no more of a larger one.
pub fn read(path: &Path, most: usize) -> Result<Vec<u8>, Refusal> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(most as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| refusal!("{} can't be read: {error}.", path.display()))?;
    if bytes.len() > most {
        refuse!("{} is too large. The limit is {} KiB.", path.display(), most >> 10);
    }
    Ok(bytes)
}

/// Saves a file in `folder` under a name that is free, or that already holds these bytes, and returns it.
pub fn save(folder: &Path, name: &str, bytes: &[u8]) -> io::Result<String> {
    let name = name.replace(|c: char| !c.is_alphanumeric() && !matches!(c, '.' | '-'), "_");
    let name = name.trim_start_matches(['.', '-']);
    let (stem, ending) = name.split_at(name.find('.').unwrap_or(name.len()));
    for copy in 1..=u16::MAX {
        let name = if copy == 1 { name.into() } else { format!("{stem}-{copy}{ending}") };
        let path = folder.join(&name);
        match File::create_new(&path) {
            Ok(mut file) => return file.write_all(bytes).map(|()| name),
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
            Err(_) if fs::read(&path).is_ok_and(|held| held == bytes) => return Ok(name),
            Err(_) => {}
        }
    }
    Err(io::ErrorKind::AlreadyExists.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_saved_file_never_replaces_another_or_leaves_its_folder() {
        let folder = tempfile::tempdir().unwrap();
        let save = |name, bytes: &[u8]| save(folder.path(), name, bytes).unwrap();
        assert_eq!(save("ann.json.gz", b"one"), "ann.json.gz");
        assert_eq!(save("ann.json.gz", b"two"), "ann-2.json.gz");
        assert_eq!(save("ann.json.gz", b"two"), "ann-2.json.gz");
        assert_eq!(fs::read(folder.path().join("ann.json.gz")).unwrap(), b"one");
        assert_eq!(save("../.env", b"three"), "_.env");
    }

    #[test]
    fn a_file_is_read_up_to_its_limit() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, [0; 2048]).unwrap();
        assert_eq!(read(file.path(), 2048).unwrap().len(), 2048);
        assert!(read(file.path(), 1024).unwrap_err().0.ends_with("is too large. The limit is 1 KiB."));
    }
}
