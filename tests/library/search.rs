//! The soup search, against lifelib's censuses, a naive run, and the laws of adding.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use lifeplane::{ErrorKind, Haul, Pattern, Search};
use serde_json::{Value, json};

use crate::naive_census::Naive;
use crate::support::{cells, data};

pub fn search(seed: &str, first: u64, count: u64) -> Search {
    Search::new(seed).with_first(first).with_count(count)
}

pub fn under(rule: &str, search: Search) -> Haul {
    search.with_rule(rule.parse().unwrap()).run().unwrap()
}

#[test]
fn censuses_are_those_of_lifelib_in_every_symmetry() {
    let facts = std::fs::read(data("censuses.json")).unwrap();
    for fact in serde_json::from_slice::<Vec<Value>>(&facts).unwrap() {
        let symmetry = fact["symmetry"].as_str().unwrap().parse().unwrap();
        let search = search(
            fact["seed"].as_str().unwrap(),
            0,
            fact["count"].as_u64().unwrap(),
        );
        let haul = search.with_symmetry(symmetry).run().unwrap();
        let counts = haul
            .census()
            .into_iter()
            .map(|find| (find.apgcode(), find.count()));
        assert_eq!(counts.collect::<Value>(), fact["census"], "{symmetry}");
        let (id, lifespan) = haul.longest().next().unwrap();
        assert_eq!(json!({"id": id, "lifespan": lifespan}), fact["longest"]);
    }
}

#[test]
fn hauls_are_those_of_a_naive_run() {
    for (rule, naive, count) in [
        ("B3/S23", Naive(&[3], &[2, 3]), 14),
        ("B36/S23", Naive(&[3, 6], &[2, 3]), 14),
        ("B36/S125", Naive(&[3, 6], &[1, 2, 5]), 14),
        // Here many lifespans are equal.
        ("B4/S34", Naive(&[4], &[3, 4]), 100),
    ] {
        let mut census: BTreeMap<String, (u64, Vec<String>)> = BTreeMap::new();
        let mut longest = Vec::new();
        for id in (3..3 + count).map(|number| format!("k_naive{number}")) {
            let soup = Pattern::named(&format!("soup:{id}")).unwrap();
            let (lifespan, codes) = naive.census(cells(soup.cells()));
            for code in codes {
                let (count, samples) = census.entry(code).or_default();
                *count += 1;
                if samples.len() < 5 && !samples.contains(&id) {
                    samples.push(id.clone());
                }
            }
            longest.push((id, lifespan));
        }
        longest.sort_by_key(|&(_, lifespan)| Reverse(lifespan));
        let mut census = Vec::from_iter(census);
        census.sort_by_key(|&(_, (count, _))| Reverse(count));

        let haul = under(rule, search("k_naive", 3, count));
        let found = haul.census().into_iter().map(|find| {
            (
                find.apgcode().to_owned(),
                (find.count(), find.samples().collect()),
            )
        });
        assert_eq!(Vec::from_iter(found), census, "{rule}");
        assert_eq!(Vec::from_iter(haul.longest()), longest[..10], "{rule}");
        assert_eq!((haul.soups(), haul.undecided_count()), (count, 0));
    }
}

#[test]
fn a_switch_engine_gets_its_code_for_growth() {
    let haul = search("benchseed", 194_768, 1).run().unwrap();
    let code = "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326";
    let front = haul
        .census()
        .into_iter()
        .find(|find| find.apgcode() == code);
    assert_eq!(front.map(|find| find.count()), Some(1));
    assert_eq!((haul.longest().count(), haul.undecided_count()), (0, 0));
}

#[test]
fn soups_that_explode_are_undecided() {
    let haul = under("Seeds", search("a", 9, 2));
    assert_eq!(Vec::from_iter(haul.undecided()), ["a9", "a10"]);
    assert_eq!((haul.soups(), haul.objects()), (2, 0));
}

#[test]
fn threads_and_shards_do_not_change_a_haul() {
    let mut rng = fastrand::Rng::with_seed(14);
    // Soups that die young go through many stages.
    for (rule, count) in [("B3/S23", 200), ("B4/S34", 1500)] {
        let whole = under(rule, search("k_cut", 5, count).with_threads(1));
        for threads in [2, 64] {
            assert_eq!(
                under(rule, search("k_cut", 5, count).with_threads(threads)),
                whole
            );
        }
        let mut cuts = vec![0, count];
        cuts.extend((0..6).map(|_| rng.u64(..count)));
        cuts.sort();
        let mut shards: Vec<_> = cuts.windows(2).collect();
        rng.shuffle(&mut shards);
        let mut sum = Haul::default();
        for cut in shards {
            let shard = under(rule, search("k_cut", 5 + cut[0], cut[1] - cut[0]));
            sum.add(&shard).unwrap();
        }
        assert_eq!(sum, whole, "{rule}");
    }
}

#[test]
fn no_soup_is_added_twice_or_to_others_of_another_kind() {
    let mut haul = search("a", 8, 4).run().unwrap();
    let before = haul.clone();
    for (other, cause) in [
        (search("a", 11, 2), "`a11` would be counted twice"),
        (search("a1", 0, 1), "`a10` would be counted twice"),
        (
            search("b", 0, 1).with_rule("B4/S34".parse().unwrap()),
            "rules differ",
        ),
        (
            search("b", 0, 1).with_symmetry("D8_1".parse().unwrap()),
            "symmetries differ",
        ),
    ] {
        let error = haul.add(&other.run().unwrap()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(haul, before);
    }
    haul.add(&search("a1", 2, 1).run().unwrap()).unwrap();
    assert_eq!(Vec::from_iter(haul.ranges()), [("a", 8..12), ("a1", 2..3)]);
}

#[test]
fn a_stopped_search_is_exact_and_goes_on() {
    for threads in [1, 3] {
        let (endless, mut haul) = (Search::new("k_stop").with_threads(threads), Haul::default());
        for _ in 0..3 {
            let goal = haul.soups() + 20;
            let stopped = endless.run_with(&mut haul, |progress| match progress.soups() < goal {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            });
            assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
            assert_eq!(haul, search("k_stop", 0, haul.soups()).run().unwrap());
        }
        let longer = endless.with_count(haul.soups() + 20);
        (longer.run_with(&mut haul, |_| ControlFlow::Continue(()))).unwrap();
        assert_eq!(haul, longer.run().unwrap());
    }
}

#[test]
fn what_cannot_be_searched_is_refused() {
    let earlier = search("a", 2, 3).run().unwrap();
    let ruled = |rule: &str| search("a", 2, 9).with_rule(rule.parse().unwrap());
    for (search, cause) in [
        (ruled("B03/S23"), "without B0"),
        (ruled("B3/S23:T64,64"), "unbounded plane"),
        (search("a\x1b[2J", 2, 9), "control character"),
        (search("a", u64::MAX, 1), "too many"),
        (ruled("B36/S23"), "rules differ"),
        (search("b", 2, 9), "another search"),
        (search("a", 0, 9), "another search"),
        (search("a", 5, 9), "another search"),
        (search("a", 2, 2), "3 soups already"),
    ] {
        let mut haul = earlier.clone();
        let outcome = search.run_with(&mut haul, |_| ControlFlow::Continue(()));
        let error = outcome.unwrap_err().to_string();
        assert!(error.contains(cause) && haul == earlier, "{error}");
    }
    assert!(Search::new("a").run().is_err());
    assert_eq!(search("a", u64::MAX - 2, 2).run().unwrap().soups(), 2);
}

#[test]
fn a_search_is_resumed_from_its_haul_alone() {
    let search = Search::new("k_again")
        .with_symmetry("D8_1".parse().unwrap())
        .with_rule("B38/S23".parse().unwrap());
    let haul = search.clone().with_count(2).run().unwrap();
    assert_eq!(Search::resuming(&haul), search);
    assert!(Search::resuming(&Haul::default()).seed().starts_with("k_"));
}

#[test]
fn a_search_with_a_time_ends_well_with_the_soups_so_far() {
    let endless = Search::new("k_time").with_time(std::time::Duration::from_millis(50));
    let haul = endless.run().unwrap();
    let whole = search("k_time", 0, haul.soups()).run().unwrap();
    assert!(haul.soups() == 0 || haul == whole);
}
