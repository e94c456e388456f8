//! The generated checks, compiled and run.

use std::fs;

use fastrand::Rng;
use urcts_spec::{
    bundled,
    condition::{ArgumentPath, PathStep},
};

use crate::{
    CONDITION, SMALL,
    common::{generated, run_c, run_rust},
    parse,
};

const NUMBERS: [u64; 6] = [0, 1, 2, 7, u32::MAX as u64, u64::MAX];

fn random_condition(rng: &mut Rng, depth: u8) -> String {
    let leaves = "a b flags pDesc->size pDesc->sides[1] !pDesc 1 7 $X_THING_FLAG_ROUND";
    let operators = "|| && || && == != <= >= < > | ^ & + - * / %";
    let pick = |rng: &mut Rng, words: &'static str| {
        rng.choice(words.split(' ').collect::<Vec<_>>()).unwrap()
    };
    if depth == 0 {
        return pick(rng, leaves).to_owned();
    }
    let [x, y, z] = [depth - 1, rng.u8(..depth), 0].map(|depth| random_condition(rng, depth));
    match rng.u8(..10) {
        0 => format!("!({x})"),
        1 => format!("({x} ? {y} : {z})"),
        2..5 => format!("{x} {} {y}", pick(rng, operators)),
        _ => format!("({x} {} {y})", pick(rng, operators)),
    }
}

#[test]
fn rust_c_and_the_model_agree() {
    let function = &SMALL[SMALL.rfind("---").unwrap()..];
    let mut rng = Rng::with_seed(1);
    let random = std::iter::repeat_with(|| random_condition(&mut rng, 3));
    let legal = random.filter(|text| parse(SMALL.replace(CONDITION, text)).is_ok());
    let mut text = SMALL.to_owned();
    for (n, condition) in legal.take(120).enumerate() {
        text += &function.replace("Make", &format!("Make{n}")).replace(CONDITION, &condition);
    }
    let api = parse(text).unwrap().api;
    let folder = generated(&api);
    // Some random conditions are always true, and cc is right to say so.
    let header = folder.path().join("ur_checks.h");
    let checks = fs::read_to_string(&header).unwrap();
    fs::write(header, format!("#pragma GCC system_header\n{checks}")).unwrap();

    let list = |item: fn(&String) -> String| api.functions.keys().map(item).collect::<String>();
    let c = format!(
        "int main(void) {{
           const uint64_t n[] = {{{numbers}}};
           for (int i = 0; i < 6 * 6 * 7; i++) {{
             uint64_t b = n[i / 6 % 6], size = n[i / 36 % 6];
             uint32_t a = (uint32_t)n[i % 6], flags = (uint32_t)i % 5;
             ur_thing_desc_t desc = {{0, size, {{0, (uint32_t)i % 4}}}}, *p = i < 216 ? &desc : NULL;
             {calls}
           }}
         }}",
        numbers = NUMBERS.map(|n| format!("{n}u")).join(","),
        calls = list(|name| format!("printf(\"%d\", (int){name}_check(a, b, flags, p));\n")),
    );
    let rust = format!(
        "use bindings::*;
         fn main() {{
           let n: [u64; 6] = {NUMBERS:?};
           for i in 0..6 * 6 * 7 {{
             let (a, b, flags) = (n[i % 6] as u32, n[i / 6 % 6], ur_thing_flags_t(i as u32 % 5));
             let (size, sides) = (n[i / 36 % 6] as usize, [0, i as u32 % 4]);
             let desc = ur_thing_desc_t {{ size, sides, ..Default::default() }};
             let p = if i < 216 {{ &raw const desc }} else {{ std::ptr::null() }};
             let show = |r: Result<(), ur_result_t>| print!(\"{{}}\", r.err().map_or(0, |e| e.0));
             unsafe {{ {calls} }}
           }}
         }}",
        calls = list(|name| format!("show(checks::{name}(a, b, flags, p));\n")),
    );
    let (c, rust) = (run_c(folder.path(), &c), run_rust(folder.path(), &rust));

    let rules: Vec<_> = api.functions.values().map(|f| api.rules(f).remove(0)).collect();
    assert_eq!((c.len(), rust.len()), (252 * rules.len(), 252 * rules.len()));
    assert!(c.contains('0') && c.contains('4'));
    for (at, codes) in c.chars().zip(rust.chars()).enumerate() {
        let (i, rule) = (at / rules.len(), &rules[at % rules.len()]);
        let read = |place: &ArgumentPath| match (place.param.as_str(), place.steps.last()) {
            ("a", _) => Some(NUMBERS[i % 6] & 0xffff_ffff),
            ("b", _) => Some(NUMBERS[i / 6 % 6]),
            ("flags", _) => Some(i as u64 % 5),
            (_, None) => Some((i < 216).into()),
            (_, Some(PathStep::Member(_))) => (i < 216).then(|| NUMBERS[i / 36]),
            _ => (i < 216).then_some(i as u64 % 4),
        };
        let code = if rule.condition.holds(&read) { '4' } else { '0' };
        assert_eq!(codes, (code, code), "C and Rust on arguments {i} of `{}`", rule.text);
    }
}

/// The whole API compiles without a warning, and a rule added to its YAML is checked.
#[test]
fn the_real_spec_with_one_more_rule() {
    let (old, new) =
        ("`NumEntries > 0 && phDevices == NULL`\"", "\n      - \"`NumEntries == 77`\"");
    let mut files = bundled::spec().unwrap().facts();
    files.iter_mut().for_each(|file| file.text = file.text.replace(old, &format!("{old}{new}")));
    let files = files.iter().map(|file| (file.name.as_ref(), file.text.as_bytes()));
    let api = urcts_spec::Spec::parse(files).unwrap().api;
    let folder = generated(&api);
    let c = "int main(void) {
        ur_adapter_handle_t adapter = (ur_adapter_handle_t)8;
        ur_platform_handle_t platform = (ur_platform_handle_t)8;
        ur_device_handle_t device;
        for (uint32_t i = 0, n[] = {0, 1, 77}; i < 3; i++)
          printf(\"%d %d %d;\", (int)urAdapterGet_check(n[i], &adapter, NULL),
                 (int)urPlatformGet_check(adapter, n[i], &platform, NULL),
                 (int)urDeviceGet_check(platform, UR_DEVICE_TYPE_ALL, n[i], &device, NULL));
    }";
    let rust = "use {bindings::*, checks::*, std::ptr::*};
    fn main() {
        let (adapter, platform) = (Handle::from_ptr(8 as _), Handle::from_ptr(8 as _));
        let code = |result: Result<(), ur_result_t>| result.err().map_or(0, |code| code.0);
        for n in [0, 1, 77] { unsafe {
            print!(\"{} {} {};\", code(urAdapterGet(n, dangling_mut(), null_mut())),
                code(urPlatformGet(adapter, n, dangling_mut(), null_mut())),
                code(urDeviceGet(platform, ur_device_type_t::ALL, n, dangling_mut(), null_mut())));
        } }
    }";
    let [size, added] = ["SIZE", "NULL_POINTER"]
        .map(|code| api.constant(&format!("UR_RESULT_ERROR_INVALID_{code}")).unwrap());
    let expected = format!("{size} {size} {size};0 0 0;0 0 {added};");
    assert_eq!(run_c(folder.path(), c), expected);
    assert_eq!(run_rust(folder.path(), rust), expected);
}
