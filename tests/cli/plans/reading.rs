//! A plan reads the same however it was saved.

use fastrand::Rng;
use rstest::rstest;
use urcts_formats::plan::{Plan, mapping};

const IDS: [&str; 3] = ["api/a/f/one", "api/b/f/two", "compute/math/sin/f32"];

fn read(text: &str) -> Plan {
    Plan::read("plan", text.as_bytes(), &IDS).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn row(rng: &mut Rng) -> [&'static str; 3] {
    let khronos = mapping::entries().iter().map(|entry| entry.command.as_str());
    let commands: Vec<_> = khronos.chain(["api/{a,b}", "api/a compute/*/sin"]).collect();
    let names = ["Basic", "Images (a, b)", "one; two", "5\" wide", "Größe #1"];
    let types = ["", "", "CL_DEVICE_TYPE_CPU", "CL_DEVICE_TYPE_GPU"];
    [rng.choice(types), rng.choice(names), rng.choice(commands)].map(Option::unwrap)
}

fn saved(rng: &mut Rng, rows: &[[&str; 3]]) -> String {
    let [separator, ending] =
        [[",", ";", "\t"], ["\n", "\r\n", "\r"]].map(|options| rng.choice(options).unwrap());
    let (padding, quotes_all) = (separator.repeat(rng.usize(..3)), rng.bool());
    let mut text = rng.choice(["", "\u{feff}"]).unwrap().to_owned();
    for row in rows {
        let noise = rng.choice(["", "  ", "# a,\"b; c", "\"# d, e\""]).unwrap();
        let cells = row.iter().skip(usize::from(row[0].is_empty() && rng.bool())).map(|cell| {
            let space = " ".repeat(rng.usize(..3));
            if quotes_all || cell.contains([',', ';', '"']) {
                format!("{space}\"{}\"{space}", cell.replace('"', "\"\""))
            } else {
                format!("{space}{cell}{space}")
            }
        });
        let cells = cells.collect::<Vec<_>>().join(separator);
        text += &format!("{noise}{padding}{ending}{cells}{padding}{ending}");
    }
    text
}

#[test]
fn every_way_of_saving_gives_the_rows() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let rows: Vec<_> = (0..rng.usize(1..6)).map(|_| row(rng)).collect();
        let text = saved(rng, &rows);
        let plan = read(&text);
        let found = plan.rows.iter().map(|it| (it.device_type.is_some(), &*it.name, &*it.command));
        let written = rows.iter().map(|&[kind, name, command]| (!kind.is_empty(), name, command));
        assert_eq!(Vec::from_iter(found), Vec::from_iter(written), "seed {seed}:\n{text}");
        assert_eq!(plan, read(&saved(rng, &rows)), "seed {seed}");
    }
}

#[rstest]
#[case(r#"5" wide, "api/{a,b}""#, "5\" wide")]
#[case(r#" "a, ""b""" , "api/{a,b}" , """#, "a, \"b\"")]
#[case("\t \"a\tb\"\t api/{a,b}", "a\tb")]
#[case("x;\"api/{a,b}", "x")]
fn quotes_count_only_around_a_cell(#[case] line: &str, #[case] name: &str) {
    let row = read(line).rows.remove(0);
    assert_eq!((&*row.name, &*row.command, row.size), (name, "api/{a,b}", 2));
}

#[test]
fn a_spreadsheet_may_save_utf16() {
    let text = "Größe\tapi/a\r\n";
    let bytes: Vec<_> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(Plan::read("plan", &bytes, &IDS).unwrap(), read(text));
}

#[test]
fn a_damaged_plan_is_read_or_refused_with_its_line() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let rows = [row(rng), row(rng), row(rng)];
        let mut bytes = saved(rng, &rows).into_bytes();
        let at = rng.usize(..bytes.len());
        bytes[at] = rng.choice(*b"\",;\t\n\0\xff{[\\").unwrap();
        if let Err(error) = Plan::read("plan", &bytes, &IDS) {
            assert!(error.to_string().starts_with("line "), "seed {seed}: {error}");
        }
    }
}

#[rstest]
#[case("math_brute_force/test_bruteforce -w", "Math", "-w")]
#[case(r".\half\test_half.exe", "Half Ops", "")]
#[case("thread_dimensions/test_thread_dimensions quick*", "Thread Dimensions", "quick*")]
#[case(
    "images/clCopyImage/test_cl_copy_images -x max_images",
    "Images (clCopyImage max size)",
    "-x"
)]
#[case("allocations/test_allocations all  5 multiple", "Allocations (total maximum)", "")]
fn a_command_finds_its_row(#[case] command: &str, #[case] name: &str, #[case] ignored: &str) {
    let row = read(&format!("Any name,{command}")).rows.remove(0);
    let entry = mapping::entries().iter().find(|entry| entry.name == name).unwrap();
    assert_eq!((&row.counterpart, &*row.ignored.join(" ")), (&entry.counterpart, ignored));
}
