use std::fs;

use gumption::Tree;
use gumption_editor::Editor;
use serde_json::json;

use crate::client::{Client, NAP};

#[test]
fn a_save_keeps_the_encoding_and_every_line_end() {
    let (client, text) = (Client::new(&[]), "tree sömn\r\n  wait 2s # 眠\n\r");
    let marked = format!("\u{feff}{text}");
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect::<Vec<_>>();
    let (little, big) = (u16::to_le_bytes, u16::to_be_bytes);
    for bytes in [text.into(), marked.clone().into(), utf16(&marked, little), utf16(&marked, big), utf16(text, little)]
    {
        fs::write(client.path("nap.bt"), &bytes).unwrap();
        let opened = client.open("nap.bt").unwrap();
        assert_eq!((&opened["text"], &opened["isConverted"]), (&json!(text), &json!(false)));
        assert_eq!(client.save("nap.bt", &opened, text).unwrap()["version"], opened["version"]);
        assert_eq!(fs::read(client.path("nap.bt")).unwrap(), bytes);
    }
}

#[test]
fn a_file_that_has_changed_is_not_overwritten() {
    let client = Client::new(&[("nap.bt", NAP)]);
    let [opened, fresh] = ["nap.bt", "new.bt"].map(|path| client.open(path).unwrap());
    for (path, opened) in [("nap.bt", opened), ("new.bt", fresh)] {
        fs::write(client.path(path), "# theirs").unwrap();
        assert_ne!(client.call("poll", json!({ "paths": [path] }))["versions"][0], opened["version"]);
        assert_eq!(client.save(path, &opened, "# mine").unwrap_err().0, 409);
        assert_eq!(client.text(path), "# theirs");
    }
}

#[test]
fn a_save_makes_the_folders_that_are_missing() {
    let client = Client::new(&[]);
    let opened = client.open("ai/town/nap.bt").unwrap();
    assert!(!client.path("ai").exists());
    client.save("ai/town/nap.bt", &opened, NAP).unwrap();
    assert_eq!(client.text("ai/town/nap.bt"), NAP);
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let client = Client::new(&[("nap.bt", NAP)]);
    let mut permissions = fs::metadata(client.path("nap.bt")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(client.path("nap.bt"), permissions).unwrap();
    let (_, message) = client.save("nap.bt", &client.open("nap.bt").unwrap(), "# mine").unwrap_err();
    assert_eq!(message, "cannot write nap.bt: it is read-only");
}

#[test]
fn every_format_is_exported_and_opens_again() {
    let (client, text) = (Client::new(&[]), "tree nap\n  invert\n    success\n");
    for (path, format) in [("nap.json", "behavior3"), ("nap.btp", "postfix"), ("nap.btb", "bytecode")] {
        client.export(path, format, text, false).unwrap();
        let opened = client.open(path).unwrap();
        assert_eq!(opened["isConverted"], true);
        assert_eq!(opened["text"], Tree::load(client.path(path)).unwrap().to_string());
        assert!(opened["text"].as_str().unwrap().contains("    success"));

        assert_eq!(client.save(path, &opened, NAP).unwrap_err().0, 403);
        assert_eq!(client.export(path, format, text, false).unwrap_err().0, 409);
        client.export(path, format, text, true).unwrap();
    }
    let (_, message) = client.export("other.json", "behavior3", NAP, false).unwrap_err();
    assert!(message.starts_with("line 2: cannot write `wait 2s`"), "{message}");
}

#[test]
fn xml_opens_with_what_it_includes() {
    let tree = |id: &str, body: &str| format!(r#"<BehaviorTree ID="{id}">{body}</BehaviorTree></root>"#);
    let main = format!(r#"<root><include path="lib/leg.xml"/>{}"#, tree("Trip", r#"<SubTree ID="Leg"/>"#));
    let client = Client::new(&[("trip.xml", &main), ("lib/leg.xml", &format!("<root>{}", tree("Leg", "<Walk/>")))]);
    let opened = client.open("trip.xml").unwrap();
    assert!(opened["text"].as_str().unwrap().contains("tree Leg\n  Walk"), "{opened}");
}

#[test]
fn a_broken_bt_file_opens_and_other_broken_files_say_why_not() {
    let client = Client::new(&[("half.bt", "selector\n  chase"), ("half.b3", "{ \"nodes\": ")]);
    assert_eq!(client.open("half.bt").unwrap()["text"], "selector\n  chase");
    assert!(client.open("half.b3").unwrap_err().1.starts_with("cannot open half.b3\nline 1:"));

    fs::write(client.path("latin.bt"), b"tree s\xf6mn\n  success").unwrap();
    assert!(client.open("latin.bt").unwrap_err().1.contains("not UTF-8"));
    let refusal = Editor::bind(&client.path("none.json"), None, Some(0)).err().unwrap();
    assert_eq!(refusal.to_string(), "there is no file none.json, and a new one must end in `.bt`");
}

#[test]
fn a_copy_in_another_folder_still_finds_the_files_that_it_uses() {
    let client = Client::new(&[("lib/nap.bt", NAP), ("old/b.bt", "")]);
    let text = "use \"lib/nap.bt\"\nuse \"lib/plain\"\ntree main\n  run nap\n";
    let encoding = &client.open("a.bt").unwrap()["encoding"];
    let copy = json!({ "format": "bt", "path": "old/a.bt", "from": "a.bt", "text": text, "encoding": encoding });
    client.call("write", copy);
    assert_eq!(client.text("old/a.bt"), text.replace("lib/", "../lib/"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_copy_is_refused_if_the_path_to_a_used_file_is_not_unicode() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

    let client = Client::new(&[]);
    let folder = client.path("").join(OsStr::from_bytes(b"caf\xe9"));
    fs::create_dir(&folder).unwrap();
    std::os::unix::fs::symlink(folder, client.path("cafe")).unwrap();
    let (text, encoding) = ("use \"nap.bt\"\ntree main\n  run nap\n", &client.open("a.bt").unwrap()["encoding"]);
    let copy = json!({ "format": "bt", "path": "a.bt", "from": "cafe/a.bt", "text": text, "encoding": encoding });
    assert!(client.try_call("write", copy).unwrap_err().1.contains("no path to"));
    assert!(!client.path("a.bt").exists());
}
