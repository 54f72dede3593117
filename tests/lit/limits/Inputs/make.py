"""usage: make.py KIND SIZE > FILE.  Writes IR or assembly in which one thing is as large as asked."""

import sys

kind, size = sys.argv[1], int(sys.argv[2])


def each(pattern, count=size, separator="\n"):
    return separator.join(pattern.format(i=i, j=i + 1) for i in range(count))


def function(body, name="f"):
    return f"define void @{name}(ptr %p) {{\n{body}\nret void\n}}\n"


def arithmetic(operation, kind):
    return function(f"%a = load {kind}, ptr %p\n%b = {operation} {kind} %a, %a\nstore {kind} %b, ptr %p")


def wide_structure():
    moves = each("%m{i} = extractvalue %s %all, {i}\n%v{j} = insertvalue %s %v{i}, i32 %m{i}, {i}")
    body = f"%all = load %s, ptr %p\n%v0 = freeze %s zeroinitializer\n{moves}\nstore %s %v{size}, ptr %p"
    return f"%s = type {{{each('i32', separator=',')}}}\n" + function(body)


def nested_loops():
    heads = each("br label %h{i}\nh{i}: %v{i} = load volatile i32, ptr %p")
    tail = "store volatile i32 %v{i}, ptr %p\n%c{i} = load volatile i1, ptr %p\n"
    tail += "br i1 %c{i}, label %h{i}, label %e{i}\ne{i}:"
    return function(heads + "\n" + "\n".join(tail.format(i=i) for i in reversed(range(size))))


def wide_functions():
    body = "%a = load <300 x i1024>, ptr %p\n%b = add <300 x i1024> %a, %a\nstore <300 x i1024> %b, ptr %p"
    return "".join(function(body, f"f{i}") for i in range(size))


IR = {
    "width": lambda: arithmetic("add", f"i{size}"),
    "product": lambda: arithmetic("mul", f"i{size}"),
    "lanes": lambda: arithmetic("add", f"<{size} x i8>"),
    "products": lambda: arithmetic("mul", f"<{size} x i16384>"),
    "types": lambda: f"@g = global {'[1 x ' * size}i8{']' * size} zeroinitializer",
    "names": lambda: "%t0 = type i8\n" + each("%t{j} = type {{%t{i}}}") + f"\n@g = global %t{size} zeroinitializer",
    "constants": lambda: f"@g = global i32 {'add (i32 ' * size}1{', i32 1)' * size}",
    "metadata": lambda: f"!0 = {'!{' * size}{'}' * size}",
    "aliases": lambda: each("@a{i} = alias i8, ptr @a{j}") + f"\n@a{size} = global i8 0",
    "value": lambda: function(f"%v = load [{size} x i32], ptr %p\nstore [{size} x i32] %v, ptr %p"),
    "stores": lambda: function("%v = load [99999 x i32], ptr %p\n" + each("store volatile [99999 x i32] %v, ptr %p")),
    "frame": lambda: function(each("%a{i} = alloca [1000000000 x i8]\nstore volatile ptr %a{i}, ptr %p")),
    "zeros": lambda: f"@g = constant [{size} x i8] zeroinitializer",
    "data": lambda: each("@g{i} = global {{[200000000 x i8], i8}} {{[200000000 x i8] zeroinitializer, i8 1}}"),
    "padding": lambda: each("@g{i} = global i8 1, align 1073741824"),
    "reserved": lambda: each("@g{i} = global [2000000000 x i8] zeroinitializer"),
    "loops": nested_loops,
    "functions": wide_functions,
    "structure": wide_structure,
    "labels": lambda: each(
        "define ptr @f{i}() {{\nbr label %l\nl: ret ptr blockaddress(@f{i}, %l)\n}}",
    ),
}

ASSEMBLY = {
    "doubling": lambda: ".macro m0\n.endm\n" + each(".macro m{j}\nm{i}\nm{i}\n.endm") + f"\nm{size}",
    "iteration": lambda: f".irp x, {each('1', separator=',')}\n{each('# a comment')}\n.endr",
    "vanishing": lambda: ".macro m a\n" + "\\a" * size + f"\n.endm\n.rept {size}\nm\n.endr",
    "formulas": lambda: f".eqv f, {each('1', separator='+')}\n.rept {size}\n.byte f & 0\n.endr",
    "definitions": lambda: each("d{i} = d{j} + x", 1000) + f"\n.rept {size}\n.word d0\n.endr",
    "subsections": lambda: each(".subsection {i}", 8000) + f"\n.rept {size}\n.subsection 8000\n.endr",
    "waiting": lambda: ".set mips16\n" + each("1: .insn"),
}

print((IR | ASSEMBLY)[kind]())
