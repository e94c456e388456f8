//! The index of filters gives what trying each filter gives.

use proptest::{collection::vec, prelude::*};
use urcts_formats::filter::{Filter, Index, idle};

use crate::samples::seeded;

const GLOB: &str = r"(a|b|é|ab|/|,|\*|\*\*/|/\*\*|\?|\[a/\]|\{a,b/\}|\{,b\}|\{a\*,b\}|\{a,\{b,/\}\}|\\a|\\\{){0,5}";

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_index_misses_nothing(globs in vec(GLOB, 0..40), ids in vec("[abé,{]{1,2}(/[ab]{1,2}){0,3}", 0..30)) {
        let filters: Vec<Filter> = globs.iter().filter_map(|glob| glob.parse().ok()).collect();
        let index = Index::new(filters.iter().zip(0..));
        for id in &ids {
            let tried: Vec<_> = (0..filters.len()).filter(|&at| filters[at].matches(id)).collect();
            prop_assert_eq!(index.matching(id), tried, "{}", id);
        }
        let ids: Vec<_> = ids.iter().map(String::as_str).collect();
        let idle = idle(filters.iter(), &ids);
        for filter in &filters {
            prop_assert_eq!(idle.contains(&filter), !ids.iter().any(|id| filter.matches(id)));
        }
    }
}
