use std::fs;

use crate::project::Project;
use crate::{WGSL, assert_has, storing, storing_value};

const NOTHING: [&str; 0] = [];

fn project() -> Project {
    let including = storing_value("#include \"value.glsl\"");
    let files = [
        ("shaders/a.comp", &*including),
        ("shaders/sub/b.comp", &including),
        ("shaders/c.comp", &storing(7003)),
        ("shaders/d.wgsl", WGSL),
        ("common/value.glsl", "#define VALUE 7001u"),
    ];
    let project = Project::new("app", "include-dirs = [\"common\"]", &files);
    assert_eq!(project.build().len(), 4);
    project
}

#[test]
fn only_what_changed_is_compiled_again() {
    let project = project();
    assert_eq!(project.build(), NOTHING);
    project.write("shaders/c.comp", storing(7003));
    assert_eq!(project.build(), NOTHING, "the same text was saved again");
    project.write("shaders/c.comp", storing(7004));
    assert_eq!(project.build(), ["shaders/c"]);
    assert_has(&project.code("c", ".wgsl")[0], &["7004"]);

    project.write("common/value.glsl", "#define VALUE 7002u");
    assert_eq!(project.build(), ["shaders/a", "shaders/sub/b"]);
    project.write("shaders/sub/value.glsl", "#define VALUE 7005u");
    assert_eq!(project.build(), ["shaders/sub/b"], "a new file hides the one that was included");
    assert_has(&project.code("b", ".metal")[0], &["7005"]);

    project.set("include-dirs = [\"common\"]\nshaders.\"shaders/c\".defines.X = 1");
    assert_eq!(project.build(), ["shaders/c"]);
}

#[test]
fn edits_of_every_kind_may_come_in_one_build() {
    let project = project();
    project.write("shaders/c.comp", storing(7004));
    project.write("common/value.glsl", "#define VALUE 7002u");
    project.write("shaders/d.wgsl", "fn only_for_including() {}");
    assert_eq!(project.build(), ["shaders/a", "shaders/c", "shaders/sub/b"]);
    assert_has(&project.code("c", ".wgsl")[0], &["7004"]);
    assert_has(&project.code("a", ".wgsl")[0], &["7002"]);
    assert_eq!(project.build(), NOTHING);

    project.write("shaders/c.comp", storing_value("#define VALUE nope"));
    project.write("shaders/d.wgsl", WGSL);
    assert_eq!(project.build_errors().matches("undeclared identifier").count(), 1);
    project.write("shaders/c.comp", storing(7004));
    assert_eq!(project.build(), ["shaders/c"]);
}

#[test]
fn an_edit_that_keeps_the_size_and_time_is_noticed() {
    let project = project();
    let time = project.path("shaders/c.comp").metadata().unwrap().modified().unwrap();
    project.write("shaders/c.comp", storing(7009));
    fs::File::options().write(true).open(project.path("shaders/c.comp")).unwrap().set_modified(time).unwrap();
    assert_eq!(project.build(), ["shaders/c"]);
}

#[test]
fn damage_to_any_file_is_repaired() {
    let project = Project::new("app", "", &[("shaders/a.wgsl", WGSL), ("shaders/b.wgsl", WGSL)]);
    project.build();
    let clean = project.generated();
    for (name, bytes) in project.files("out") {
        let path = format!("out/{name}");
        let mut flipped = bytes.clone();
        flipped[bytes.len() / 2] ^= 1;
        for damaged in [Some(&bytes[..bytes.len() / 2]), Some(&flipped), Some(b"\xff\xfe junk"), None] {
            match damaged {
                Some(damaged) => {
                    project.write(&path, damaged);
                    // The clock may not have ticked since the build.
                    let file = fs::File::options().write(true).open(project.path(&path)).unwrap();
                    file.set_modified(std::time::UNIX_EPOCH).unwrap();
                }
                None => fs::remove_file(project.path(&path)).unwrap(),
            }
            project.build();
            assert!(project.generated() == clean, "after damage to {name}");
        }
    }
}

#[test]
fn two_builds_at_once_leave_the_right_output() {
    let (alone, shared) = (project(), project());
    fs::remove_dir_all(shared.path("out")).unwrap();
    std::thread::scope(|scope| drop([(); 2].map(|()| scope.spawn(|| shared.build_with(Default::default())))));
    shared.build();
    assert!(shared.generated() == alone.generated());
}
