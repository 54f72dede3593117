//! Counts words on a thread, and then touches what a back end most easily gets wrong: wide integers and unwinding.

use std::collections::BTreeMap;
use std::{hint, panic, thread};

const TEXT: &str = "the slot after the branch runs before the branch lands";

fn count(text: &str) -> BTreeMap<&str, u32> {
    let mut counts = BTreeMap::new();
    for word in text.split(' ') {
        *counts.entry(word).or_insert(0) += 1;
    }
    counts
}

fn main() {
    let counts = thread::spawn(|| count(TEXT)).join().unwrap();
    println!("{counts:?}");

    let factorial: u128 = (1..=hint::black_box(30)).product();
    println!("30! = {factorial}, or {:.3e}; a seventh is {}", factorial as f64, factorial / hint::black_box(7));

    panic::set_hook(Box::new(|_| {}));
    println!("caught a panic: {}", panic::catch_unwind(|| counts["nop"]).is_err());
}
