//! A program without an operating system's libraries.  It makes two Linux system calls so that qemu can run it.

#![no_std]
#![no_main]
#![feature(asm_experimental_arch)]

use core::fmt::{self, Write};
use core::{arch::asm, hint::black_box, panic::PanicInfo};

const EXIT: usize = 4001;
const WRITE: usize = 4004;

fn system_call(number: usize, first: usize, second: usize, third: usize) {
    unsafe { asm!("syscall", inout("$2") number => _, in("$4") first, in("$5") second, in("$6") third, out("$3") _, out("$7") _) }
}

struct Console;

impl Write for Console {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        system_call(WRITE, 1, text.as_ptr() as usize, text.len());
        Ok(())
    }
}

#[panic_handler]
fn stop(info: &PanicInfo) -> ! {
    let _ = writeln!(Console, "{}", info.message());
    loop {
        system_call(EXIT, 0, 0, 0);
    }
}

#[no_mangle]
extern "C" fn __start() -> ! {
    let _ = writeln!(Console, "{} {:.3}", u64::MAX / black_box(10), black_box(2.0f64) / 3.0);
    panic!("the end, at {}", black_box(42));
}
