//! The CMake recipe, as `docs/ci.md` has it, in a project whose adapter has a bug.

use std::{fs, path::Path, process::Command};

use tempfile::TempDir;
use urcts_spec::profile;
use urcts_testkit::{built_library, workspace};

const BUG: &str = "*flush = 0;";

/// An adapter that takes its tables from `host`, and then has the `BUG`.
fn adapter() -> String {
    let api = profile::read_trusted(urcts_api::PROFILE);
    let mut source = format!(
        "#include <dlfcn.h>\n\
         static int fill(const char *getter, int version, void **table) {{\n\
         int (*host)(int, void **) = dlsym(dlopen({:?}, RTLD_NOW), getter);\n\
         return host(version, table);\n}}\n",
        built_library("ur_adapter_host")
    );
    for table in &api.tables {
        let flush = table.slots.iter().position(|name| name == "urQueueFlush");
        let bug = flush.map_or(String::new(), |at| format!("void **flush = table + {at}; {BUG}"));
        source += &format!(
            "int {}(int version, void **table) {{ int code = fill(__func__, version, table); {bug} return code; }}\n",
            table.getter()
        );
    }
    source
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn the_recipe_goes_from_a_failure_to_its_fix() {
    let page = fs::read_to_string(workspace().join("docs/ci.md")).unwrap();
    let recipe = page.split("```cmake\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    let project = TempDir::with_prefix("my adapter").unwrap();
    let file = |name: &str| project.path().join(name);
    let start = "cmake_minimum_required(VERSION 3.20)\nproject(mine C)\n\
                 add_library(ur_adapter_mine SHARED mine.c)\n\
                 target_link_libraries(ur_adapter_mine PRIVATE ${CMAKE_DL_LIBS})\n";
    fs::write(file("CMakeLists.txt"), format!("{start}{recipe}")).unwrap();
    let succeeds = |program: &str, arguments: &[&str]| {
        let output = Command::new(program).args(arguments).current_dir(&project).output().unwrap();
        // The test's output shows this if an assertion fails.
        println!("{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
        output.status.success()
    };
    let make = |target| succeeds("cmake", &["--build", "build", "--target", target]);
    let ctest =
        || succeeds("ctest", &["--test-dir", "build", "--output-on-failure", "--no-tests=error"]);
    // Make sees an edit only if the clock has moved on since the build.
    let edit = |source: &str| {
        fs::write(file("mine.c"), source).unwrap();
        fs::remove_file(file("build/CMakeFiles/ur_adapter_mine.dir/mine.c.o")).unwrap();
    };
    let (broken, sound) = (adapter(), adapter().replace(BUG, ""));

    fs::write(file("mine.c"), &sound).unwrap();
    let folder = Path::new(env!("CARGO_BIN_EXE_urcts")).parent().unwrap();
    let path = format!("-DCMAKE_PROGRAM_PATH={}", folder.display());
    let options = "-DURCTS_OPTIONS=api/queue/urQueueFlush/call.valid;api/platform/urPlatformGet";
    assert!(succeeds("cmake", &["-B", "build", "-G", "Unix Makefiles", &path, options]));
    assert!(make("conformance-accept") && file("conformance.toml").exists());
    assert!(ctest());

    edit(&broken);
    assert!(make("all") && !ctest());
    assert!(fs::read_to_string(file("build/urcts.xml")).unwrap().contains("<failure"));
    assert!(!make("conformance-failed"));
    edit(&sound);
    assert!(make("conformance-failed") && ctest());
}
