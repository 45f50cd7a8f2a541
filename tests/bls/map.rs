//! The map of a tree that does not fit.

use crate::support::Sandbox;

#[test]
fn a_source_file_is_not_drowned_by_images() {
    let sandbox = Sandbox::new();
    sandbox.sh("mkdir assets src; touch assets/{1..3000}.png assets/index.html src/main.rs");
    let map = sandbox.sh("bls");
    map.bounded().exits(0).says("\nsrc/main.rs\n").says("\nassets/index.html\n");
    map.says("assets/ (3001 files: .png");
    assert_eq!(map.notices("[summary] "), ["3002 files in 2 folders: 3000 .png"]);
}

#[test]
fn a_small_project_is_whole_beside_its_dependencies() {
    let sandbox = Sandbox::new();
    sandbox.sh("mkdir -p app/{node_modules/pkg{1..300}/lib,src/{ui,db},test}; cd app; \
                touch node_modules/pkg{1..300}/lib/{1..5}.js src/{ui,db}/part{1..40}.ts test/a.ts");
    for line in ["bls app", "bls"] {
        let map = sandbox.sh(line);
        map.bounded().says("node_modules/ (1500 files: .js").says("\napp/test/a.ts\n");
        assert_eq!(map.out.matches("/part").count(), 80, "{}", map.out);
    }
}

#[test]
fn among_many_folders_the_heavy_ones_open_most() {
    let sandbox = Sandbox::new();
    sandbox.sh("mkdir -p big/s{1..60} mid{1..12}/s{1..20} tiny{1..6}; \
                touch big/s{1..60}/{1..40}.c mid{1..12}/s{1..20}/{1..5}.c tiny{1..6}/{1..12}.c");
    let map = sandbox.sh("bls --max-bytes 4000");
    let rows = |folder: &str| map.out.lines().filter(|row| row.starts_with(folder)).count();
    assert!(rows("big/") > 2 * rows("mid1/") && rows("mid1/") > 2, "{}", map.out);
    assert_eq!(rows("tiny"), 6, "{}", map.out);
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
