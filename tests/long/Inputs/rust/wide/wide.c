/* Takes 128-bit integers from Rust, and passes them back.  Macros tell the copies of two compilers apart. */
__extension__ typedef unsigned __int128 wide;

wide rust_scale(wide value, int factor);
wide rust_scale_after_int(int factor, wide value);

wide MIX(wide value, int factor)
{
    return rust_scale(value + 2, factor + 1) + 3;
}

/* Here GCC leaves a register unused before the wide value, and rustc with LLVM does not. */
wide MIX_AFTER_INT(int factor, wide value)
{
    return rust_scale_after_int(factor + 1, value + 2) + 3;
}
