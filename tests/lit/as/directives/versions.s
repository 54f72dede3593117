# Symbol versions.
#
# RUN: %same -32 -mips32r2
# RUN: %same -64 -EL -KPIC

f: nop
        .symver f,f@V1
        .globl g,h
g: nop
        .symver g,g@@V2
h: nop
        .symver h,h@@@V2
        .symver u,u@V3
        jal u
i: jal i
        .type q,@gnu_unique_object
q:
