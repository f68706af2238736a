#include "analysis/query/arrangement.h"

#include <string.h>

static struct arrangement as_it_is(const struct layout *layout)
{
    struct arrangement arrangement = {.rank = layout->rank};
    for (int i = 0; i < layout->rank; i++) {
        arrangement.shape[i] = layout->shape[i];
        arrangement.axes[i] = i;
    }
    return arrangement;
}

/* Lists those whose size is not 1, and returns their count. */
static int long_axes(const struct layout *layout, int *axes)
{
    int count = 0;
    for (int i = 0; i < layout->rank; i++)
        if (layout->shape[i] != 1)
            axes[count++] = i;
    return count;
}

/* Whether merging neighbouring axes of `fine`, taken in that order, gives the shape of `coarse`. */
static bool merges_into(const struct layout *fine, const int64_t *order,
                        const struct layout *coarse)
{
    int next = 0;
    for (int i = 0; i < coarse->rank; i++) {
        int64_t size = 1;
        while (size < coarse->shape[i] && next < fine->rank)
            size *= fine->shape[order[next++]];
        if (size != coarse->shape[i])
            return false;
    }
    return true;
}

/* The permutation with that number, of the listed axes. False past the last. */
static bool permute(int64_t *order, const int *axes, int count, int number)
{
    for (int i = count - 1; i > 0; i--) {
        int other = axes[i - number % (i + 1)];
        int64_t kept = order[other];
        order[other] = order[axes[i]];
        order[axes[i]] = kept;
        number /= i + 1;
    }
    return number == 0;
}

/* From the shape that `arrangement` ends with, back to the one that it starts with. */
static struct arrangement inverse(const struct arrangement *arrangement)
{
    struct arrangement back = {.rank = arrangement->rank};
    for (int i = 0; i < arrangement->rank; i++) {
        back.shape[i] = arrangement->shape[arrangement->axes[i]];
        back.axes[arrangement->axes[i]] = i;
    }
    return back;
}

GArray *arrangements_between(const struct layout *from, const struct layout *to)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(struct arrangement));
    struct arrangement arrangement = as_it_is(from);
    g_array_append_val(found, arrangement);

    int axes[LAYOUT_MAX_RANK];
    bool splits = long_axes(from, axes) < long_axes(to, axes);
    const struct layout *fine = splits ? to : from, *coarse = splits ? from : to;
    int count = long_axes(fine, axes);
    for (int number = 1; count <= MOST_MOVED_AXES; number++) {
        arrangement = as_it_is(fine);
        if (!permute(arrangement.axes, axes, count, number))
            break;
        if (!merges_into(fine, arrangement.axes, coarse))
            continue;
        if (splits)
            arrangement = inverse(&arrangement);
        g_array_append_val(found, arrangement);
    }
    return found;
}

bool arrangement_moves(const struct arrangement *arrangement)
{
    for (int i = 0; i < arrangement->rank; i++)
        if (arrangement->axes[i] != i)
            return true;
    return false;
}

void arrangement_apply(const struct arrangement *arrangement, const struct elements *elements,
                       uint8_t *to)
{
    if (!elements->length)
        return;
    size_t size = elements->dtype->size, strides[LAYOUT_MAX_RANK], offset = 0, stride = size;
    for (int64_t i = arrangement->rank - 1; i >= 0; i--) {
        strides[i] = stride;
        stride *= arrangement->shape[i];
    }
    int64_t index[LAYOUT_MAX_RANK] = {0};
    for (size_t done = 0; done < elements->length; done++) {
        memcpy(to + done * size, elements->data + offset, size);
        for (int64_t i = arrangement->rank - 1; i >= 0; i--) {
            int64_t axis = arrangement->axes[i];
            offset += strides[axis];
            if (++index[i] < arrangement->shape[axis])
                break;
            offset -= strides[axis] * index[i];
            index[i] = 0;
        }
    }
}
