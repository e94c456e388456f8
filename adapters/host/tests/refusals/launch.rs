//! A launch's arguments.

use std::ptr::{null, null_mut};

use rstest::rstest;
use urcts_api::{ur_exp_kernel_arg_type_t as Kind, ur_result_t as Code, *};
use urcts_kernel::{Access, Builder, Module, Shape, Type};

use crate::{Scene, UR, handle};

/// Launches a kernel with arguments at these indexes, each of them a null memory object.
fn launch(parameters: impl FnOnce(&Builder), indexes: &[u32]) -> Code {
    let (scene @ Scene { context, .. }, mut source) = (Scene::new(), Module::new());
    source.kernel("k", parameters).unwrap();
    let il = source.spirv();
    let (start, size) = (il.as_ptr().cast(), il.len());
    let program = handle(|it| ur!(Program.pfnCreateWithIL(context, start, size, null(), it)));
    assert_eq!(ur!(Program.pfnBuild(context, program, null())), Code::SUCCESS);
    let kernel = handle(|it| ur!(Kernel.pfnCreate(program, c"k".as_ptr(), it)));
    let arguments = Vec::from_iter(indexes.iter().map(|&index| ur_exp_kernel_arg_properties_t {
        r#type: Kind::MEM_OBJ,
        index,
        ..Default::default()
    }));
    ur!(EnqueueExp.pfnKernelLaunchWithArgsExp(
        scene.queue(),
        kernel,
        1,
        null(),
        &1,
        null(),
        arguments.len() as u32,
        arguments.as_ptr(),
        null(),
        0,
        null(),
        null_mut()
    ))
}

#[rstest]
#[case::in_any_order(&[1, 0], Code::SUCCESS)]
#[case::without_the_last(&[0], Code::ERROR_INVALID_KERNEL_ARGS)]
#[case::without_the_first(&[1], Code::ERROR_INVALID_KERNEL_ARGS)]
#[case::twice(&[0, 1, 1], Code::ERROR_INVALID_VALUE)]
#[case::too_many(&[0, 1, 2], Code::ERROR_INVALID_KERNEL_ARGUMENT_INDEX)]
fn each_parameter_takes_one_argument(#[case] indexes: &[u32], #[case] code: Code) {
    let two_pointers = |k: &Builder| _ = [(); 2].map(|()| k.parameter(Type::U32.global()));
    assert_eq!(launch(two_pointers, indexes), code);
}

#[test]
fn an_image_parameter_takes_an_image() {
    assert_eq!(
        launch(|k| _ = k.image(Shape::Plane, Access::Read), &[0]),
        Code::ERROR_INVALID_VALUE
    );
}
