//! The map of a tree that does not fit.

use std::collections::BTreeSet;

use crate::support::{Ran, Sandbox};

/// The paths that a map names, each folder with a slash.
fn named(map: &Ran) -> BTreeSet<String> {
    let (mut paths, mut heading) = (BTreeSet::new(), String::new());
    for line in map.data().lines() {
        let (mut remark, mut bare) = (false, false);
        let mut words = line.split(' ').peekable();
        let is_heading = line.contains("/:") || line.contains("):");
        if let Some(first) = words.next_if(|_| is_heading) {
            heading = first.trim_end_matches(':').to_owned();
            paths.insert(heading.clone());
        }
        for word in words.filter(|word| !word.is_empty()) {
            remark |= word.starts_with(['(', '+']);
            if word == "folders:" {
                bare = true;
            } else if !remark {
                paths.insert(format!("{heading}{word}{}", if bare { "/" } else { "" }));
            }
            remark &= !word.contains(')');
        }
    }
    paths
}

/// 12 folders with 25 subfolders each, of which `top1/part1` has the most files.
fn wide_tree() -> (Sandbox, Vec<String>) {
    let sandbox = Sandbox::new();
    let made = "mkdir -p top{1..12}/part{1..25}; touch README top{1..12}/part{1..25}/{1..4}.c \
                top1/part1/{5..900}.c";
    sandbox.sh(made).exits(0);
    let parts = |top| (1..=25).map(move |part| format!("top{top}/part{part}/"));
    (sandbox, (1..=12).flat_map(parts).collect())
}

#[test]
fn a_source_file_is_not_drowned_by_images() {
    let sandbox = Sandbox::new();
    sandbox.sh("mkdir assets src; touch assets/{1..3000}.png assets/index.html 'src/my main.rs'");
    let map = sandbox.sh("bls");
    let expected = "assets/ (3001 files: .png):\n  1.png 10.png 100.png 1000.png 1001.png index.html \
                    +2995 files\nsrc/ (1 file: .rs):\n  'my main.rs'\n";
    assert_eq!(map.exits(0).data(), expected);
    assert_eq!(map.notices("[summary] "), ["3002 files in 2 folders: 3000 .png"]);
}

#[test]
fn a_small_project_is_whole_beside_its_dependencies() {
    let sandbox = Sandbox::new();
    sandbox.sh("mkdir -p app/{node_modules/pkg{1..300}/lib,src/{ui,db},test}; cd app; \
                touch node_modules/pkg{1..300}/lib/{1..5}.js src/{ui,db}/part{1..40}.ts test/a.ts");
    for line in ["bls app", "bls"] {
        let map = sandbox.sh(line);
        let names = named(map.bounded().says("node_modules/ (1500 files: .js"));
        assert!(names.contains("app/test/a.ts"), "{}", map.out);
        assert_eq!(names.iter().filter(|path| path.contains("/part")).count(), 80, "{}", map.out);
    }
}

#[test]
fn the_top_two_levels_are_named_wherever_their_names_fit() {
    let (sandbox, folders) = wide_tree();
    // The names take 1,992 bytes with a space after each.
    for (bytes, lines) in [(7500, 500), (3000, 500), (2500, 500), (7500, 18)] {
        let map = sandbox.sh(&format!("bls --max-bytes {bytes} --max-lines {lines}"));
        let names = named(map.within(bytes, lines));
        assert!(folders.iter().all(|folder| names.contains(folder)), "{}", map.out);
    }
    sandbox.sh("bls").says("README").says("part1/ (900");

    let json = sandbox.sh("bls --json").json();
    let mut names = BTreeSet::new();
    for row in json["rows"].as_array().unwrap() {
        let path = row["path"].as_str().unwrap();
        let inside = row["folders"].as_array().into_iter().flatten();
        names.extend(inside.map(|name| format!("{path}/{}/", name.as_str().unwrap())));
        names.insert(format!("{path}/"));
    }
    assert!(folders.iter().all(|folder| names.contains(folder)), "{json}");
}

#[test]
fn a_long_root_is_named_once() {
    let (sandbox, _) = wide_tree();
    let map = sandbox.sh(r#"bls "$PWD""#).data();
    assert_eq!(map.matches("/work/").count(), 1, "{map}");
    assert!(map.contains("\n  top2/ (100 files: .c):\n    part1/ "), "{map}");
}

#[test]
fn where_the_names_do_not_fit_the_heavy_folders_come_first() {
    let (sandbox, _) = wide_tree();
    let map = sandbox.sh("bls --max-bytes 1200");
    let names = named(map.within(1200, 500));
    assert!((1..=12).all(|top| names.contains(&format!("top{top}/"))), "{}", map.out);
    assert!(names.contains("README") && names.contains("top1/part1/"), "{}", map.out);
}

#[test]
fn a_map_does_not_swell_with_the_cap() {
    let (sandbox, _) = wide_tree();
    let map = |flags: &str| sandbox.sh(&format!("bls {flags}")).says("a map").data();
    assert_eq!(map(""), map("--max-bytes 15000 --max-lines 2000"));
    assert!(map("").len() < 5000);
    let json =
        |cap: u32| sandbox.sh(&format!("bls --json --max-bytes {cap}")).json()["rows"].clone();
    assert_eq!(json(7500), json(30_000));
}

#[test]
fn a_chain_of_folders_takes_one_heading() {
    let sandbox = Sandbox::new();
    sandbox
        .sh("p=src/main/java/org/app; mkdir -p $p/{web,data}; touch $p/{web,data}/C{1..400}.java");
    let map = sandbox.sh("bls");
    assert!(map.data().starts_with("src/main/java/org/app/ (800 files: .java):\n"), "{}", map.out);
}

#[test]
fn a_map_fits_any_cap_with_true_counts() {
    let sandbox = Sandbox::new();
    let wide = "漢".repeat(30);
    sandbox.sh(&format!("mkdir -p {{a,{wide}}}/{{1..9}}; touch {{a,{wide}}}/{{1..9}}/{{1..30}}.c"));
    for cap in (512..2500).step_by(97) {
        let text = sandbox.sh(&format!("bls --max-bytes {cap} --max-lines 30"));
        text.within(cap, 30).exits(0).says("540 files");
        let json = sandbox.sh(&format!("bls --json --max-bytes {cap}")).within(cap, 1).json();
        let rows = json["rows"].as_array().unwrap();
        assert!(!rows.is_empty(), "{json}");
        for row in rows.iter().filter(|row| row["files"].is_u64()) {
            let nested = row["path"].as_str().unwrap().contains('/');
            assert_eq!(row["files"], if nested { 30 } else { 270 });
        }
    }
}
