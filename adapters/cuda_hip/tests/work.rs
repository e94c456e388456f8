//! What the suite cannot show: large copies behind a stream that stands still, and kernels that use what
//! its own cannot express.

mod common;

use std::{
    ffi::{CStr, c_void},
    ptr::{null, null_mut},
    sync::mpsc,
    time::Duration,
};

use common::{Outcome, Ur, symbol, table, ur};
use rstest::rstest;
use urcts_api::{ur_result_t as Code, *};
use urcts_sim_cuda_hip_env::{HipVersion::*, cuda, hip, hip_over_real_cuda};
use urcts_testkit::{Environment, in_child};

/// Calls a function whose last parameter is a new handle.
macro_rules! create {
    ($slot:expr, $($argument:expr),*) => {{
        let mut handle = Handle::from_ptr(null_mut());
        ur!($slot, $($argument,)* &mut handle).unwrap();
        handle
    }};
}

/// Calls an enqueueing function, with no wait list and no event.
macro_rules! enqueue {
    ($slot:expr, $($argument:expr),*) => { ur!($slot, $($argument,)* 0, null(), null_mut()) };
}

/// A queue on the first device. The child process ends without releasing anything.
struct Work {
    device: ur_device_handle_t,
    context: ur_context_handle_t,
    queue: ur_queue_handle_t,
    enqueue: ur_enqueue_dditable_t,
    memory: ur_mem_dditable_t,
    program: ur_program_dditable_t,
}

impl Work {
    fn new(name: &str) -> Self {
        let device = Ur::load(name).devices()[0];
        let contexts: ur_context_dditable_t = table(name, "urGetContextProcAddrTable");
        let queues: ur_queue_dditable_t = table(name, "urGetQueueProcAddrTable");
        let context = create!(contexts.pfnCreate, 1, &device, null());
        Self {
            device,
            context,
            queue: create!(queues.pfnCreate, context, device, null()),
            enqueue: table(name, "urGetEnqueueProcAddrTable"),
            memory: table(name, "urGetMemProcAddrTable"),
            program: table(name, "urGetProgramProcAddrTable"),
        }
    }

    fn build(&self, ptx: &str) -> (ur_program_handle_t, Outcome<()>) {
        let (mut device, mut length, mut start) = (self.device, ptx.len(), ptx.as_ptr());
        let create = self.program.pfnCreateWithBinary;
        let program =
            create!(create, self.context, 1, &mut device, &mut length, &mut start, null());
        (program, ur!(self.program.pfnBuild, self.context, program, null()))
    }
}

fn place<T>(values: &mut [T]) -> *mut c_void {
    values.as_mut_ptr().cast()
}

/// Stops the queue's stream until the sender is used, or so long that a blocked test can fail.
fn hold(name: &str, queue: ur_queue_handle_t) -> mpsc::Sender<()> {
    type Gate = Box<mpsc::Receiver<()>>;
    type Callback = extern "C" fn(usize, u32, Gate);
    extern "C" fn wait(_: usize, _: u32, gate: Gate) {
        _ = gate.recv_timeout(Duration::from_secs(20));
    }
    let (queues, mut stream) = (table::<ur_queue_dditable_t>(name, "urGetQueueProcAddrTable"), 0);
    ur!(queues.pfnGetNativeHandle, queue, null_mut(), &mut stream).unwrap();
    // SAFETY: that is its type, and the HIP layer's streams are the driver's.
    let add: extern "C" fn(usize, Callback, Gate, u32) -> u32 =
        unsafe { symbol("libcuda.so.1", "cuStreamAddCallback") };
    let (open, gate) = mpsc::channel();
    assert_eq!(add(stream, wait, Box::new(gate), 0), 0);
    open
}

#[rstest]
#[case::cuda("cuda", cuda())]
#[case::hip_5("hip", hip(Five))]
#[case::hip_6("hip", hip(Six))]
#[ignore = "needs an NVIDIA GPU"]
#[case::hardware("cuda", Vec::new())]
fn pageable_copies_wait_their_turn_without_blocking(
    #[case] name: &str,
    #[case] environment: Environment,
) {
    in_child(environment, &[], || {
        let Work { context, queue, enqueue, memory, .. } = Work::new(name);
        let mut data = Vec::from_iter(0..=250u8).repeat(21_001);
        let (size, flags) = (data.len(), ur_mem_flags_t::READ_WRITE);
        let [first, second] =
            [(); 2].map(|()| create!(memory.pfnBufferCreate, context, flags, size, null()));
        let (mut middle, mut last) = (vec![0u8; size], vec![0u8; size]);
        let (read, write, between) =
            (enqueue.pfnMemBufferRead, enqueue.pfnMemBufferWrite, place(&mut middle));
        let open = hold(name, queue);
        enqueue!(write, queue, first, false, 0, size, place(&mut data)).unwrap();
        enqueue!(read, queue, first, false, 0, size, between).unwrap();
        enqueue!(write, queue, second, false, 0, size, between).unwrap();
        open.send(()).expect("a copy blocked until the stream went on");
        enqueue!(read, queue, second, true, 0, size, place(&mut last)).unwrap();
        assert!(last == data, "the bytes differ");
    });
}

/// `paint` stores the sampler and the variable's second word in the pixel at (1, 2).
const PTX: &str = "
.version 7.0
.target sm_52
.address_size 64
.visible .global .align 4 .u32 words[3] = {1, 2, 3};
.visible .entry paint(.param .u64 image, .param .u32 sampler) {
    .reg .b32 %r<4>;
    .reg .b64 %image;
    ld.param.u64 %image, [image];
    ld.param.u32 %r0, [sampler];
    ld.global.u32 %r1, [words+4];
    mov.u32 %r2, 8;
    mov.u32 %r3, 2;
    sust.b.2d.v2.b32.zero [%image, {%r2, %r3}], {%r0, %r1};
    ret;
}";

#[rstest]
#[case::cuda("cuda", Vec::new())]
#[case::hip("hip", hip_over_real_cuda(Six))]
#[ignore = "needs an NVIDIA GPU"]
fn variables_and_build_logs(#[case] name: &str, #[case] environment: Environment) {
    in_child(environment, &[], || {
        let work = Work::new(name);
        let ((program, built), queue) = (work.build(PTX), work.queue);
        built.unwrap();
        let (read, write) =
            (work.enqueue.pfnDeviceGlobalVariableRead, work.enqueue.pfnDeviceGlobalVariableWrite);
        let (words, mut new, mut all) = (c"words".as_ptr(), [9u32], [0u32; 3]);
        enqueue!(write, queue, program, words, false, 4, 4, place(&mut new)).unwrap();
        enqueue!(read, queue, program, words, true, 12, 0, place(&mut all)).unwrap();
        assert_eq!(all, [1, 9, 3]);

        let (broken, built) = work.build(&PTX.replace("mov.u32", "blunder.u32"));
        assert_eq!(built, Err(Code::ERROR_PROGRAM_BUILD_FAILURE));
        let (mut log, query) = ([0u8; 4096], ur_program_build_info_t::LOG);
        ur!(
            work.program.pfnGetBuildInfo,
            broken,
            work.device,
            query,
            4096,
            place(&mut log),
            null_mut()
        )
        .unwrap();
        let log = CStr::from_bytes_until_nul(&log).unwrap().to_string_lossy();
        assert!(log.contains("blunder"), "{log}");
    });
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn a_kernel_gets_a_surface_and_a_sampler_s_bits() {
    let work = Work::new("cuda");
    let kernels: ur_kernel_dditable_t = table("cuda", "urGetKernelProcAddrTable");
    let samplers: ur_sampler_dditable_t = table("cuda", "urGetSamplerProcAddrTable");
    let launches: ur_enqueue_exp_dditable_t = table("cuda", "urGetEnqueueExpProcAddrTable");
    let kernel = create!(kernels.pfnCreate, work.build(PTX).0, c"paint".as_ptr());
    let settings = ur_sampler_desc_t {
        normalizedCoords: true,
        addressingMode: ur_sampler_addressing_mode_t(3),
        filterMode: ur_sampler_filter_mode_t::NEAREST,
        ..Default::default()
    };
    let sampler = create!(samplers.pfnCreate, work.context, &settings);
    let format = ur_image_format_t {
        channelOrder: ur_image_channel_order_t::RG,
        channelType: ur_image_channel_type_t::UNSIGNED_INT32,
    };
    let shape = ur_image_desc_t {
        r#type: ur_mem_type_t::IMAGE2D,
        width: 2,
        height: 3,
        ..Default::default()
    };
    let (mut pixels, flags) = ([7u32; 12], ur_mem_flags_t::ALLOC_COPY_HOST_POINTER);
    let image = create!(
        work.memory.pfnImageCreate,
        work.context,
        flags,
        &format,
        &shape,
        place(&mut pixels)
    );

    let mut arguments = [ur_exp_kernel_arg_properties_t::default(); 2];
    arguments[0].r#type = ur_exp_kernel_arg_type_t::MEM_OBJ;
    arguments[0].value.memObjTuple.hMem = image;
    (arguments[1].r#type, arguments[1].index) = (ur_exp_kernel_arg_type_t::SAMPLER, 1);
    arguments[1].value.sampler = sampler;
    let launch = launches.pfnKernelLaunchWithArgsExp;
    enqueue!(launch, work.queue, kernel, 1, null(), &1, null(), 2, arguments.as_ptr(), null())
        .unwrap();
    let (origin, region) = (Default::default(), ur_rect_region_t { width: 2, height: 3, depth: 1 });
    let read = work.enqueue.pfnMemImageRead;
    enqueue!(read, work.queue, image, true, origin, region, 0, 0, place(&mut pixels)).unwrap();
    assert_eq!(pixels, [7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 0b1101, 2]);
}
