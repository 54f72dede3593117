//! Compiles wide.c twice: with hilo and -flto, and with GCC as the reference for the calling convention.

use std::{env, process::Command};

fn run(program: &str, arguments: &[&str]) {
    assert!(Command::new(program).args(arguments).status().unwrap().success());
}

fn main() {
    let out = env::var("OUT_DIR").unwrap();
    let (hilo, gcc) = (format!("{out}/hilo.o"), format!("{out}/gcc.o"));
    run("mips64el-linux-gnuabi64-hilo-cc", &["-O2", "-flto", "-DMIX=mix_by_hilo", "-DMIX_AFTER_INT=after_int_by_hilo", "-c", "wide.c", "-o", &hilo]);
    run("mips64el-linux-gnuabi64-gcc", &["-O2", "-DMIX=mix_by_gcc", "-DMIX_AFTER_INT=after_int_by_gcc", "-c", "wide.c", "-o", &gcc]);
    run("ar", &["rcs", &format!("{out}/libwide.a"), &hilo, &gcc]);
    println!("cargo::rustc-link-search={out}");
    println!("cargo::rustc-link-lib=static=wide");
    println!("cargo::rerun-if-changed=wide.c");
}
