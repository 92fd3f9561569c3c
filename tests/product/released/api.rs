//! The public API of each crate, as `cargo insta review` keeps it in `api/`. Within a major version lines are only added.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// Plain values and the like, which callers write out in full and match without a wildcard. These can never grow.
const CLOSED: &str =
    "Adaptation Attachment Auto Body Bounds BufferDesc BufferSlice Capsule CapsuleBody Channel Coarser Cull
    Field Filter HdrImage Holding Image IndexFormat Key Label Limit ListedDraw OverlayVertex
    Placement Probe Rect Region SettingError ShaderFile Slot Spread State Stream
    Transform UvTransform Vertex";

fn can_grow(item: &Value) -> bool {
    let has_every_field = item["inner"]["struct"]["kind"]["plain"]["has_stripped_fields"] == false;
    item["attrs"].to_string().contains("non_exhaustive") || !has_every_field && item["inner"].get("enum").is_none()
}

#[test]
#[ignore = "it reads rustdoc's JSON, which changes with Rust's version; `scripts/test` runs it on the least that is supported"]
fn the_public_api_is_as_reviewed_and_can_grow() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["doc", "--locked", "--workspace", "--lib", "--no-deps"]).current_dir(root);
    let output = cargo.env("RUSTDOC", root.join("scripts/rustdoc-json")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(root.join("api"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let crates = "assets backend_gl backend_wgpu bake conformance hal profile renderer sims viewer world".split(' ');
    for name in crates.map(|own| format!("diptych_{own}")).chain(["diptych".into()]) {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name(format!("doc/{name}.json"));
        let json: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        let items = json["index"].as_object().unwrap().values().filter(|own| own["crate_id"] == 0 && !can_grow(own));
        let shut = items
            .filter_map(|own| own["name"].as_str())
            .filter(|&name| CLOSED.split_whitespace().all(|own| own != name));
        assert_eq!(Vec::from_iter(shut), [""; 0], "these need `#[non_exhaustive]`, or a hidden `_more`");

        let builder = public_api::Builder::from_rustdoc_json(path).omit_blanket_impls(true).omit_auto_trait_impls(true);
        let mut api = builder.clone().omit_auto_derived_impls(true).build().unwrap().to_string();
        // Of what is derived or automatic, these are the traits that callers lean on.
        let is_leant_on = |line: &&str| {
            line.starts_with("impl")
                && ["Clone", "Copy", "Default", "Send"].iter().any(|own| line.contains(&format!("::{own} for ")))
        };
        let all = builder.omit_auto_trait_impls(false).build().unwrap().to_string();
        let more =
            std::collections::BTreeSet::from_iter(all.lines().filter(is_leant_on).filter(|own| !api.contains(own)));
        api.extend(more.into_iter().flat_map(|own| [own, "\n"]));
        settings.bind(|| insta::assert_snapshot!(&*name, api.replace(&format!("{name}::"), "")));
    }
}
