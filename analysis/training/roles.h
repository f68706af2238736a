/* What an op is to a model's training, by its name and its stack. Private to this folder. */
#pragma once

#include "analysis/training/models.h"

enum squasher { SQUASHER_NONE, SQUASHER_SOFTMAX, SQUASHER_SIGMOID, SQUASHER_TANH };

enum loss_part {
    LOSS_PART_NONE,
    LOSS_PART_SUM,      /* of the scores of a network's rows */
    LOSS_PART_WHOLE,    /* SameDiff's loss */
    LOSS_PART_GRADIENT, /* of that, whose second output is the loss for each unit of its weight */
};

struct role {
    enum squasher squasher;
    bool is_activation;
    bool takes_gradient; /* as an updater's first input */
    bool applies_update; /* if it is the updater's last */
    enum loss_part loss_part;
    bool takes_labels;
    unsigned labels_position;
    enum label_rule label_rule;
    unsigned gradients; /* a bit for each output that is a parameter's gradient */
};

/* It is the same for all ops of one name, stack and scope. */
struct role role_of(struct log_reader *reader, const struct op_header *op);
