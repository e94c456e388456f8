//! What kernels learn about images.

use urcts_kernel::{Access, Type};
use urcts_numeric::image::Content;
use urcts_target::{
    Word,
    outcome::{Step, StepExt, mismatch},
};

use super::{Check, Fault, Finding, ImageCase, Operation, kernels::require_access, object::Object};
use crate::{
    compute::bench::{Data, kernel},
    fixtures::rig::{Rig, kernel::Launch},
};

pub fn check(rig: &Rig, ImageCase { operation, shape, .. }: ImageCase) -> Step<Check<'_>> {
    let is_size = operation == Operation::QuerySize;
    let mut kernels = Vec::new();
    for access in [Access::Read, Access::Write] {
        if require_access(rig, shape, access).unless_skipped()?.is_some() {
            let kernel = kernel(rig, |k| {
                let (image, out) = (k.image(shape, access), k.parameter(Type::I32.global()));
                let answers = match is_size {
                    true => (0..shape.axes()).map(|axis| image.size(axis)).collect(),
                    false => vec![image.channel_order(), image.channel_type()],
                };
                answers.into_iter().zip(0..).for_each(|(answer, index)| out.store(index, answer));
            })?;
            kernels.push((access, kernel));
        }
    }
    Ok(Box::new(move |rig, subject, numbers| {
        let (message, expected) = match is_size {
            true => (
                "a kernel sees another size than the image has",
                subject.extent[..shape.axes().into()].to_vec(),
            ),
            false => (
                "a kernel sees another order or type of channels than the image has",
                vec![subject.format.order as usize, subject.format.channel as usize],
            ),
        };
        let mut faults = Vec::new();
        for &(access, kernel) in &kernels {
            let image = match (Object::new(rig, subject, access, Content::Tame, numbers)?, access) {
                (Some(image), _) => image,
                // A device may have a format only for reading.
                (None, Access::Write) => break,
                (None, _) => return Ok(Finding::NoFormat),
            };
            let out = Data::blank(rig, Type::I32, expected.len())?;
            rig.run(Launch::new(kernel, &[1], &[image.arg(), out.arg()]))?;
            let read = rig.read_buffer(out.buffer, 4 * expected.len())?;
            let actual = Vec::from_iter(read.chunks(4).map(|it| u32::from_bytes(it) as usize));
            let wrong = actual.iter().zip(&expected).filter(|(seen, right)| seen != right).count();
            if wrong > 0 {
                let stop = mismatch(
                    message,
                    format_args!("{expected:?} with {access:?}"),
                    format_args!("{actual:?}"),
                )
                .wrong_data(wrong as u64);
                faults.push(Fault { stop, wrong: 0..read.len(), read });
            }
        }
        Ok(Finding::Checked(faults.into_iter().reduce(Fault::and)))
    }))
}
