//! Sieves primes, and then uses odd widths, vectors and error unions.

const std = @import("std");

fn sieve(allocator: std.mem.Allocator, limit: usize) !std.ArrayList(u17) {
    var composite = try std.DynamicBitSet.initEmpty(allocator, limit);
    defer composite.deinit();
    var primes: std.ArrayList(u17) = .empty;
    for (2..limit) |number| {
        if (composite.isSet(number)) continue;
        try primes.append(allocator, @intCast(number));
        var multiple = 2 * number;
        while (multiple < limit) : (multiple += number) composite.set(multiple);
    }
    return primes;
}

pub fn main() !void {
    const allocator = std.heap.c_allocator;
    var primes = try sieve(allocator, 100_000);
    defer primes.deinit(allocator);
    std.debug.print("{d} primes, up to {d}\n", .{ primes.items.len, primes.getLast() });

    const first: @Vector(4, u17) = primes.items[0..4].*;
    std.debug.print("the first four squares add up to {d}\n", .{@reduce(.Add, first * first)});

    var product: u100 = 1;
    for (primes.items) |prime| {
        product = std.math.mul(u100, product, prime) catch |failure| {
            return std.debug.print("{t} after {d}\n", .{ failure, product });
        };
    }
}
