//! Exporting and opening each kind of thing, in this process or in a partner.

use urcts_target::Reply;

use crate::{
    exp::prelude::*,
    fixtures::{
        partner::{PARTS, Part, Partner},
        reusable,
        rig::{
            Made,
            host::{address, peek},
        },
        virtual_memory::{self, Range},
    },
};

/// The bytes of shared memory that cases use.
pub const BYTES: usize = 1000;
/// No handle data is longer.
const LONGEST: usize = 1 << 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Usm,
    Physical,
    Event,
}

/// Something that is shared.
#[derive(Clone, Copy)]
pub struct Shared {
    /// Its handle, or its address if it is USM.
    pub object: usize,
    /// Where commands find its bytes, or its handle if it is an event.
    pub place: usize,
}

/// Handle data, and the original that has to be put back.
pub struct Exported<'a> {
    pub data: Vec<u8>,
    pub original: Made<'a, *mut c_void>,
}

/// What this process has opened.
pub struct Opened<'a> {
    pub place: usize,
    /// The mapping of physical memory, and its reservation.
    ranges: Vec<Made<'a, Range>>,
    object: Made<'a, usize>,
}

impl Opened<'_> {
    pub fn close(self) -> CaseResult {
        self.ranges.into_iter().try_for_each(Made::give_back)?;
        self.object.give_back()
    }
}

impl Kind {
    const ALL: [Self; 3] = [Self::Usm, Self::Physical, Self::Event];

    /// The function that does `verb`: Get, Put, Open or Close.
    pub fn function(self, verb: &str) -> String {
        let noun = match self {
            Self::Usm => "Mem",
            Self::Physical => "PhysMem",
            Self::Event => "Event",
        };
        format!("urIPC{verb}{noun}HandleExp")
    }

    pub fn of(function: &str) -> Self {
        let has = |kind: &Self| {
            ["Get", "Put", "Open", "Close"].iter().any(|it| kind.function(it) == function)
        };
        Self::ALL.into_iter().find(has).unwrap_or(Self::Usm)
    }

    pub fn require(self, cx: &Cx) -> CaseResult {
        cx.require_for(&self.function("Get"))
    }

    /// One that can be exported, and that lasts as long as the rig.
    pub fn create(self, rig: &Rig) -> Step<Shared> {
        self.require(rig)?;
        let same = |object| Shared { object, place: object };
        Ok(match self {
            Self::Usm => {
                // An adapter that cuts allocations out of a block must remember where this one starts.
                rig.new_usm(UsmKind::Device, BYTES)?;
                same(rig.new_usm(UsmKind::Device, BYTES)?.pointer.addr())
            }
            Self::Physical => {
                let memory = physical(rig, ur_physical_mem_flags_t::ENABLE_IPC)?;
                Shared { object: memory.0.addr(), place: map(rig, memory)?[0].start.addr() }
            }
            Self::Event => {
                same(rig.keep(reusable::create(rig, ur_exp_event_flags_t::IPC_EXP)?).0.addr())
            }
        })
    }

    pub fn try_export(
        self,
        rig: &Rig,
        object: usize,
        (data, size): (&Out<*mut c_void>, &Out<usize>),
    ) -> Step<Reply> {
        match self {
            Self::Usm => rig.urIPCGetMemHandleExp(rig.context, object as *mut c_void, data, size),
            Self::Physical => rig.urIPCGetPhysMemHandleExp(
                rig.context,
                ur_physical_mem_handle_t(object as _),
                data,
                size,
            ),
            Self::Event => rig.urIPCGetEventHandleExp(ur_event_handle_t(object as _), data, size),
        }
    }

    pub fn export(self, rig: &Rig, shared: Shared) -> Step<Exported<'_>> {
        let (data, size) = (Out::new(), Out::new());
        self.try_export(rig, shared.object, (&data, &size))?.ok()?;
        let original =
            rig.until_the_end(address(&data, "the handle data")?, move |cx, data| match self {
                Self::Usm => cx.urIPCPutMemHandleExp(cx.context, data),
                Self::Physical => cx.urIPCPutPhysMemHandleExp(cx.context, data),
                Self::Event => cx.urIPCPutEventHandleExp(cx.context, data),
            });
        let size = size.get("the size of the handle data")?;
        ensure(
            (1..=LONGEST).contains(&size),
            "the handle data has an absurd size",
            "1 byte to 64 KiB",
            size,
        )?;
        // SAFETY: the target has given out that many bytes.
        Ok(Exported { data: unsafe { peek(*original, size) }, original })
    }

    /// It gives the reply, and the handle or the address if there is one.
    pub fn try_open(self, rig: &Rig, data: &[u8], size: usize) -> Step<(Reply, Step<usize>)> {
        let (context, device, data) = (rig.context, rig.device, rig.host(data));
        Ok(match self {
            Self::Usm => {
                let out = Out::new();
                let reply = rig.urIPCOpenMemHandleExp(context, device, data, size, &out)?;
                (reply, address(&out, "ppMem").map(|it| it.addr()))
            }
            Self::Physical => {
                let out = Out::new();
                let reply = rig.urIPCOpenPhysMemHandleExp(context, device, data, size, &out)?;
                (reply, rig.named_by(&out, "phPhysMem").map(|it| it.0.addr()))
            }
            Self::Event => {
                let out = Out::new();
                let reply = rig.urIPCOpenEventHandleExp(context, data, size, &out)?;
                (reply, rig.named_by(&out, "phEvent").map(|it| it.0.addr()))
            }
        })
    }

    pub fn open<'a>(self, rig: &'a Rig, data: &[u8]) -> Step<Opened<'a>> {
        let (reply, object) = self.try_open(rig, data, data.len())?;
        let object = rig.until_the_end(reply.ok().and(object)?, move |cx, it| match self {
            Self::Usm => cx.urIPCCloseMemHandleExp(cx.context, it as *mut c_void),
            Self::Physical => {
                cx.urIPCClosePhysMemHandleExp(cx.context, ur_physical_mem_handle_t(it as _))
            }
            Self::Event => cx.urEventRelease(ur_event_handle_t(it as _)),
        });
        let ranges = match self {
            Self::Physical => map(rig, ur_physical_mem_handle_t(*object as _))?.into(),
            _ => Vec::new(),
        };
        let place = ranges.first().map_or(*object, |mapped| mapped.start.addr());
        Ok(Opened { place, ranges, object })
    }

    /// Has the partner create and export one, which becomes its object.
    pub fn exported_by(self, partner: &Partner) -> Step<Vec<u8>> {
        partner.ask(&EXPORT, &[self as u8])
    }

    /// Has the partner open one, which becomes its object.
    pub fn opened_by(self, partner: &Partner, data: &[u8]) -> CaseResult {
        partner.ask(&OPEN, &[&[self as u8], data].concat()).map(drop)
    }
}

#[distributed_slice(PARTS)]
static EXPORT: Part = Part(|guest, message| {
    let kind = Kind::ALL[usize::from(message[0])];
    let shared = kind.create(&guest.rig)?;
    guest.object.set(shared.place);
    Ok(kind.export(&guest.rig, shared)?.data)
});

#[distributed_slice(PARTS)]
static OPEN: Part = Part(|guest, message| {
    guest.object.set(Kind::ALL[usize::from(message[0])].open(&guest.rig, &message[1..])?.place);
    Ok(Vec::new())
});

/// Whole pages that hold [`BYTES`].
fn pages(rig: &Rig) -> Step<usize> {
    Ok(BYTES.next_multiple_of(virtual_memory::page(rig)?))
}

/// Physical memory that the rig keeps.
pub fn physical(rig: &Rig, flags: ur_physical_mem_flags_t) -> Step<ur_physical_mem_handle_t> {
    let properties = [rig.tagged(ur_physical_mem_properties_t { flags, ..Default::default() })?];
    Ok(**rig.keep(virtual_memory::new_physical(rig, pages(rig)?, Some(&properties))?))
}

/// The mapping of all of `memory`, and its reservation.
fn map(rig: &Rig, memory: ur_physical_mem_handle_t) -> Step<[Made<'_, Range>; 2]> {
    let reserved = virtual_memory::reserve(rig, None, pages(rig)?)?;
    let access = ur_virtual_mem_access_flags_t::READ_WRITE;
    Ok([virtual_memory::map(rig, *reserved, (memory, 0), access)?, reserved])
}
