#include "store/model/parameter.h"

bool parameter_is_sound(const struct parameter *parameter)
{
    const struct layout *layout = &parameter->layout;
    return layout->dtype && layout->dtype->size && layout->length > 0 && layout_is_sound(layout) &&
           parameter->start >= 0 && (uint64_t)parameter->start < parameter->buffer_bytes &&
           (uint64_t)layout->length <=
               (parameter->buffer_bytes - parameter->start) / layout->dtype->size;
}

uint64_t parameter_bytes(const struct parameter *parameter)
{
    return parameter->layout.length * parameter->layout.dtype->size;
}

int64_t parameter_element_at(const struct parameter *parameter, uint64_t address)
{
    const struct layout *layout = &parameter->layout;
    uint64_t bytes = address - parameter->buffer - parameter->start;
    if (bytes >= parameter_bytes(parameter) || bytes % layout->dtype->size)
        return -1;
    uint64_t offset = bytes / layout->dtype->size, reached = 0, index = 0;
    for (int i = 0; i < layout->rank; i++) {
        uint64_t stride = layout->strides[i];
        uint64_t coordinate = stride ? offset / stride % layout->shape[i] : 0;
        reached += coordinate * stride;
        index = index * layout->shape[i] + coordinate;
    }
    return reached == offset ? (int64_t)index : -1;
}
