//! The integer functions of `cl_khr_extended_bit_ops` and `cl_khr_integer_dot_product`.

use urcts_kernel::{Scalar, Type};

use super::{battery, value_of};
use crate::{
    Battery, Feature,
    claim::Claim,
    families::{EXACT, Family, INTEGERS},
    format::Format,
    operation::{Operation, Tuple},
};

/// The third argument holds a field's offset in its low byte, and its length in the other.
const FIELD: &str = "(uint)($2 & 255), (uint)($2 >> 8)";

/// Takes the bits of two arguments, a field's offset and length, and the bits in the type.
type Model = fn([u128; 2], [u64; 2], u32) -> u128;

/// Each name, its arguments but for the field, and its model.
const BIT_OPERATIONS: [(&str, &str, Model); 4] = [
    ("bitfield_insert", "$0, $1, ", |[base, new], [offset, length], _| {
        base & !(ones(length) << offset) | (new & ones(length)) << offset
    }),
    ("bitfield_extract_signed", "$0, ", |[base, _], [offset, length], _| {
        let field = base >> offset & ones(length);
        if field > ones(length) / 2 { field | !ones(length) } else { field }
    }),
    ("bitfield_extract_unsigned", "$0, ", |[base, _], [offset, length], _| {
        base >> offset & ones(length)
    }),
    ("bit_reverse", "$0", |[base, _], _, bits| base.reverse_bits() >> (128 - bits)),
];

fn ones(count: u64) -> u128 {
    (1 << count) - 1
}

pub fn declare(family: &mut Family<'_>) {
    family.add("bit_operations", INTEGERS, |format, _| {
        let operations = BIT_OPERATIONS.map(|row| bit_operation(row, format));
        let promise =
            "Results are exact. The third argument is a field's offset plus 256 times its length.";
        Battery {
            feature: Some(Feature::Extension("cl_khr_extended_bit_ops", None)),
            ..battery(&[format, format, Scalar::U16.into()], format, promise, operations)
        }
    });
    // Every device with the extension has the packed forms.
    let unpacked = Some("__opencl_c_integer_dot_product_input_4x8bit");
    for (name, part) in [("dot_product", unpacked), ("packed_dot_product", None)] {
        family.add(name, &[Scalar::U32], move |format, _| {
            let signs = [[false, false], [true, true], [false, true], [true, false]];
            let both = |signs| [false, true].map(|adds| dot_product(signs, adds, part.is_none()));
            Battery {
                feature: Some(Feature::Extension("cl_khr_integer_dot_product", part)),
                ..battery(&[format; 3], format, EXACT, signs.into_iter().flat_map(both))
            }
        });
    }
}

fn bit_operation((name, arguments, model): (&str, &str, Model), format: Format) -> Operation {
    let field = if arguments.ends_with(' ') { FIELD } else { "" };
    let emit = value_of(&format!("as_$T({name}({arguments}{field}))"), format.scalar);
    let oracle = move |[x, y, field]: Tuple| {
        let bits = model([x.into(), y.into()], [field & 255, field >> 8], format.bits());
        Claim::Bits(bits as u64 & format.mask())
    };
    let within_the_type = move |[x, y, field]: &mut Tuple| {
        let (places, choice) = (u64::from(format.bits()) + 1, *field ^ (*x ^ *y) >> 3);
        let offset = choice % places;
        *field = offset | (choice / places % (places - offset)) << 8;
    };
    let operation = Operation::lanewise(name, emit, oracle).tidied(within_the_type);
    Operation { shared: [false, false, true], ..operation }
}

/// Of the bytes of two words, each signed or not. If it `adds`, the third word is added with saturation.
fn dot_product(signs: [bool; 2], adds: bool, is_packed: bool) -> Operation {
    let sum = Format::from(if signs.contains(&true) { Scalar::I32 } else { Scalar::U32 });
    let (int, stem) = (Type::of(sum.scalar).opencl_c(), if adds { "dot_acc_sat" } else { "dot" });
    let addend = if adds { format!(", as_{int}($2)") } else { String::new() };
    let [a, b] = signs.map(|signed| if signed { ("s", "char4") } else { ("u", "uchar4") });
    let (name, formula) = if is_packed {
        let name = format!("{stem}_4x8packed_{}{}_{int}", a.0, b.0);
        (name.clone(), format!("{name}($0, $1{addend})"))
    } else {
        (
            format!("{stem} of {} and {}", a.1, b.1),
            format!("{stem}(as_{}($0), as_{}($1){addend})", a.1, b.1),
        )
    };
    let oracle = move |[x, y, z]: Tuple| {
        let byte = |word: u64, signed: bool, at: u64| {
            Format::from(if signed { Scalar::I8 } else { Scalar::U8 })
                .integer(word >> (8 * at) & 255)
        };
        let dot: i128 = (0..4).map(|at| byte(x, signs[0], at) * byte(y, signs[1], at)).sum();
        Claim::Bits(sum.wrap(sum.saturate(dot + if adds { sum.integer(z) } else { 0 })))
    };
    Operation { widths: &[1], ..Operation::lanewise(&name, value_of(&formula, sum.scalar), oracle) }
}
