// The workload of {fmt}: formats each line of the input, and numbers derived from it, in many styles.
#include <fmt/format.h>
#include <fmt/printf.h>

#include <iterator>

#include "input.h"

int main()
{
    size_t size;
    const char *text = reinterpret_cast<const char *>(read_input(250000, &size));
    uint32_t sum = 0;
    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        const fmt::string_view line(text, end - text);
        const double ratio = sum / (line.size() + 3.0);
        fmt::memory_buffer out;
        auto end_of_out = std::back_inserter(out);
        fmt::format_to(end_of_out, "{:>6} {:#010x} {:+} {:b}", line.size(), sum, -7LL * sum, sum % 256);
        fmt::format_to(end_of_out, "{} {:.3f} {:12.4e} {:*^40.30}", ratio, ratio, ratio, line);
        fmt::format_to(end_of_out, "{}", fmt::sprintf("%-8u|%5.2f", sum, ratio));
        sum = checksum(sum, out.data(), out.size());
    }
    fmt::print("{:08x}\n", sum);
}
