//! What kernels print, as it reaches the worker's standard output.

use urcts_kernel::Printed;
use urcts_target::outcome::internal;

use self::Arg::{Int, Long, Real, Text, Vector};
use super::prelude::*;

/// An argument of `printf`.
#[derive(Clone, Copy)]
enum Arg {
    Int(i32),
    Long(i64),
    /// A double if the device has them, as C promotes it.
    Real(f32),
    Text(&'static str),
    Vector(Type, &'static [u64]),
}

/// A format, its arguments, and what it must print.
type Line = (&'static str, &'static [Arg], &'static str);

/// The lines that reach standard output while `work` runs.
fn captured(work: impl FnOnce() -> CaseResult) -> Step<Vec<String>> {
    let (checked, bytes) = urcts_target::os::capture_stdout(work)
        .map_err(|it| internal(format_args!("it cannot capture output: {it}")))?;
    checked.map(|()| {
        String::from_utf8_lossy(&bytes).split_inclusive('\n').map(str::to_owned).collect()
    })
}

fn require_printf(rig: &Rig) -> CaseResult {
    rig.require_device_code()?;
    rig.require_feature(Info::PRINTF_BUFFER_SIZE, "printf")
}

fn same_lines(model: &[String], actual: &[String]) -> CaseResult {
    let line = |at: usize| [model, actual].map(|lines| lines.get(at).map_or("", String::as_str));
    let mut wrong = (0..model.len().max(actual.len())).filter(|&at| line(at)[0] != line(at)[1]);
    let Some(at) = wrong.next() else { return Ok(()) };
    let [model, actual] = line(at);
    ensure_eq("a kernel prints the wrong text", model, actual)
        .map_err(|stop| stop.wrong_data(wrong.count() as u64 + 1))
        .during(format_args!("in line {}", at + 1))
}

/// A line with the shortest of the spellings that an infinity and a NaN may have.
fn shortest(line: &str) -> String {
    let mut line = line.replace("infinity", "inf").replace("INFINITY", "INF");
    for nan in ["nan", "NAN"] {
        while let Some((before, rest)) = line.split_once(&format!("{nan}("))
            && let Some((_, after)) = rest.split_once(')')
        {
            line = format!("{before}{nan}{after}");
        }
        line = line.replace(&format!("-{nan}"), nan);
    }
    line
}

/// One work-item prints each line.
fn prints(rig: &Rig, lines: &[Line]) -> CaseResult {
    require_printf(rig)?;
    let has_doubles = require_type(rig, Type::F64).unless_skipped()?.is_some();
    let kernel = kernel(rig, |k| {
        let argument = |arg: &Arg| {
            Printed::Value(match *arg {
                Int(it) => k.constant(it),
                Long(it) => k.constant(it),
                Real(it) if has_doubles => k.constant(f64::from(it)),
                Real(it) => k.constant(it),
                Text(it) => return Printed::Text(it),
                Vector(ty, lanes) => {
                    k.vector(&Vec::from_iter(lanes.iter().map(|&it| k.bits(ty, it))))
                }
            })
        };
        for (format, args, _) in lines {
            k.printf(&format!("{format}\n"), &Vec::from_iter(args.iter().map(argument)));
        }
    })?;
    let printed = captured(|| run_groups(rig, kernel, 1, 1, &[]))?;
    let printed: Vec<_> = printed.iter().map(|it| shortest(it)).collect();
    same_lines(&Vec::from_iter(lines.iter().map(|line| format!("{}\n", line.2))), &printed)
}

/// Integers of 16 to 64 bits print in each base, with flags, widths and precisions.
#[case(Compute("printf", "formats"), Language)]
fn integers(rig: &Rig) -> CaseResult {
    prints(
        rig,
        &[
            ("%d %i %d", &[Int(0), Int(i32::MAX), Int(i32::MIN)], "0 2147483647 -2147483648"),
            ("%u %o %x %X", &[Int(-1), Int(8), Int(0xabc), Int(0xabc)], "4294967295 10 abc ABC"),
            ("[%5d] [%-5d] [%05d]", &[Int(42), Int(42), Int(-42)], "[   42] [42   ] [-0042]"),
            ("[%+d] [% d]", &[Int(7), Int(7)], "[+7] [ 7]"),
            ("%#x %#X %#o", &[Int(255), Int(255), Int(8)], "0xff 0XFF 010"),
            ("[%.4d] [%6.3d]", &[Int(12), Int(-5)], "[0012] [  -005]"),
            ("%hd %hu", &[Int(-32768), Int(65535)], "-32768 65535"),
            ("%ld %lu", &[Long(i64::MIN), Long(-1)], "-9223372036854775808 18446744073709551615"),
            ("%d %lx %d", &[Int(1), Long(0x1234_5678_9abc), Int(2)], "1 123456789abc 2"),
        ],
    )
}

/// Floats print in each notation, with flags, widths and precisions.
#[case(Compute("printf", "formats"), Language)]
fn floats(rig: &Rig) -> CaseResult {
    prints(
        rig,
        &[
            ("%f %f", &[Real(1.5), Real(-1024.25)], "1.500000 -1024.250000"),
            ("%.2f %.0f %#.0f", &[Real(10.3456), Real(2.75), Real(3.0)], "10.35 3 3."),
            ("[%8.2f] [%-8.2f]", &[Real(0.25), Real(0.25)], "[    0.25] [0.25    ]"),
            ("[%08.2f] [%+.1f]", &[Real(-0.25), Real(4.0)], "[-0000.25] [+4.0]"),
            ("%e %.2E", &[Real(1234.5), Real(0.015625)], "1.234500e+03 1.56E-02"),
            ("%g %g %G", &[Real(0.5), Real(1e10), Real(1e10)], "0.5 1e+10 1E+10"),
            ("%.1a %.1A", &[Real(1.5), Real(-12.0)], "0x1.8p+0 -0X1.8P+3"),
            ("%f %f", &[Real(f32::INFINITY), Real(f32::NEG_INFINITY)], "inf -inf"),
        ],
    )
}

/// Infinities and NaNs print as words in each notation, in capitals where the conversion is
/// one.
#[case(Compute("printf", "formats"), Language)]
fn special_floats(rig: &Rig) -> CaseResult {
    const UP: Arg = Real(f32::INFINITY);
    const DOWN: Arg = Real(f32::NEG_INFINITY);
    const NAN: Arg = Real(f32::NAN);
    prints(
        rig,
        &[
            ("%f %e %g %a", &[NAN; 4], "nan nan nan nan"),
            ("%F %E %G %A", &[NAN; 4], "NAN NAN NAN NAN"),
            ("%e %g %a %+f", &[UP, DOWN, UP, UP], "inf -inf inf +inf"),
            ("%F %E %G %A", &[UP, DOWN, UP, DOWN], "INF -INF INF -INF"),
            ("%.3f %f %.0e", &[NAN, Real(-0.0), DOWN], "nan -0.000000 -inf"),
        ],
    )
}

/// A pointer prints the same each time, and differently from its neighbour. The form is the
/// device's own, but a number after `0x` is the address.
#[case(Compute("printf", "formats"), Language)]
fn pointers(rig: &Rig) -> CaseResult {
    require_printf(rig)?;
    let kernel = kernel(rig, |k| {
        let out = k.parameter(Type::U64.global());
        for at in [0, 1, 0] {
            out.store(at, out.element(at).address());
            k.printf("%p\n", &[Printed::Value(out.element(at))]);
        }
    })?;
    let out = Data::blank(rig, Type::U64, 2)?;
    let lines = captured(|| run_groups(rig, kernel, 1, 1, &[out.arg()]))?;
    let message = "a kernel prints the wrong text";
    let tells = matches!(&lines[..], [first, next, again] if first == again && first != next);
    ensure(tells, message, "a pointer, another, and the first again", &lines)
        .harming(Harm::WrongData)?;
    lines.iter().zip(out.read(rig)?).try_for_each(|(line, address)| {
        let digits = line.trim().strip_prefix("0x").and_then(|it| u64::from_str_radix(it, 16).ok());
        ensure(digits.is_none_or(|it| it == address), message, format_args!("{address:#x}"), line)
            .harming(Harm::WrongData)
    })
}

/// Characters, string literals and plain text print as they are.
#[case(Compute("printf", "formats"), Language)]
fn text(rig: &Rig) -> CaseResult {
    prints(
        rig,
        &[
            ("no arguments", &[], "no arguments"),
            ("100%% \"sure\"\t\\", &[], "100% \"sure\"\t\\"),
            ("%c[%3c][%-3c]", &[Int(65), Int(66), Int(67)], "A[  B][C  ]"),
            ("%s and %s", &[Text("one"), Text("%d")], "one and %d"),
            (
                "[%6s] [%-6s] [%.2s]",
                &[Text("abc"), Text("abc"), Text("abc")],
                "[   abc] [abc   ] [ab]",
            ),
        ],
    )
}

/// A vector prints its lanes with commas between them.
#[case(Compute("printf", "formats"), Language)]
fn vectors(rig: &Rig) -> CaseResult {
    prints(
        rig,
        &[
            ("%v4hld", &[Vector(Type::I32, &[1, 0xffff_fffe, 3, 4])], "1,-2,3,4"),
            ("%#v2hhx", &[Vector(Type::U8, &[0xfa, 0xfb])], "0xfa,0xfb"),
            ("%v3hd", &[Vector(Type::I16, &[0x8000, 0, 7])], "-32768,0,7"),
            ("%v2lu", &[Vector(Type::U64, &[1 << 40, 5])], "1099511627776,5"),
            ("%2v8hu", &[Vector(Type::U16, &[1, 2, 3, 4, 5, 6, 7, 80])], " 1, 2, 3, 4, 5, 6, 7,80"),
            ("%.2v2hlf", &[Vector(Type::F32, &[0x3fc0_0000, 0xc020_0000])], "1.50,-2.50"),
        ],
    )
}

/// Every work-item's line arrives once and whole, by the time that its queue has finished.
#[case(Compute("printf", "delivery"), Language)]
fn each_work_item(rig: &Rig) -> CaseResult {
    const ITEMS: usize = 512;
    require_printf(rig)?;
    let kernel = kernel(rig, |k| {
        let (launch, i) = (k.parameter(Type::U32), k.global_id(0).convert(Type::U32));
        k.printf("launch %u item %03u squared %u\n", &[launch, i, i * i].map(Printed::Value));
    })?;
    (0..2u32).try_for_each(|launch| {
        let mut printed = captured(|| rig.run(Launch::new(kernel, &[ITEMS], &[launch.into()])))?;
        printed.sort();
        let line = |i| format!("launch {launch} item {i:03} squared {}\n", i * i);
        racing(same_lines(&Vec::from_iter((0..ITEMS).map(line)), &printed))
    })
}

/// A call that succeeds gives 0, and not a count as in C.
#[case(Compute("printf", "delivery"), Language)]
fn result(rig: &Rig) -> CaseResult {
    require_printf(rig)?;
    let kernel = kernel(rig, |k| {
        let result = k.printf("answer %d\n", &[Printed::Value(k.constant(42))]);
        k.parameter(Type::I32.global()).store(0, result);
    })?;
    let result = Data::blank(rig, Type::I32, 1)?;
    let printed = captured(|| run_groups(rig, kernel, 1, 1, &[result.arg()]))?;
    same_lines(&["answer 42\n".into()], &printed)?;
    result.holds(rig, "printf succeeds, and does not give 0", [0])
}
