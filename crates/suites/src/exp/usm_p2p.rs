//! One device's access to another's USM.

use super::prelude::*;

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature {
    callable: Named(&["urUsmP2PPeerAccessGetInfoExp"]),
    ..Feature::new("exp_usm_p2p", &[(queried("peer access", Info::USM_P2P_SUPPORT_EXP), All)])
};
