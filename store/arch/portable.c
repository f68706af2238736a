#include "store/arch/arch.h"

const struct vector_sums *arch_vector_sums(void)
{
    return NULL;
}
