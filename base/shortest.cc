#include "base/shortest.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace
{

constexpr int half_fraction_bits = 10, half_least_exponent = -14;

template <typename... Arguments> size_t print(char *text, Arguments... arguments)
{
    char *end = std::to_chars(text, text + SHORTEST_BYTES - 1, arguments...).ptr;
    *end = '\0';
    return end - text;
}

size_t print_shortest(char *text, double number, precision precision, std::chars_format format)
{
    return precision == PRECISION_DOUBLE ? print(text, number, format)
                                         : print(text, static_cast<float>(number), format);
}

double round_to_half(double number)
{
    int exponent = std::max(std::ilogb(number), half_least_exponent);
    double step = std::ldexp(1, exponent - half_fraction_bits);
    return std::nearbyint(number / step) * step;
}

/* C++17 has no such type, so this tries one length after another. */
size_t print_half(char *text, double number)
{
    for (int decimals = 0;; decimals++) {
        size_t length = print(text, number, std::chars_format::scientific, decimals);
        double read = 0;
        std::from_chars(text, text + length, read);
        if (round_to_half(read) == number ||
            decimals == std::numeric_limits<double>::max_digits10 - 1)
            return length;
    }
}

} // namespace

size_t shortest_scientific(char text[SHORTEST_BYTES], double number, precision precision)
{
    return precision == PRECISION_HALF
               ? print_half(text, number)
               : print_shortest(text, number, precision, std::chars_format::scientific);
}

size_t shortest_plain(char text[SHORTEST_BYTES], double number, precision precision)
{
    return print_shortest(text, number, precision, std::chars_format::fixed);
}
