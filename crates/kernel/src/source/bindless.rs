//! Bindless images in CUDA: a sampled handle is a texture object, and an unsampled one a surface.

use super::{Language, Writer, images::coordinates};
use crate::{
    Error, Type,
    ir::{Id, Pixel},
};

impl Writer<'_> {
    pub(super) fn read_bindless(
        &self,
        texel: Type,
        pixel: Pixel,
        level: Option<Id>,
    ) -> Result<String, Error> {
        let (place, lane) = (self.place(pixel)?, self.ty(texel.vector(1)));
        let (axes, shape) = (pixel.shape.axes(), self.surface(pixel.shape)?);
        Ok(match level {
            Some(level) => format!("texture_sample<{axes}>({place}, v{level}, ({lane})0)"),
            None => format!("surface_read<{shape}, {lane}>({place})"),
        })
    }

    pub(super) fn write_bindless(&self, pixel: Pixel, texel: Id) -> Result<String, Error> {
        let place = self.place(pixel)?;
        Ok(format!("surface_write<{}>({place}, v{texel});", self.surface(pixel.shape)?))
    }

    /// The handle and three coordinates.
    fn place(&self, Pixel { handle, shape, at }: Pixel) -> Result<String, Error> {
        match self.language {
            Language::Cuda => Ok(format!("v{handle}, {}", coordinates(shape, at))),
            _ => Err(self.lacks("bindless images".into())),
        }
    }
}
