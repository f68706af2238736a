#include "store/model/strided_copy.h"

#include <string.h>

/* So many cache lines of the source are in use at a time. */
enum { TILE = 32 };

void strided_copy_add(struct strided_copy *strided_copy, int64_t size, int64_t step)
{
    int last = strided_copy->rank - 1;
    int64_t carry_on;
    if (size == 1)
        return;
    if (last >= 0 &&
        !__builtin_mul_overflow(strided_copy->sizes[last], strided_copy->steps[last], &carry_on) &&
        step == carry_on) {
        strided_copy->sizes[last] *= size;
    } else {
        strided_copy->sizes[strided_copy->rank] = size;
        strided_copy->steps[strided_copy->rank++] = step;
    }
}

bool strided_copy_stays_within(const struct strided_copy *strided_copy, int64_t last)
{
    int64_t low = strided_copy->first, high = strided_copy->first, reach;
    for (int i = 0; i < strided_copy->rank; i++) {
        int64_t *end = strided_copy->steps[i] < 0 ? &low : &high;
        if (__builtin_mul_overflow(strided_copy->sizes[i] - 1, strided_copy->steps[i], &reach) ||
            __builtin_add_overflow(*end, reach, end))
            return false;
    }
    return low >= 0 && high <= last;
}

bool strided_copy_advance(const struct strided_copy *strided_copy, int dimension, int64_t *index,
                          int64_t *offset)
{
    for (; dimension < strided_copy->rank; dimension++) {
        if (++index[dimension] < strided_copy->sizes[dimension]) {
            *offset += strided_copy->steps[dimension];
            return true;
        }
        *offset -= (strided_copy->sizes[dimension] - 1) * strided_copy->steps[dimension];
        index[dimension] = 0;
    }
    return false;
}

bool strided_copy_is_straight(const struct strided_copy *strided_copy, size_t size)
{
    return strided_copy->rank == 0 ||
           (strided_copy->rank == 1 && strided_copy->steps[0] == (int64_t)size);
}

/* These are inlined for each element size, so that a memcpy() of one becomes a move. */
#define FOR_EACH_SIZE __attribute__((always_inline)) static inline

FOR_EACH_SIZE void copy_rows(const struct strided_copy *strided_copy, const uint8_t *from,
                             uint8_t *to, size_t size)
{
    int64_t index[LAYOUT_MAX_RANK] = {0}, offset = strided_copy->first;
    int64_t count = strided_copy->sizes[0], step = strided_copy->steps[0];
    do {
        if (step == (int64_t)size)
            memcpy(to, from + offset, count * size);
        else
            for (int64_t i = 0; i < count; i++)
                memcpy(to + i * size, from + offset + i * step, size);
        to += count * size;
    } while (strided_copy_advance(strided_copy, 1, index, &offset));
}

/*
 * A transpose. The source runs along the dimension `across`, and the result along those inside it.
 * Each tile of the latter is taken all the way across, so that no line of either is fetched twice.
 */
FOR_EACH_SIZE void copy_tiles(const struct strided_copy *strided_copy, int across,
                              const uint8_t *from, uint8_t *to, size_t size)
{
    struct strided_copy inside = *strided_copy;
    inside.rank = across;
    int64_t row = 1, rows = strided_copy->sizes[across], step = strided_copy->steps[across];
    for (int i = 0; i < across; i++)
        row *= strided_copy->sizes[i];
    int64_t index[LAYOUT_MAX_RANK] = {0}, offset = strided_copy->first;
    do {
        for (int64_t start = 0; start < row; start += TILE) {
            int64_t width = MIN(TILE, row - start), places[TILE];
            for (int64_t i = 0; i < width; i++) {
                places[i] = offset;
                strided_copy_advance(&inside, 0, index, &offset);
            }
            for (int64_t j = 0; j < rows; j++)
#pragma GCC unroll 8
                for (int64_t i = 0; i < width; i++)
                    memcpy(to + (j * row + start + i) * size, from + places[i] + j * step, size);
        }
        to += rows * row * size;
    } while (strided_copy_advance(strided_copy, across + 1, index, &offset));
}

FOR_EACH_SIZE void copy(const struct strided_copy *strided_copy, const uint8_t *from, uint8_t *to,
                        size_t size)
{
    int nearest = 0;
    for (int i = 1; i < strided_copy->rank; i++)
        if (strided_copy->steps[i] &&
            ABS(strided_copy->steps[i]) < ABS(strided_copy->steps[nearest]))
            nearest = i;
    if (nearest == 0)
        copy_rows(strided_copy, from, to, size);
    else
        copy_tiles(strided_copy, nearest, from, to, size);
}

void strided_copy_copy(const struct strided_copy *strided_copy, const uint8_t *from, uint8_t *to,
                       size_t size)
{
    if (size == sizeof(uint32_t))
        copy(strided_copy, from, to, sizeof(uint32_t));
    else if (size == sizeof(uint64_t))
        copy(strided_copy, from, to, sizeof(uint64_t));
    else if (size == sizeof(uint16_t))
        copy(strided_copy, from, to, sizeof(uint16_t));
    else
        copy(strided_copy, from, to, sizeof(uint8_t));
}

/* Splits a copy in two: from row-major order to that of the places, and from there into them. */
static void split_by_places(const struct strided_copy *whole, size_t size,
                            struct strided_copy *reorder, struct strided_copy *spread)
{
    int64_t row_steps[LAYOUT_MAX_RANK], step = (int64_t)size;
    for (int i = 0; i < whole->rank; step *= whole->sizes[i++])
        row_steps[i] = step;
    *reorder = (struct strided_copy){0};
    *spread = (struct strided_copy){.first = whole->first};
    for (uint64_t taken = 0; taken + 1 != 1ULL << whole->rank;) {
        int nearest = __builtin_ctzll(~taken);
        for (int i = nearest; i < whole->rank; i++)
            if (!(taken >> i & 1) && ABS(whole->steps[i]) < ABS(whole->steps[nearest]))
                nearest = i;
        taken |= 1ULL << nearest;
        strided_copy_add(reorder, whole->sizes[nearest], row_steps[nearest]);
        strided_copy_add(spread, whole->sizes[nearest], whole->steps[nearest]);
    }
}

static void spread_rows(const struct strided_copy *spread, const uint8_t *from, uint8_t *to,
                        size_t size)
{
    int64_t index[LAYOUT_MAX_RANK] = {0}, offset = spread->first;
    int64_t count = spread->rank ? spread->sizes[0] : 1, step = spread->steps[0];
    do {
        if (step == (int64_t)size)
            memcpy(to + offset, from, count * size);
        else
            for (int64_t i = 0; i < count; i++)
                memcpy(to + offset + i * step, from + i * size, size);
        from += count * size;
    } while (strided_copy_advance(spread, 1, index, &offset));
}

void strided_copy_scatter(const struct strided_copy *strided_copy, const uint8_t *from, uint8_t *to,
                          size_t size)
{
    struct strided_copy reorder, spread;
    split_by_places(strided_copy, size, &reorder, &spread);
    if (strided_copy_is_straight(&reorder, size)) {
        spread_rows(&spread, from, to, size);
    } else if (strided_copy_is_straight(&spread, size)) {
        strided_copy_copy(&reorder, from, to + spread.first, size);
    } else {
        size_t bytes = size;
        for (int i = 0; i < spread.rank; i++)
            bytes *= spread.sizes[i];
        g_autofree uint8_t *ordered = g_malloc(bytes);
        strided_copy_copy(&reorder, from, ordered, size);
        spread_rows(&spread, ordered, to, size);
    }
}
