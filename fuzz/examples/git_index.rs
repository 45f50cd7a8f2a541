//! No index file, however damaged, makes the reader panic or loop.
#![no_main]

use bounded_walk::IndexFile;

libfuzzer_sys::fuzz_target!(|input: (u8, bool, &[u8], &[u8])| {
    let (version, is_sha256, folder, body) = input;
    let bytes = [b"DIRC\0\0\0", &[2 + version % 3][..], body].concat();
    let mut index =
        IndexFile::new(bytes, if is_sha256 { 32 } else { 20 }).expect("a known version");
    index.names_in(folder, &mut |name| {
        assert!(!name.strip_suffix(b"/").unwrap_or(name).contains(&b'/'));
    });
    let bitmap = index.split_from().map_or_else(|| folder.to_vec(), |(_, bitmap)| bitmap);
    index.delete(&bitmap);
    index.names_in(b"", &mut |_| ());
});
