//! Images and samplers in source text.

use super::{Language, Writer, list};
use crate::{
    Access, Addressing, Error, Sampling, Scalar, Shape, Type,
    ir::{Id, ImageQuery, Opaque, SamplerSource},
};

/// A parameter's type in OpenCL C.
pub fn opencl_type(opaque: Opaque) -> String {
    let Opaque::Image(shape, access) = opaque else { return "sampler_t".into() };
    let access = match access {
        Access::Read => "read_only",
        Access::Write => "write_only",
        Access::ReadWrite => "read_write",
    };
    let dimensions = shape.axes() - u8::from(shape.is_array());
    format!("__{access} image{dimensions}d{}_t", if shape.is_array() { "_array" } else { "" })
}

/// The end of the name of `read_image` or `write_image`.
fn suffix(texel: Type) -> &'static str {
    match texel.scalar {
        Scalar::F16 => "h",
        Scalar::F32 => "f",
        Scalar::I32 => "i",
        _ => "ui",
    }
}

fn opencl_settings(Sampling { normalized, addressing, linear }: Sampling) -> String {
    let addressing = match addressing {
        Addressing::None => "NONE",
        Addressing::ClampToEdge => "CLAMP_TO_EDGE",
        Addressing::Clamp => "CLAMP",
        Addressing::Repeat => "REPEAT",
        Addressing::MirroredRepeat => "MIRRORED_REPEAT",
    };
    let normalized = if normalized { "TRUE" } else { "FALSE" };
    let filter = if linear { "LINEAR" } else { "NEAREST" };
    format!("CLK_NORMALIZED_COORDS_{normalized} | CLK_ADDRESS_{addressing} | CLK_FILTER_{filter}")
}

impl Writer<'_> {
    pub(super) fn read_image(
        &mut self,
        id: Id,
        image: usize,
        sampler: Option<SamplerSource>,
        at: Id,
    ) -> Result<String, Error> {
        let texel = self.f.values[id];
        let sampler = sampler.map(|source| match source {
            SamplerSource::Parameter(index) => format!("p{index}"),
            SamplerSource::Constant(settings) if self.is_opencl() => {
                self.declarations +=
                    &format!("  const sampler_t s{id} = {};\n", opencl_settings(settings));
                format!("s{id}")
            }
            SamplerSource::Constant(Sampling { normalized, addressing, linear }) => {
                (u32::from(normalized) | u32::from(linear) << 1 | (addressing as u32) << 2)
                    .to_string()
            }
        });
        if self.is_opencl() {
            let arguments = [Some(format!("p{image}")), sampler, Some(format!("v{at}"))];
            let arguments = list(arguments.into_iter().flatten());
            return Ok(format!("read_image{}({arguments})", suffix(texel)));
        }
        let (shape, lane) = (self.surface(self.f.shape(image))?, self.ty(texel.vector(1)));
        let at = coordinates(self.f.shape(image), at);
        Ok(match (sampler, texel.scalar) {
            (None, _) => format!("surface_read<{shape}, {lane}>(p{image}, {at})"),
            (Some(_), Scalar::F16) => return Err(self.lacks("sampling as f16".into())),
            (Some(it), Scalar::F32) => format!("surface_sample<{shape}>(p{image}, {it}, {at})"),
            (Some(it), _) => format!("surface_nearest<{shape}, {lane}>(p{image}, {it}, {at})"),
        })
    }

    pub(super) fn write_image(&self, image: usize, at: Id, texel: Id) -> Result<String, Error> {
        if self.is_opencl() {
            let suffix = suffix(self.f.values[texel]);
            return Ok(format!("write_image{suffix}(p{image}, v{at}, v{texel});"));
        }
        let (shape, at) =
            (self.surface(self.f.shape(image))?, coordinates(self.f.shape(image), at));
        Ok(format!("surface_write<{shape}>(p{image}, {at}, v{texel});"))
    }

    pub(super) fn query_image(&self, image: usize, what: ImageQuery) -> Result<String, Error> {
        let shape = self.f.shape(image);
        Ok(match (what, self.is_opencl()) {
            (ImageQuery::Size(axis), true) if shape.is_array() && axis + 1 == shape.axes() => {
                format!("(int)get_image_array_size(p{image})")
            }
            (ImageQuery::Size(axis), true) => {
                format!("get_image_{}(p{image})", ["width", "height", "depth"][usize::from(axis)])
            }
            (ImageQuery::Order, true) => format!("get_image_channel_order(p{image}) - CLK_R"),
            (ImageQuery::Format, true) => {
                format!("get_image_channel_data_type(p{image}) - CLK_SNORM_INT8")
            }
            (ImageQuery::Size(axis), false) => {
                format!("surface_size<{}>(p{image}, {axis})", self.surface(shape)?)
            }
            (_, false) => return Err(self.lacks("the format of an image".into())),
        })
    }

    /// A shape, as `surface.cuh` names it.
    pub(super) fn surface(&self, shape: Shape) -> Result<&'static str, Error> {
        if self.language == Language::Hip {
            return Err(self.lacks("images".into()));
        }
        Ok(match shape {
            Shape::Line => "LINE",
            Shape::Plane => "PLANE",
            Shape::Volume => "VOLUME",
            Shape::Lines => "LINES",
            Shape::Planes => "PLANES",
        })
    }
}

/// Three arguments, whatever the shape.
pub fn coordinates(shape: Shape, at: Id) -> String {
    let axes = shape.axes();
    list((0..3).map(|axis| match axis {
        _ if axis >= axes => "0".into(),
        _ if axes == 1 => format!("v{at}"),
        _ => format!("v{at}.s[{axis}]"),
    }))
}
