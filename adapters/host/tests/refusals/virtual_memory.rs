//! Changing the access to a virtual range.

use std::{
    ffi::c_void,
    ptr::{null, null_mut},
    thread,
    time::Duration,
};

use urcts_api::{ur_result_t as Code, ur_virtual_mem_access_flags_t as Access, *};

use crate::{Scene, UR, handle, made};

/// A multiple of every page size.
const HALF: usize = 64 << 10;

/// A reservation of which only the first half is mapped.
fn half_mapped(&Scene { context, device }: &Scene) -> *mut c_void {
    let memory = handle(|it| ur!(PhysicalMem.pfnCreate(context, device, HALF, null(), it)));
    let start =
        made(null_mut(), |it| ur!(VirtualMem.pfnReserve(context, null(), 2 * HALF, it))).unwrap();
    assert_eq!(
        ur!(VirtualMem.pfnMap(context, start, HALF, memory, 0, Access::READ_WRITE)),
        Code::SUCCESS
    );
    start
}

#[test]
fn all_of_the_range_must_be_mapped() {
    let scene = Scene::new();
    let start = half_mapped(&scene);
    let set = |size| ur!(VirtualMem.pfnSetAccess(scene.context, start, size, Access::READ_ONLY));
    assert_eq!([HALF, 2 * HALF].map(set), [Code::SUCCESS, Code::ERROR_INVALID_VALUE]);
}

#[test]
fn a_task_that_it_waits_for_may_ask_about_the_range() {
    struct Question(ur_context_handle_t, *mut c_void, Access);
    extern "C" fn ask(data: *mut c_void) {
        thread::sleep(Duration::from_millis(20));
        // SAFETY: it is the test's question, which nothing else uses until the task has ended.
        let Question(context, start, answer) = unsafe { &mut *data.cast() };
        let (query, to) = (ur_virtual_mem_info_t::ACCESS_MODE, (&raw mut *answer).cast());
        ur!(VirtualMem.pfnGetInfo(*context, *start, HALF, query, 4, to, null_mut()));
    }
    let scene = Scene::new();
    let start = half_mapped(&scene);
    let mut question = Question(scene.context, start, Access::NONE);
    let data = (&raw mut question).cast();
    let codes = [
        ur!(EnqueueExp.pfnHostTaskExp(
            scene.queue(),
            Some(ask),
            data,
            null(),
            0,
            null(),
            null_mut()
        )),
        ur!(VirtualMem.pfnSetAccess(scene.context, start, HALF, Access::READ_ONLY)),
    ];
    assert_eq!((codes, question.2), ([Code::SUCCESS; 2], Access::READ_WRITE));
}
