//! Capturing a queue's commands in a graph, and replaying it.

use super::prelude::*;

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature::new(
    "exp_graph",
    &[(queried("graphs", Info::GRAPH_RECORD_AND_REPLAY_SUPPORT_EXP), All)],
);
