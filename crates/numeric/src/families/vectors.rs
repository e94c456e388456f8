//! Moving vectors: loads and stores at any scalar's address, shuffles, swizzles, lanes and alignment.

use urcts_kernel::{Scalar, Type, Value};

use super::{EXACT, Family, NUMBERS};
use crate::{
    Battery,
    claim::Claim,
    format::Format,
    kernel::{Site, store},
    operation::{Operation, VECTORS, builtin},
};

pub fn declare(family: &mut Family<'_>) {
    let mut add = |name, battery: fn(Format) -> Battery| {
        family.add(name, NUMBERS, move |format, _| battery(format.scalar.into()));
    };
    add("vload", |format| moving(vload, false, format));
    add("vload_local", |format| moving(vload, true, format));
    add("vstore", |format| moving(vstore, false, format));
    add("vstore_local", |format| moving(vstore, true, format));
    add("shuffle", |format| {
        Battery::new(&[format, mask(format)], &[format], EXACT, shuffles("shuffle", 1))
    });
    add("shuffle2", |format| {
        Battery::new(&[format, format, mask(format)], &[format], EXACT, shuffles("shuffle2", 2))
    });
    add("lanes", |format| Battery::new(&[format], &[format], EXACT, [reverse()]));
    add("swizzle", |format| Battery {
        is_small: true,
        ..Battery::new(&[format], &[format], EXACT, VECTORS.iter().map(|&lanes| swizzle(lanes)))
    });
    add("alignment", |format| {
        let promise = "In a local array, a vector is aligned to its size, and three lanes take the \
            room of four.";
        Battery {
            is_small: true,
            ..Battery::new(&[format], &[Scalar::U32.into()], promise, [alignment(format)])
        }
    });
}

fn mask(format: Format) -> Format {
    format.scalar.unsigned().into()
}

fn moving(operation: fn(bool) -> Operation, uses_local_memory: bool, format: Format) -> Battery {
    let promise = "Any scalar's address will do, and nothing else is written.";
    let span = |width| 2 * usize::from(width) + 4;
    let operation = Operation { widths: VECTORS, span, ..operation(uses_local_memory) };
    let battery = Battery::new(&[format, Scalar::U8.into()], &[format], promise, [operation]);
    Battery { uses_local_memory, ..battery }
}

/// Where in a tile a vector lies: up to three scalars in, and at an offset of 0 or 1 from there.
fn place(width: usize, tiles: &[Vec<u64>]) -> usize {
    let choice = tiles[1][0] as usize;
    (choice & 3) + (choice >> 2 & 1) * width
}

/// The same, as the kernel has it.
fn shift_and_offset<'b>(site: &Site<'b>) -> [Value<'b>; 2] {
    let choice = site.input(1).load(0u32).convert(Type::U64);
    [choice & 3u64, (choice >> 2u64) & 1u64]
}

fn copy_tile(site: &Site<'_>, to: Value<'_>, from: Value<'_>) {
    site.k.for_range(0u32, 2 * u32::from(site.width) + 4, |at| to.store(at, from.load(at)));
}

fn vload(local: bool) -> Operation {
    let emit = move |site: &Site<'_>| {
        let [shift, offset] = shift_and_offset(site);
        let source = if local { site.local() } else { site.input(0) };
        if local {
            copy_tile(site, source, site.input(0));
        }
        let (vector, output) = (source.element(shift).vload(site.width, offset), site.output(0));
        (0..site.width).for_each(|lane| output.store(lane, vector.lane(lane)));
    };
    Operation::itemwise("vload", emit, |width, tiles, claims| {
        let lanes = &tiles[0][place(width, tiles)..][..width];
        claims.iter_mut().zip(lanes).for_each(|(claim, &bits)| *claim = Claim::Bits(bits));
    })
}

fn vstore(local: bool) -> Operation {
    let emit = move |site: &Site<'_>| {
        let ([shift, offset], input, output) =
            (shift_and_offset(site), site.input(0), site.output(0));
        let lanes: Vec<_> = (0..site.width).map(|lane| input.load(lane)).collect();
        let target = if local { site.local() } else { output };
        if local {
            copy_tile(site, target, output);
        }
        target.element(shift).vstore(offset, site.k.vector(&lanes));
        if local {
            copy_tile(site, output, target);
        }
    };
    Operation::itemwise("vstore", emit, |width, tiles, claims| {
        let lanes = &mut claims[place(width, tiles)..][..width];
        lanes.iter_mut().zip(&tiles[0]).for_each(|(claim, &bits)| *claim = Claim::Bits(bits));
    })
}

/// The width is that of the sources, and there is an operation for each width of the mask.
fn shuffles(name: &str, sources: usize) -> [Operation; 4] {
    let which = builtin(name);
    [2, 4, 8, 16].map(|lanes: u8| {
        let emit = move |site: &Site<'_>| {
            let mut arguments: Vec<_> = (0..sources).map(|index| site.argument(index)).collect();
            arguments.push(site.input(sources).vload(lanes, 0u64));
            site.set(0, site.k.builtin(which, &arguments));
        };
        let operation = Operation::itemwise(
            &format!("{name} to {lanes} lanes"),
            emit,
            move |width, tiles, claims| {
                for (claim, &mask) in claims.iter_mut().zip(&tiles[sources][..lanes.into()]) {
                    let chosen = (mask % (sources * width) as u64) as usize;
                    *claim = Claim::Bits(tiles[chosen / width][chosen % width]);
                }
            },
        );
        Operation { widths: &[2, 4, 8, 16], span: |_| 16, ..operation }
    })
}

/// The width is that of the source. Its swizzle to so many `lanes` is arbitrary, and may repeat some.
fn swizzle(lanes: u8) -> Operation {
    let order = move |width: u8| {
        let mut numbers = fastrand::Rng::with_seed(u64::from(width) << 8 | u64::from(lanes));
        // The first is never lane 0, so that doing nothing is never right.
        (0..lanes).map(move |at| numbers.u8(u8::from(at == 0)..width))
    };
    let emit = move |site: &Site<'_>| {
        site.set(0, site.argument(0).swizzle(&Vec::from_iter(order(site.width))));
    };
    let name = format!("a swizzle to {lanes} lanes");
    let operation = Operation::itemwise(&name, emit, move |width, tiles, claims| {
        for (claim, lane) in claims.iter_mut().zip(order(width as u8)) {
            *claim = Claim::Bits(tiles[0][usize::from(lane)]);
        }
    });
    Operation { widths: VECTORS, span: |_| 16, sample: (3072, 0), ..operation }
}

fn reverse() -> Operation {
    let emit = |site: &Site<'_>| {
        let vector = site.argument(0);
        let lanes: Vec<_> = (0..site.width).rev().map(|lane| vector.lane(lane)).collect();
        site.set(0, site.k.vector(&lanes));
    };
    let operation = Operation::itemwise("reversing the lanes", emit, |_, tiles, claims| {
        claims
            .iter_mut()
            .zip(tiles[0].iter().rev())
            .for_each(|(claim, &bits)| *claim = Claim::Bits(bits));
    });
    Operation { widths: VECTORS, ..operation }
}

fn alignment(format: Format) -> Operation {
    let vector = move |width: u8| Type::of(format.scalar).vector(width);
    let emit = move |site: &Site<'_>| {
        // After an odd number of bytes, the array is aligned only if it was meant to be.
        let (odd, array) =
            (site.k.local_array(Type::U8, 3), site.k.local_array(vector(site.width), 2));
        let (first, size) = (array.address(), vector(site.width).size() as u64);
        let facts = [
            first % size,
            array.element(1u32).address() - first,
            odd.address().eq(first).convert(Type::U64),
        ];
        store(site.output(0), site.k.vector(&facts).convert(Type::U32));
    };
    let operation =
        Operation::itemwise("misalignment, stride and overlap", emit, move |width, _, claims| {
            claims.copy_from_slice(&[0, vector(width as u8).size() as u64, 0].map(Claim::Bits));
        });
    Operation { span: |_| 3, sample: (192, 0), ..operation }
}
