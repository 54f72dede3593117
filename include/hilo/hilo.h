/* Includes all of libhilo's public headers.  Start with context.h, which explains how memory and errors work. */
#ifndef HILO_HILO_H
#define HILO_HILO_H

#include <hilo/assemble.h>
#include <hilo/builder.h>
#include <hilo/compile.h>
#include <hilo/context.h>
#include <hilo/cpu.h>
#include <hilo/disassemble.h>
#include <hilo/flags.h>
#include <hilo/jit.h>
#include <hilo/lto.h>
#include <hilo/runtime.h>

#endif
