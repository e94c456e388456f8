//! The commands. The places that one names decide which function it is.

use std::fmt;

use urcts_api::*;

use super::Place;

/// A place, and an offset in bytes.
#[derive(Debug, Clone, Copy)]
pub struct At(pub usize, pub usize);

/// One side of a rectangular copy.
#[derive(Debug, Clone, Copy)]
pub struct Window {
    pub place: usize,
    /// In pixels for an image.
    pub origin: [usize; 3],
    /// Of a row and of a slice, as they are passed: 0 is tight. An image has its own.
    pub pitches: [usize; 2],
}

impl Window {
    pub const fn new(place: usize, origin: [usize; 3], pitches: [usize; 2]) -> Self {
        Self { place, origin, pitches }
    }
}

#[derive(Debug, Clone, Copy)]
pub enum Command {
    Copy {
        from: At,
        to: At,
        size: usize,
    },
    /// The region is in pixels if either side is an image.
    CopyRect {
        from: Window,
        to: Window,
        region: [usize; 3],
    },
    /// `unit` is the size of the pattern.
    Fill {
        to: At,
        unit: usize,
        size: usize,
    },
    FillRect {
        to: At,
        pitch: usize,
        unit: usize,
        width: usize,
        height: usize,
    },
    /// Maps, reads and writes as the flags allow, and unmaps.
    Map {
        at: At,
        size: usize,
        flags: ur_map_flags_t,
    },
    Prefetch {
        at: At,
        size: usize,
        flags: ur_usm_migration_flags_t,
    },
}

impl Command {
    /// The place that it reads and the one that it writes, which are the same if it has only one.
    pub fn places(&self) -> [usize; 2] {
        match *self {
            Self::Copy { from, to, .. } => [from.0, to.0],
            Self::CopyRect { from, to, .. } => [from.place, to.place],
            Self::Fill { to: at, .. }
            | Self::FillRect { to: at, .. }
            | Self::Map { at, .. }
            | Self::Prefetch { at, .. } => [at.0; 2],
        }
    }

    pub fn function(&self, places: &[Place]) -> &'static str {
        let [from, to] = self.places().map(|place| places[place]);
        let has_image = [from, to].iter().any(|place| matches!(place, Place::Image(_)));
        match (self, from.is_object(), to.is_object()) {
            (Self::Copy { .. }, true, true) => "urEnqueueMemBufferCopy",
            (Self::Copy { .. }, true, false) => "urEnqueueMemBufferRead",
            (Self::Copy { .. }, false, true) => "urEnqueueMemBufferWrite",
            (Self::Copy { .. }, false, false) => "urEnqueueUSMMemcpy",
            (Self::CopyRect { .. }, true, true) if has_image => "urEnqueueMemImageCopy",
            (Self::CopyRect { .. }, true, false) if has_image => "urEnqueueMemImageRead",
            (Self::CopyRect { .. }, false, true) if has_image => "urEnqueueMemImageWrite",
            (Self::CopyRect { .. }, true, true) => "urEnqueueMemBufferCopyRect",
            (Self::CopyRect { .. }, true, false) => "urEnqueueMemBufferReadRect",
            (Self::CopyRect { .. }, false, true) => "urEnqueueMemBufferWriteRect",
            (Self::CopyRect { .. }, false, false) => "urEnqueueUSMMemcpy2D",
            (Self::Fill { .. }, _, true) => "urEnqueueMemBufferFill",
            (Self::Fill { .. }, _, false) => "urEnqueueUSMFill",
            (Self::FillRect { .. }, ..) => "urEnqueueUSMFill2D",
            (Self::Map { .. }, ..) => "urEnqueueMemBufferMap",
            (Self::Prefetch { .. }, ..) => "urEnqueueUSMPrefetch",
        }
    }

    /// Whether its function has a parameter that makes it block.
    pub fn can_block(&self, places: &[Place]) -> bool {
        match self {
            Self::Copy { .. } | Self::CopyRect { .. } => {
                self.places().iter().any(|&place| !places[place].is_object())
            }
            _ => matches!(self, Self::Map { .. }),
        }
    }
}

impl fmt::Display for At {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "m{}+{}", self.0, self.1)
    }
}

impl fmt::Display for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "m{} at {:?} with pitches {:?}", self.place, self.origin, self.pitches)
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Copy { from, to, size } => write!(f, "{size} bytes from {from} to {to}"),
            Self::CopyRect { from, to, region } => write!(f, "{region:?} from {from} to {to}"),
            Self::Fill { to, unit, size } => write!(f, "{size} bytes at {to}, pattern of {unit}"),
            Self::FillRect { to, pitch, unit, width, height } => {
                write!(f, "{width} by {height} at {to}, pitch {pitch}, pattern of {unit}")
            }
            Self::Map { at, size, flags } => write!(f, "{size} bytes at {at}, {flags:?}"),
            Self::Prefetch { at, size, flags } => write!(f, "{size} bytes at {at}, {flags:?}"),
        }
    }
}
