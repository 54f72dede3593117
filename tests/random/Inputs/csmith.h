// Stands in for Csmith's header, whose CRC and system headers take longer to compile than most of its programs.
#pragma once

#include <float.h>
#include <limits.h>
#include <stdint.h>

#define STATIC static inline
#define FUNC_NAME(name) (safe_##name)
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#define UNSAFE_FLOAT
#include <csmith/safe_math.h>

void add_to_checksum(uint64_t value);
void print_checksum(void);

#define printf(...) (void)0
#define platform_main_begin() (void)0
#define crc32_gentab() (void)0
#define transparent_crc(value, name, is_verbose) add_to_checksum(value)
#define platform_main_end(checksum, is_verbose) print_checksum()
