#include "user/ops/strided_copy.h"

#include <string.h>

/* So many cache lines of the source are in use at a time. */
enum { TILE = 32 };

void route_add(struct route *route, int64_t size, int64_t step)
{
    int last = route->rank - 1;
    int64_t carry_on;
    if (size == 1)
        return;
    if (last >= 0 && !__builtin_mul_overflow(route->sizes[last], route->steps[last], &carry_on) &&
        step == carry_on) {
        route->sizes[last] *= size;
    } else {
        route->sizes[route->rank] = size;
        route->steps[route->rank++] = step;
    }
}

bool route_stays_within(const struct route *route, int64_t last)
{
    int64_t low = route->first, high = route->first, reach;
    for (int i = 0; i < route->rank; i++) {
        int64_t *end = route->steps[i] < 0 ? &low : &high;
        if (__builtin_mul_overflow(route->sizes[i] - 1, route->steps[i], &reach) ||
            __builtin_add_overflow(*end, reach, end))
            return false;
    }
    return low >= 0 && high <= last;
}

bool route_advance(const struct route *route, int dimension, int64_t *index, int64_t *place)
{
    for (; dimension < route->rank; dimension++) {
        if (++index[dimension] < route->sizes[dimension]) {
            *place += route->steps[dimension];
            return true;
        }
        *place -= (route->sizes[dimension] - 1) * route->steps[dimension];
        index[dimension] = 0;
    }
    return false;
}

bool route_is_straight(const struct route *route, size_t size)
{
    return route->rank == 0 || (route->rank == 1 && route->steps[0] == (int64_t)size);
}

/* These are inlined for each element size, so that a memcpy() of one becomes a move. */
#define FOR_EACH_SIZE __attribute__((always_inline)) static inline

FOR_EACH_SIZE void copy_rows(const struct route *route, const uint8_t *from, uint8_t *to,
                             size_t size)
{
    int64_t index[LAYOUT_MAX_RANK] = {0}, place = route->first;
    int64_t count = route->sizes[0], step = route->steps[0];
    do {
        if (step == (int64_t)size)
            memcpy(to, from + place, count * size);
        else
            for (int64_t i = 0; i < count; i++)
                memcpy(to + i * size, from + place + i * step, size);
        to += count * size;
    } while (route_advance(route, 1, index, &place));
}

/*
 * A transpose. The source runs along the dimension `across`, and the result along those inside it.
 * Each tile of the latter is taken all the way across, so that no line of either is fetched twice.
 */
FOR_EACH_SIZE void copy_tiles(const struct route *route, int across, const uint8_t *from,
                              uint8_t *to, size_t size)
{
    struct route inside = *route;
    inside.rank = across;
    int64_t row = 1, rows = route->sizes[across], step = route->steps[across];
    for (int i = 0; i < across; i++)
        row *= route->sizes[i];
    int64_t index[LAYOUT_MAX_RANK] = {0}, place = route->first;
    do {
        for (int64_t start = 0; start < row; start += TILE) {
            int64_t width = MIN(TILE, row - start), places[TILE];
            for (int64_t i = 0; i < width; i++) {
                places[i] = place;
                route_advance(&inside, 0, index, &place);
            }
            for (int64_t j = 0; j < rows; j++)
#pragma GCC unroll 8
                for (int64_t i = 0; i < width; i++)
                    memcpy(to + (j * row + start + i) * size, from + places[i] + j * step, size);
        }
        to += rows * row * size;
    } while (route_advance(route, across + 1, index, &place));
}

FOR_EACH_SIZE void copy(const struct route *route, const uint8_t *from, uint8_t *to, size_t size)
{
    int nearest = 0;
    for (int i = 1; i < route->rank; i++)
        if (route->steps[i] && ABS(route->steps[i]) < ABS(route->steps[nearest]))
            nearest = i;
    if (nearest == 0)
        copy_rows(route, from, to, size);
    else
        copy_tiles(route, nearest, from, to, size);
}

void route_copy(const struct route *route, const uint8_t *from, uint8_t *to, size_t size)
{
    if (size == sizeof(uint32_t))
        copy(route, from, to, sizeof(uint32_t));
    else if (size == sizeof(uint64_t))
        copy(route, from, to, sizeof(uint64_t));
    else if (size == sizeof(uint16_t))
        copy(route, from, to, sizeof(uint16_t));
    else
        copy(route, from, to, sizeof(uint8_t));
}
