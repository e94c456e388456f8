//! The judge, on models of devices that flush denormals, round toward zero, or are at a bound.

use half::f16;
use urcts_numeric::{FILL, Inputs, Judge, Mode, Modes, Schedule, battery};

const FLUSHING: Modes = Modes { f32: Mode { denormals: false, ..Mode::IEEE }, ..Modes::IEEE };
const TRUNCATING: Modes =
    Modes { f16: Mode { rounds_to_nearest: false, ..Mode::IEEE }, ..Modes::IEEE };

/// The failure, if any, of a device that makes a vector's results from the bytes of its arguments.
fn complaint(
    path: &str,
    modes: Modes,
    width: u8,
    device: impl Fn(&[&[u8]]) -> Vec<u8>,
) -> Option<String> {
    let battery = battery(path, modes).unwrap();
    let (mut judge, size) = (Judge::new(&battery), battery.results().next().unwrap().size());
    for round in Schedule::new(&battery, false, Some(width), 0).unwrap().rounds() {
        let (Inputs::Arrays(arrays), [launch]) = (&round.inputs, &round.launches[..]) else {
            panic!()
        };
        let tile = size * usize::from(width);
        let item = |at: usize| {
            device(&arrays.iter().map(|it| &it[at * tile..][..tile]).collect::<Vec<_>>())
        };
        let mut result: Vec<_> = (0..launch.items as usize).flat_map(item).collect();
        result.resize(launch.elements * size, FILL);
        judge.check(&round, &[vec![&result]]);
    }
    judge.summary().failure.map(|it| format!("{}: {} is {}", it.message, it.call, it.actual))
}

fn flush(value: f32) -> f32 {
    if value.is_subnormal() { 0.0 } else { value }
}

fn floats(bytes: &[u8]) -> Vec<f64> {
    bytes.as_chunks().0.iter().map(|&it| flush(f32::from_le_bytes(it)).into()).collect()
}

fn stored(values: impl IntoIterator<Item = f64>) -> Vec<u8> {
    values.into_iter().flat_map(|it| flush(it as f32).to_le_bytes()).collect()
}

#[test]
fn flushing_passes_only_where_it_is_allowed() {
    type Model = fn(&[&[u8]]) -> Vec<u8>;
    let models: [(_, Model); 4] = [
        ("math/multiply/f32", |it| stored([floats(it[0])[0] * floats(it[1])[0]])),
        ("math/divide/f32", |it| stored([floats(it[0])[0] / floats(it[1])[0]])),
        ("math/exp/f32", |it| stored([floats(it[0])[0].exp()])),
        ("math/log/f32", |it| stored([floats(it[0])[0].ln()])),
    ];
    for (path, model) in models {
        assert_eq!(complaint(path, FLUSHING, 1, model), None);
        assert!(complaint(path, Modes::IEEE, 1, model).is_some(), "{path}");
    }
}

#[test]
fn a_flushed_vector_may_be_normalized_and_a_zero_vector_must_be_kept() {
    let normalize = |keeps_zero: bool| {
        complaint("geometric/normalize/f32", FLUSHING, 3, |arguments| {
            let mut lanes = floats(arguments[0]);
            if lanes.iter().any(|it| it.is_infinite()) {
                lanes
                    .iter_mut()
                    .for_each(|it| *it = if it.is_infinite() { it.signum() } else { 0.0 * *it });
            }
            let length = lanes.iter().map(|it| it * it).sum::<f64>().sqrt();
            stored(
                lanes.iter().map(|&it| if keeps_zero && length == 0.0 { it } else { it / length }),
            )
        })
    };
    assert_eq!(normalize(true), None);
    assert!(normalize(false).unwrap().contains("normalize((0x0p+0, 0x0p+0, 0x0p+0))"));
}

#[test]
fn rounding_toward_zero_clips_an_overflow() {
    let exp = |arguments: &[&[u8]]| {
        let x = f16::from_le_bytes(arguments[0].as_chunks().0[0]).to_f64();
        f16::from_f64(if x.is_finite() { x.exp().min(65504.0) } else { x.exp() })
            .to_le_bytes()
            .to_vec()
    };
    assert_eq!(complaint("math/exp/f16", TRUNCATING, 1, exp), None);
    assert!(complaint("math/exp/f16", Modes::IEEE, 1, exp).is_some());
}

/// A device that is right but for the argument 1, where it is so many doubles from the nearest.
fn strays(path: &str, right: fn(f64) -> f64, steps: i64) -> Option<String> {
    complaint(path, Modes::IEEE, 1, |arguments| {
        let x = f64::from_le_bytes(arguments[0].as_chunks().0[0]);
        let steps = if x == 1.0 { steps } else { 0 };
        right(x).to_bits().wrapping_add_signed(steps).to_le_bytes().to_vec()
    })
}

/// The double nearest to e is 0.33 ULP below it, and that nearest to 180/π is 0.28 ULP above.
#[test]
fn a_double_is_held_to_its_bound_and_no_further() {
    let exp = |steps| strays("math/exp/f64", core_math::exp, steps);
    assert_eq!([exp(3), exp(-2)], [None, None]);
    assert!(exp(-3).unwrap().contains("3.33 ULP out; wrong for"));
    let degrees = |steps| strays("common/degrees/f64", f64::to_degrees, steps);
    assert_eq!([degrees(1), degrees(-2)], [None, None]);
    assert!(degrees(2).unwrap().contains("2.28 ULP out; wrong for"));
}

#[test]
fn only_opencl_c_lets_mad_give_any_double_or_half() {
    let from_source = Modes { opencl_c: true, ..Modes::IEEE };
    for (ty, is_free) in [("f16", true), ("f32", false), ("f64", true)] {
        let fails =
            |modes| complaint(&format!("math/mad/{ty}"), modes, 1, |it| it[0].to_vec()).is_some();
        assert_eq!([fails(Modes::IEEE), fails(from_source)], [true, !is_free], "{ty}");
    }
}

/// The failure, if any, of a device that computes floats from up to two floats.
fn on_floats(path: &str, device: impl Fn(f32, f32) -> f32) -> Option<String> {
    complaint(path, Modes::IEEE, 1, |arguments| {
        let [x, y] =
            [0, arguments.len() - 1].map(|at| f32::from_le_bytes(arguments[at].as_chunks().0[0]));
        device(x, y).to_le_bytes().to_vec()
    })
}

#[test]
fn only_the_option_asks_for_a_correctly_rounded_root() {
    let roughly = |x: f32, _| if x == 2.0 { x.sqrt().next_up() } else { x.sqrt() };
    assert_eq!(on_floats("math/sqrt/f32", roughly), None);
    assert_eq!(on_floats("correctly_rounded/sqrt/f32", |x, _| x.sqrt()), None);
    assert!(on_floats("correctly_rounded/sqrt/f32", roughly).unwrap().contains("sqrt(0x1p+1)"));
}

#[test]
fn the_option_to_flush_excuses_only_denormals() {
    let product = |least: f32| {
        on_floats("flushing/multiply/f32", |x, y| {
            if (x * y).abs() < least && x * y != 0.0 { 0.0 } else { x * y }
        })
    };
    assert_eq!(product(f32::MIN_POSITIVE), None);
    assert!(product(2.0 * f32::MIN_POSITIVE).is_some());
}

/// A sine, a cosine and a logarithm whose errors are a `share` of their relaxed bounds, and what the
/// specification derives from those.
#[test]
fn relaxed_bounds_admit_the_derived_functions_and_little_more() {
    type Device = fn(f64, f64, f64) -> f64;
    let devices: [(_, Device, _); 6] = [
        ("sin", |x, _, share| x.sin() + share / 2048.0, 1.01),
        (
            "exp",
            |x, _, share| {
                x.exp() * (1.0 + share * (2.0 + (2.0 * x).abs().floor()).min(300.0) / 16777216.0)
            },
            2.5,
        ),
        (
            "log2",
            |x, _, share| {
                x.log2() + if (0.5..=2.0).contains(&x) { share * 0.9 / 2097152.0 } else { 0.0 }
            },
            1.2,
        ),
        ("tan", |x, _, share| (x.sin() + share / 2048.0) / (x.cos() - share / 2048.0), 1.1),
        (
            "exp10",
            |x, _, share| f64::from(x as f32 * 10f32.log2()).exp2() * (1.0 + share / 65536.0),
            70.0,
        ),
        (
            "pow",
            |x, y, share| {
                let error = if (0.5..=2.0).contains(&x.abs()) { share / 2097152.0 } else { 0.0 };
                (y * (x.abs().log2() + error)).exp2().copysign(x.powf(y))
            },
            30.0,
        ),
    ];
    for (name, device, too_much) in devices {
        let with = |share| {
            on_floats(&format!("relaxed/{name}/f32"), |x, y| {
                device(x.into(), y.into(), share) as f32
            })
        };
        assert_eq!(with(0.99), None, "{name}");
        assert!(with(too_much).is_some(), "{name}");
    }
}
