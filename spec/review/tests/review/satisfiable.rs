//! What can never hold, and what only looks so.

use rstest::rstest;
use urcts_spec::condition;
use urcts_spec_review::never_holds;

use crate::{THINGS, parse};

#[rstest]
#[case("size < 0", true)]
#[case("size != size", true)]
#[case("size > 0xffffffff", true)]
#[case("size < 1 && size > 3", true)]
#[case("size > 3 && size < 2 + 2", true)]
#[case("pDesc == NULL && pDesc->weight == 0", true)]
#[case("pDesc->weight < size && size < pDesc->sideCount && pDesc->sideCount < 2", true)]
#[case("flags & UR_THING_FLAG_RED && !(flags & (UR_THING_FLAG_RED | UR_THING_FLAG_ROUND))", true)]
#[case("(flags & 1) == 2", true)]
#[case("size % 8 == 0 && size % 8 != 0", true)]
#[case("size > 0xfffffffe", false)]
#[case("size > 3 && size < 5", false)]
#[case("pDesc->weight < size && size < pDesc->sideCount && pDesc->sideCount < 3", false)]
#[case("flags & UR_THING_FLAG_RED && flags & UR_THING_FLAG_ROUND", false)]
#[case("flags & UR_THING_FLAGS_MASK && flags == 4", false)]
#[case("(flags & 0x30) == size && size > 0x11 && size < 0x2f", false)]
#[case("size * pDesc->weight == 391 && size > 1 && pDesc->weight > 1", false)]
#[case("size + 1 > 0xffffffff", false)]
#[case("!(pDesc->weight >= 0 && 1)", false)]
#[case("!(8 / size >= 0 && 1)", false)]
fn only_the_impossible_is_proved_so(#[case] text: &str, #[case] impossible: bool) {
    let api = parse(THINGS).api;
    let parsed = condition::parse(&api, &api.functions["urThingMake"].params, text).unwrap();
    assert_eq!(never_holds(&api, &parsed), impossible);
}
