//! The cases of the execution model against devices that break it.

#[path = "planted/driver.rs"]
mod driver;

use driver::Planted;
use rstest::rstest;

#[rstest]
#[case("no-barriers", "basic/barrier", "a barrier does not order memory")]
#[case("copies-by-the-stride", "basic/async*/u32", "a copy to local memory is wrong")]
#[case("has-16-bit-ranges", "thread_dimensions/*/{one_dimension,most}", "does not run once")]
#[case("unsigned-minimum", "atomics/*min/i*", "no order of the atomic operations")]
#[case("exclusive-or", "atomics/{or,c11_or}/u64", "no order of the atomic operations")]
#[case("swaps-the-comparand", "atomics/*compare_exchange/u32", "no order of the atomic operations")]
#[case("or-for-add", "{atomics/contention,memory/usm/atomics}", "an atomic addition is lost")]
#[case("every-scan-is-inclusive", "{work,sub}_group/add/u32", "a reduction or a scan is wrong")]
#[case("any-for-all", "work_group/vote", "a vote is wrong")]
#[case("prints-backwards", "printf/*/{integers,floats,each_work_item}", "prints the wrong text")]
#[case("forgets-the-first-content", "memory/host_access/{used,copied}", "see different memory")]
#[case("ignores-constants", "spirv/specialization", "the wrong specialization constants")]
fn each_case_names_the_defect(#[case] defect: &str, #[case] cases: &str, #[case] cause: &str) {
    let run = Planted::new(defect, false).run(&[&format!("compute/{cases}"), "--device=0"]);
    assert!(run.results.complete, "{}", run.text);
    assert_eq!(run.exit, Some(1), "{}", run.text);
    for row in run.results.cases {
        assert!(row.status == "fail" && row.message.contains(cause), "{row:?}");
    }
}
