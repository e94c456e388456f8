//! Halves in memory, which every device can load and store, denormals included.

use urcts_kernel::Scalar;

use super::{
    Family,
    conversions::{ROUNDINGS, convert},
};
use crate::{
    Battery, Modes,
    claim::Claim,
    format::Format,
    kernel::Site,
    operation::{Operation, Tuple},
};

/// A lane's oracle for each width. Aligned, three lanes take the room of four.
fn operations(
    name: &str,
    aligned: bool,
    emit: impl Fn(&Site<'_>) + Copy + Send + Sync + 'static,
    oracle: impl Fn(u64) -> Claim + Copy + Send + Sync + 'static,
) -> Vec<Operation> {
    let plain = Operation::lanewise(name, emit, move |[x, ..]: Tuple| oracle(x));
    if !aligned {
        return vec![plain];
    }
    let padded = Operation::itemwise(name, emit, move |_, tiles, claims| {
        // The fourth place is the vector's padding.
        claims[3] = Claim::Any;
        claims.iter_mut().zip(&tiles[0][..3]).for_each(|(claim, &x)| *claim = oracle(x));
    });
    vec![
        Operation { widths: &[2, 4, 8, 16], ..plain },
        Operation { widths: &[3], span: |_| 4, ..padded },
    ]
}

/// Tiles with a spare element, so that most vectors start at an address that is aligned only as a half.
fn unaligned(
    name: &str,
    emit: impl Fn(&Site<'_>) + Send + Sync + 'static,
    oracle: impl Fn(u64) -> Claim + Send + Sync + 'static,
) -> Operation {
    let operation = Operation::itemwise(name, emit, move |width, tiles, claims| {
        claims.iter_mut().zip(&tiles[0][..width]).for_each(|(claim, &x)| *claim = oracle(x));
    });
    Operation { widths: &[2, 4, 8, 16], span: |width| usize::from(width) + 1, ..operation }
}

pub fn declare(family: &mut Family<'_>) {
    // A store rounds as floats do, however arithmetic on halves rounds.
    let half = |modes: Modes| Format {
        rounding: modes.format(Scalar::F32).rounding,
        ..Scalar::F16.into()
    };
    for (name, aligned) in [("vload_half", false), ("vloada_half", true)] {
        family.add(name, &[Scalar::F32], move |format, modes| Battery {
            stores_halves: true,
            ..load(name, aligned, format, half(modes))
        });
    }
    for (name, aligned) in [("vstore_half", false), ("vstorea_half", true)] {
        family.add(name, &[Scalar::F32, Scalar::F64], move |format, modes| Battery {
            stores_halves: true,
            ..store(name, aligned, format, half(modes))
        });
    }
}

fn load(name: &str, aligned: bool, format: Format, half: Format) -> Battery {
    let emit = move |site: &Site<'_>| {
        site.set(0, site.argument_array(0).vload_half(site.width, aligned, site.item()));
    };
    let shifted = |site: &Site<'_>| site.set(0, site.input(0).vload_half(site.width, false, 0u64));
    let oracle = move |x| Claim::Rounded(half.value(x));
    let mut all = operations(name, aligned, emit, oracle);
    all.extend((!aligned).then(|| unaligned(name, shifted, oracle)));
    Battery::new(
        &[half],
        &[format],
        "Results are exact.",
        all.into_iter().map(|it| Operation { loads: true, ..it }),
    )
}

fn store(name: &str, aligned: bool, format: Format, half: Format) -> Battery {
    let all = ROUNDINGS.into_iter().flat_map(|(rounding, suffix)| {
        let emit = move |site: &Site<'_>| {
            site.result_array(0).vstore_half(aligned, rounding, site.item(), site.argument(0));
        };
        operations(&format!("{name}{suffix}"), aligned, emit, move |x| {
            convert(x, [format, half], rounding, false)
        })
    });
    let shifted = |site: &Site<'_>| site.output(0).vstore_half(false, None, 0u64, site.argument(0));
    let oracle = move |x| convert(x, [format, half], None, false);
    let all = (!aligned).then(|| unaligned(name, shifted, oracle)).into_iter().chain(all);
    Battery::new(&[format], &[half], "Results are correctly rounded.", all)
}
