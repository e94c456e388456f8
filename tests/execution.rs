//! The cases of the execution model against devices that break it.

#[path = "planted/driver.rs"]
mod driver;

use driver::Planted;
use rstest::rstest;

#[rstest]
#[case("no-barriers", "basic/barrier", "a barrier does not order memory")]
#[case(
    "no-barriers",
    "{sub_group/barrier,*/non_uniform/barrier}",
    "a barrier does not order memory"
)]
#[case("passes-64-bytes", "basic/argument/structures", "an argument arrives changed")]
#[case("casts-all-to-global", "basic/generic/casts", "a cast from a generic pointer")]
#[case("runs-whole-groups", "thread_dimensions/non_uniform", "does not run once")]
#[case("refuses-some-remainders", "thread_dimensions/non_uniform", "a valid call fails")]
#[case(
    "whole-size-for-own",
    "*/non_uniform/{remainders,offsets,required_size}",
    "function is wrong"
)]
#[case(
    "loads-for-an-exchange",
    "atomics/{exchange,c11_exchange}/f*",
    "no order of the atomic operations"
)]
#[case("swaps-the-weak-comparand", "atomics/*weak", "no order of the atomic operations")]
#[case("or-for-add", "atomics/sub_group_scope", "no order of the atomic operations")]
#[case("keeps-flags-set", "atomics/flag", "finds a flag clear")]
#[case("swaps-two-lanes", "work_group/broadcast/two_dimensions", "a broadcast is wrong")]
#[case("largest-sub-group-for-own", "sub_group/queries", "size or count is wrong")]
#[case("prints-its-format", "printf/*/{pointers,special_floats}", "prints the wrong text")]
#[case("copies-by-the-stride", "basic/async*/u32", "a copy to local memory is wrong")]
#[case("has-16-bit-ranges", "thread_dimensions/*/{one_dimension,most}", "does not run once")]
#[case("unsigned-minimum", "atomics/*min/i*", "no order of the atomic operations")]
#[case("exclusive-or", "atomics/{or,c11_or}/u64", "no order of the atomic operations")]
#[case("swaps-the-comparand", "atomics/*compare_exchange/u32", "no order of the atomic operations")]
#[case("or-for-add", "{atomics/contention,memory/usm/atomics}", "an atomic addition is lost")]
#[case("every-scan-is-inclusive", "{work,sub}_group/add/u32", "a reduction or a scan is wrong")]
#[case("any-for-all", "{work,sub}_group/vote", "a vote is wrong")]
#[case("prints-backwards", "printf/*/{integers,floats,each_work_item}", "prints the wrong text")]
#[case("forgets-the-first-content", "memory/host_access/{used,copied}", "see different memory")]
#[case("ignores-constants", "spirv/specialization", "the wrong specialization constants")]
#[case("samples-the-first-level", "mipmaps/sample/{each,nearest,beyond}*", "a sample ")]
#[case("has-no-least-level", "mipmaps/sample/*clamps", "not from within the sampler's levels")]
#[case("has-no-greatest-level", "mipmaps/sample/*clamps", "not from within the sampler's levels")]
#[case("rounds-the-clamps", "mipmaps/sample/fractional*", "not from within the sampler's levels")]
#[case("never-blends-levels", "mipmaps/sample/{*between*,trilinear}", "not a blend of two levels")]
#[case("never-blends-pixels", "mipmaps/sample/{*within*,trilinear}", "not a blend of")]
#[case("blends-levels-like-pixels", "mipmaps/sample/linear_*", "not a blend of")]
#[case("views-other-memory", "mipmaps/{fetch,write,sample/handle*}", "level")]
fn each_case_names_the_defect(#[case] defect: &str, #[case] cases: &str, #[case] cause: &str) {
    is_named(defect, &[&format!("compute/{cases}")], cause);
}

#[test]
fn a_size_of_32_bits_shows_at_full_depth() {
    let cases = ["compute/memory/allocations/*past_4_gib", "--depth=full"];
    is_named("fills-32-bits", &cases, "misses its range");
}

fn is_named(defect: &str, arguments: &[&str], cause: &str) {
    let run = Planted::new(defect, false).run(&[arguments, &["--device=0"]].concat());
    assert!(run.results.complete, "{}", run.text);
    assert_eq!(run.exit, Some(1), "{}", run.text);
    for row in run.results.cases {
        assert!(row.status == "fail" && row.message.contains(cause), "{row:?}");
    }
}
