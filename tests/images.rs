//! The cases of images against devices that get a format, a sampler or a size wrong.

#[path = "planted/driver.rs"]
mod driver;

use driver::Planted;
use rstest::rstest;

#[rstest]
#[case(
    "abgr-is-argb",
    "{samplerless,write,linear}/normalized/image2d",
    "formats: ABGR/unorm8, ABGR/snorm8."
)]
#[case(
    "abgr-is-argb",
    "{samplerless,write}_f16/formats/image1d",
    "formats: ABGR/unorm8, ABGR/snorm8."
)]
#[case("srgb-is-linear", "{nearest,samplerless,linear}/srgb/image3d", "formats: SRGBA/unorm8.")]
#[case("rgbx-is-rgb", "{nearest,linear}/packed/image1d", "formats: RGBX/unorm565")]
#[case("555-is-565", "{samplerless,write}/packed/image2d", "formats: RGB/unorm555, RGBX/unorm555.")]
#[case(
    "loses-the-sign",
    "{nearest,write}/signed/image2d_array",
    "formats: RGBA/signed16, R/signed16"
)]
#[case("loses-the-sign", "read_write/formats/image2d", "formats: RGBA/signed16, R/signed16.")]
#[case("never-blends", "linear/{half,small,largest}/image1d_array", "another blend")]
#[case("never-mirrors", "{nearest,linear}/float", "than OpenCL defines")]
#[case("has-no-border", "nearest/{unsigned,small,largest}/image2d", "reads another value")]
#[case("constant-samplers-never-blend", "constant_sampler/*/image2d", "another blend")]
#[case("writes-nothing", "write/{float,small,pitched,largest}/image3d", "writes another value")]
#[case("takes-the-first-lane", "query_size/*/image2d_array", "another size")]
#[case("order-for-type", "query_format/*/image1d", "another order or type")]
#[case("ignores-the-slice-pitch", "*/pitched/image3d", "wrong in 4 of 4 formats")]
#[case("copies-2047-pixels", "copy/largest", "a copy between images is wrong")]
#[case("writes-2047-pixels", "{transfer,samplerless}/largest/image2d", "wrong in 4 of 4 formats")]
#[case("copies-one-row-of-a-thin-image", "copy/small/image2d", "a copy between images is wrong")]
fn each_case_names_the_defect(#[case] defect: &str, #[case] cases: &str, #[case] cause: &str) {
    let run = Planted::new(defect, false).run(&[&format!("compute/images/{cases}"), "--device=0"]);
    assert!(run.results.complete, "{}", run.text);
    assert_eq!(run.exit, Some(1), "{}", run.text);
    for row in run.results.cases {
        let said = format!("{} {}", row.message, row.actual.as_deref().unwrap_or_default());
        assert!(row.status == "fail" && said.contains(cause), "{row:?}");
    }
}
