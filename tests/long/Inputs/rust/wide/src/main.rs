//! Uses dependencies, threads and panics, and passes `u128` to and from C.

use miniz_oxide::{deflate, inflate};
use std::{env, hint::black_box, panic, thread};

extern "C" {
    fn mix_by_hilo(value: u128, factor: i32) -> u128;
    fn mix_by_gcc(value: u128, factor: i32) -> u128;
    fn after_int_by_hilo(factor: i32, value: u128) -> u128;
    fn after_int_by_gcc(factor: i32, value: u128) -> u128;
}

#[no_mangle]
extern "C" fn rust_scale(value: u128, factor: i32) -> u128 {
    value.wrapping_mul(factor as u128)
}

#[no_mangle]
extern "C" fn rust_scale_after_int(factor: i32, value: u128) -> u128 {
    rust_scale(value, factor)
}

fn round_trip(text: &[u8]) -> Vec<u8> {
    inflate::decompress_to_vec(&deflate::compress_to_vec(text, 6)).unwrap()
}

fn main() {
    let text = "delay slot ".repeat(1000).into_bytes();
    println!("same after deflate: {}", thread::spawn(move || round_trip(&text) == text).join().unwrap());
    println!("{:#}", rustc_demangle::demangle("_ZN4mips5delay4slot17h0123456789abcdefE"));

    let value = black_box(5u128 << 64 | 7);
    println!("{:#x} {:#x}", unsafe { mix_by_hilo(value, 2) }, unsafe { mix_by_gcc(value, 2) });
    if env::args().any(|word| word == "after-int") {
        println!("{:#x} {:#x}", unsafe { after_int_by_hilo(2, value) }, unsafe { after_int_by_gcc(2, value) });
    }
    println!("{:#x}", value / black_box(3));

    panic::set_hook(Box::new(|_| {}));
    println!("a thread panicked: {}", thread::spawn(|| [0][black_box(1)]).join().is_err());
}

#[test]
fn wide_integers_reach_c() {
    assert_eq!(unsafe { mix_by_hilo(1 << 100, 0) }, (1 << 100) + 5);
}

#[test]
#[should_panic]
fn corrupt_data_panics() {
    inflate::decompress_to_vec(&[0xff; 4]).unwrap();
}
