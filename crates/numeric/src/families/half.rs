//! Halves in memory, which every device can load and store, denormals included.

use urcts_kernel::{Rounding, Scalar, Space, Type, Value};

use super::{
    EXACT, Family,
    conversions::{ROUNDINGS, convert},
};
use crate::{
    Battery, Modes,
    claim::Claim,
    format::Format,
    kernel::{Site, load, store},
    operation::{MATHS_SAMPLE, Operation, Tuple, VECTORS},
    screen::Screen,
};

/// So many halves fit the least constant memory that a device may have, 64 KiB.
const CONSTANT_HALVES: usize = 24 * 1024;

/// Aligned, there is no scalar form, and three lanes take the room of four.
fn lanewise(
    name: &str,
    aligned: bool,
    emit: impl Fn(&Site<'_>) + Send + Sync + 'static,
    oracle: impl Fn(u64) -> Claim + Send + Sync + 'static,
) -> Operation {
    let operation = Operation::lanewise(name, emit, move |[x, ..]: Tuple| oracle(x));
    if aligned { Operation { widths: VECTORS, ..operation.padded() } } else { operation }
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

/// One form of a load or a store.
#[derive(Clone, Copy)]
struct Access {
    name: &'static str,
    aligned: bool,
    space: Space,
}

pub fn declare(family: &mut Family<'_>) {
    use Scalar::{F32, F64};
    let spaces = [
        (Space::Global, ""),
        (Space::Local, "_local"),
        (Space::Private, "_private"),
        (Space::Constant, "_constant"),
    ];
    for (space, suffix) in spaces {
        let mut add = |name, aligned, scalars, battery: fn(Access, Format, Format) -> Battery| {
            family.add(&format!("{name}{suffix}"), scalars, move |format, modes| Battery {
                stores_halves: true,
                uses_local_scratch: space == Space::Local,
                ..battery(Access { name, aligned, space }, format, half(modes))
            });
        };
        add("vload_half", false, &[F32][..], loads);
        add("vloada_half", true, &[F32], loads);
        if space != Space::Constant {
            add("vstore_half", false, &[F32, F64], stores);
            add("vstorea_half", true, &[F32, F64], stores);
        }
    }
    family.add("round_trip", &[F32, F64], |format, modes| round_trip(format, half(modes)));
}

/// A store rounds as floats do, however arithmetic on halves rounds.
fn half(modes: Modes) -> Format {
    Format { rounding: modes.format(Scalar::F32).rounding, ..Scalar::F16.into() }
}

impl Access {
    /// A place for the work-item's halves in local or private memory: as the pointer and the offset
    /// of this access, and as a pointer to their bits.
    fn staging<'b>(self, site: &Site<'b>) -> [Value<'b>; 3] {
        let stride = if self.aligned { site.width.next_power_of_two() } else { site.width };
        let (room, offset) = (site.scratch(self.space, Type::U16), site.item() & 1u64);
        [room.cast(Type::F16), offset, room.element(offset * u64::from(stride))]
    }

    fn load<'b>(self, site: &Site<'b>) -> Value<'b> {
        if matches!(self.space, Space::Global | Space::Constant) {
            return site.argument_array(0).vload_half(site.width, self.aligned, site.item());
        }
        let [halves, offset, bits] = self.staging(site);
        store(bits, load(site.input(0).cast(Type::U16), site.width));
        halves.vload_half(site.width, self.aligned, offset)
    }

    fn store(self, site: &Site<'_>, rounding: Option<Rounding>, value: Value<'_>) {
        if self.space == Space::Global {
            return site.result_array(0).vstore_half(self.aligned, rounding, site.item(), value);
        }
        let ([halves, offset, bits], output) = (self.staging(site), site.output(0).cast(Type::U16));
        // So that a half that is never written still shows.
        store(bits, load(output, site.width));
        halves.vstore_half(self.aligned, rounding, offset, value);
        store(output, load(bits, site.width));
    }

    /// Whether it is also tried at any half's address.
    fn is_shifted(self) -> bool {
        !self.aligned && self.space == Space::Global
    }
}

fn loads(access: Access, format: Format, half: Format) -> Battery {
    let Access { name, aligned, space } = access;
    let oracle = move |x| Claim::Rounded(half.value(x));
    let plain = move || Operation {
        loads: true,
        ..lanewise(name, aligned, move |site| site.set(0, access.load(site)), oracle)
    };
    let shifted = |site: &Site<'_>| site.set(0, site.input(0).vload_half(site.width, false, 0u64));
    let shifted =
        access.is_shifted().then(|| Operation { loads: true, ..unaligned(name, shifted, oracle) });
    let battery = Battery::new(&[half], &[format], EXACT, [plain()].into_iter().chain(shifted));
    if space != Space::Constant {
        return battery;
    }
    let every_half = move |battery: &mut Battery| {
        let all = Vec::from_iter((0..=half.mask()).map(|bits| [bits, 0, 0]));
        let part = |part: &[Tuple]| Operation {
            examples: part.into(),
            sample: (CONSTANT_HALVES, 0),
            ..plain()
        };
        battery.operations.extend(all.chunks(CONSTANT_HALVES).map(part));
    };
    Battery { argument_space: space, deepen: Some(Box::new(every_half)), is_small: true, ..battery }
}

fn stores(access: Access, format: Format, half: Format) -> Battery {
    let Access { name, aligned, .. } = access;
    let all = ROUNDINGS.map(|(rounding, suffix)| {
        let emit = move |site: &Site<'_>| access.store(site, rounding, site.argument(0));
        let oracle = move |x| convert(x, [format, half], rounding, false);
        Operation {
            full_sample: MATHS_SAMPLE,
            screen: Screen::of_conversion([format, half], rounding, false),
            ..lanewise(&format!("{name}{suffix}"), aligned, emit, oracle)
        }
    });
    let shifted = |site: &Site<'_>| site.output(0).vstore_half(false, None, 0u64, site.argument(0));
    let oracle = move |x| convert(x, [format, half], None, false);
    let shifted = access.is_shifted().then(|| unaligned(name, shifted, oracle));
    Battery::new(
        &[format],
        &[half],
        "Results are correctly rounded.",
        shifted.into_iter().chain(all),
    )
}

/// A load and then a store, which a compiler may try to join.
fn round_trip(through: Format, half: Format) -> Battery {
    let forms = [("vstore_half of vload_half", false), ("vstorea_half of vloada_half", true)];
    let operations = forms.map(|(name, aligned)| {
        let access = Access { name, aligned, space: Space::Global };
        let emit = move |site: &Site<'_>| {
            access.store(site, None, access.load(site).convert(Type::of(through.scalar)));
        };
        let oracle = move |x| Claim::Rounded(half.value(x));
        Operation { loads: true, ..lanewise(name, aligned, emit, oracle) }
    });
    Battery { stores_halves: true, ..Battery::new(&[half], &[half], EXACT, operations) }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use crate::{Inputs, Modes, Schedule, battery};

    #[test]
    fn a_full_run_has_every_half_within_the_least_constant_memory() {
        let battery = battery("half/vload_half_constant/f32", Modes::IEEE).unwrap().deepened();
        let schedule = Schedule::new(&battery, !battery.is_small, None, 0).unwrap();
        assert!(2 * schedule.capacity()[0] <= 64 << 10);
        let mut seen = BTreeSet::new();
        for round in schedule.rounds() {
            let Inputs::Arrays(arrays) = round.inputs else { panic!("a load is never swept") };
            seen.extend(arrays[0].as_chunks::<2>().0.iter().copied());
        }
        assert_eq!(seen.len(), 1 << 16);
    }
}
