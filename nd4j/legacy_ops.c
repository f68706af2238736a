#include "nd4j/legacy_ops.h"

#include <glib.h>

/*
 * Indexed by op number, which has kept its meaning in every release. The name is Java's opName()
 * where a Java class means that op, and else the native functor's. Where Java sends a number under
 * another name, the native side decides. `extras` is how many extraParams the functor reads.
 */
/* clang-format off */
static const struct legacy_op broadcast_ops[] = {
    [0] = {.name = "broadcastadd"}, [1] = {.name = "broadcastsub"}, [2] = {.name = "broadcastmul"},
    [3] = {.name = "broadcastdiv"}, [4] = {.name = "broadcastrdiv"},
    [5] = {.name = "broadcastrsub"}, [6] = {.name = "broadcastcopy"}, [7] = {.name = "pow"},
    [13] = {.name = "broadcast_min"}, [14] = {.name = "broadcast_max"},
    [15] = {.name = "broadcast_amin"}, [16] = {.name = "broadcast_amax"},
    [17] = {.name = "squared_subtract"}, [18] = {.name = "floor_mod"}, [19] = {.name = "floor_div"},
    [20] = {.name = "reverse_mod"}, [21] = {.name = "safe_divide"}, [22] = {.name = "mod"},
    [23] = {.name = "truncate_div"}, [26] = {.name = "atan2"}, [27] = {.name = "logical_or"},
    [28] = {.name = "logical_xor"}, [29] = {.name = "logical_not"}, [30] = {.name = "logical_and"},
    [31] = {.name = "divide_no_nan"}, [32] = {.name = "igamma"}, [33] = {.name = "igammac"},
    [34] = {.name = "pow_derivative", .is_since_beta7 = true},
};

static const struct legacy_op broadcast_bool_ops[] = {
    [0] = {.name = "broadcast_equalto"}, [1] = {.name = "broadcast_greaterthan"},
    [2] = {.name = "broadcast_lessthan"}, [3] = {.name = "epsilon"},
    [4] = {.name = "broadcast_greaterthanorequal"}, [5] = {.name = "match_condition"},
    [6] = {.name = "broadcast_notequal"}, [7] = {.name = "and"}, [8] = {.name = "or"},
    [9] = {.name = "xor"}, [10] = {.name = "not"}, [11] = {.name = "broadcast_lessthanorequal"},
};

static const struct legacy_op index_reduce_ops[] = {
    [0] = {.name = "imax"}, [1] = {.name = "imin"}, [2] = {.name = "iamax"},
    [3] = {.name = "iamin"}, [4] = {"first_index", .extras = 3}, [5] = {"last_index", .extras = 3},
};

static const struct legacy_op pairwise_bool_ops[] = {
    [0] = {.name = "equal_to"}, [1] = {.name = "greater_than"}, [2] = {.name = "less_than"},
    [3] = {.name = "eps"}, [4] = {.name = "greater_than_or_equal"},
    [5] = {"match_condition_transform", .extras = 3}, [6] = {.name = "not_equal_to"},
    [7] = {"and", .extras = 1}, [8] = {"or", .extras = 1}, [9] = {"xor", .extras = 1},
    [10] = {"not", .extras = 1}, [11] = {.name = "less_than_or_equal"},
};

static const struct legacy_op pairwise_transform_ops[] = {
    [0] = {.name = "add"}, [1] = {.name = "copy"}, [2] = {.name = "divide"},
    [3] = {.name = "multiply"}, [4] = {.name = "pow_pairwise"}, [5] = {.name = "reverse_subtract"},
    [6] = {.name = "subtract"}, [7] = {.name = "max_pairwise"}, [8] = {.name = "min_pairwise"},
    [9] = {.name = "copy2"}, [10] = {"axpy", .extras = 1}, [11] = {.name = "reverse_divide"},
    [12] = {"cas", .extras = 4}, [13] = {"car", .extras = 4}, [14] = {.name = "remainder"},
    [15] = {.name = "fmod"}, [16] = {.name = "atan2"}, [17] = {.name = "truncate_div"},
    [18] = {.name = "floor_div"}, [19] = {.name = "floor_mod"}, [20] = {.name = "squared_subtract"},
    [21] = {.name = "reverse_mod"}, [22] = {.name = "safe_divide"}, [23] = {.name = "mod"},
    [24] = {.name = "relative_error"}, [25] = {.name = "binary_relative_error"},
    [26] = {.name = "binary_minimum_absolute_relative_error"}, [27] = {.name = "logical_or"},
    [28] = {.name = "logical_xor"}, [29] = {.name = "logical_not"}, [30] = {.name = "logical_and"},
    [31] = {.name = "pow_derivative"}, [32] = {.name = "log_poisson_loss"},
    [33] = {.name = "log_poisson_loss_full"}, [34] = {.name = "amax_pairwise"},
    [35] = {.name = "amin_pairwise"}, [36] = {.name = "truncate_mod"},
    [37] = {.name = "replace_nans"}, [38] = {.name = "divide_no_nan"}, [39] = {.name = "igamma"},
    [40] = {.name = "igammac"},
};

static const struct legacy_op random_ops[] = {
    [0] = {"distribution_uniform", .extras = 2}, [1] = {"dropout", .extras = 1},
    [2] = {"dropout_inverted", .extras = 1}, [3] = {"probablistic_merge", .extras = 1},
    [4] = {"linspace_random", .extras = 3}, [5] = {.name = "choice"},
    [6] = {"distribution_gaussian", .extras = 2}, [7] = {"distribution_bernoulli", .extras = 1},
    [8] = {"distribution_binomial", .extras = 2}, [9] = {"distribution_binomial_ex", .extras = 2},
    [10] = {"distribution_lognormal", .extras = 2}, [11] = {"distribution_truncated", .extras = 2},
    [12] = {"alpha_dropout", .extras = 4}, [13] = {.name = "exponential_distribution"},
    [14] = {.name = "exponential_distribution_inv"}, [15] = {.name = "poisson_distribution"},
    [16] = {.name = "gamma_distribution"},
};

static const struct legacy_op reduce3_ops[] = {
    [0] = {.name = "manhattan"}, [1] = {.name = "euclidean"}, [2] = {.name = "cosinesimilarity"},
    [3] = {.name = "dot"}, [4] = {"equals_with_eps", .extras = 3}, [5] = {.name = "cosinedistance"},
    [6] = {.name = "jaccarddistance"}, [7] = {.name = "hammingdistance"},
};

static const struct legacy_op reduce_bool_ops[] = {
    [0] = {.name = "any"}, [1] = {.name = "all"}, [2] = {.name = "is_finite"},
    [3] = {.name = "is_inf_or_nan"}, [4] = {.name = "hasnan"}, [5] = {.name = "hasinf"},
    [6] = {.name = "is_positive"}, [7] = {.name = "is_negative"},
};

static const struct legacy_op reduce_float_ops[] = {
    [0] = {.name = "reduce_mean"}, [1] = {.name = "amean"}, [2] = {.name = "reduce_norm1"},
    [3] = {.name = "reduce_norm2"}, [4] = {.name = "reduce_normmax"},
    [5] = {.name = "norm_frobenius"}, [6] = {.name = "norm_p"}, [7] = {.name = "reduce_sqnorm"},
    [8] = {.name = "entropy"}, [9] = {.name = "logentropy"}, [10] = {.name = "shannonentropy"},
    [12] = {.name = "reduce_float_benchmark_op"},
};

static const struct legacy_op reduce_long_ops[] = {
    [0] = {.name = "countNonZero"}, [1] = {.name = "countZero"},
    [2] = {"match_condition", .extras = 3},
};

static const struct legacy_op reduce_same_ops[] = {
    [0] = {.name = "reduce_sum"}, [1] = {.name = "reduce_max"}, [2] = {.name = "reduce_min"},
    [3] = {.name = "reduce_prod"}, [4] = {.name = "asum"}, [5] = {.name = "amax"},
    [6] = {.name = "amin"}, [7] = {.name = "reduce_same_benchmark_op"},
};

static const struct legacy_op scalar_ops[] = {
    [0] = {.name = "add_scalar"}, [1] = {.name = "sub_scalar"}, [2] = {.name = "mul_scalar"},
    [3] = {.name = "div_scalar"}, [4] = {.name = "rdiv_scalar"}, [5] = {.name = "rsub_scalar"},
    [6] = {.name = "max_scalar"}, [7] = {.name = "elu"}, [8] = {.name = "eluderivative"},
    [13] = {.name = "scalar_min"}, [14] = {.name = "set_scalar"}, [15] = {.name = "mod"},
    [16] = {.name = "reverse_mod"}, [17] = {.name = "remainder_scalar"},
    [18] = {.name = "fmod_scalar"}, [19] = {.name = "truncate_div"}, [20] = {.name = "floor_div"},
    [21] = {.name = "floor_mod"}, [22] = {.name = "squared_subtract"},
    [23] = {.name = "safe_divide"}, [24] = {.name = "amax_pairwise"},
    [25] = {.name = "amin_pairwise"}, [26] = {.name = "atan2"}, [27] = {.name = "logical_or"},
    [28] = {.name = "logical_xor"}, [29] = {.name = "logical_not"}, [30] = {.name = "logical_and"},
    [31] = {.name = "pow"}, [32] = {.name = "_powderivative"}, [33] = {.name = "compare_and_set"},
    [34] = {.name = "sxelogits_smoother"}, [35] = {.name = "leakyrelu"},
    [36] = {.name = "leakyreluderivative"}, [37] = {.name = "replace_nans"},
    [38] = {.name = "log_x"}, [39] = {.name = "relu"}, [40] = {.name = "relu6"},
    [41] = {.name = "step"}, [42] = {.name = "lstm_clip"}, [43] = {.name = "truncate_mod"},
    [44] = {.name = "squared_reverse_subtract"}, [45] = {.name = "reverse_pow"},
    [46] = {.name = "divide_no_nan"}, [47] = {.name = "igamma"}, [48] = {.name = "igammac"},
    [49] = {.name = "reluderivative", .is_since_beta7 = true},
};

static const struct legacy_op scalar_bool_ops[] = {
    [0] = {.name = "equals_scalar"}, [1] = {.name = "greaterthan_scalar"},
    [2] = {.name = "lessthan_scalar"}, [3] = {.name = "eps_scalar"},
    [4] = {.name = "greaterthanorequal_scalar"}, [5] = {.name = "match_condition"},
    [6] = {.name = "notequals_scalar"}, [7] = {.name = "and_scalar"}, [8] = {.name = "or_scalar"},
    [9] = {.name = "xor_scalar"}, [10] = {.name = "not_scalar"},
    [11] = {.name = "lessthanorequal_scalar"},
};

static const struct legacy_op summary_stats_ops[] = {
    [0] = {.name = "var"}, [1] = {.name = "std"},
};

static const struct legacy_op transform_any_ops[] = {
    [0] = {.name = "old_assign"},
};

static const struct legacy_op transform_bool_ops[] = {
    [1] = {.name = "isinf"}, [2] = {.name = "isnan"}, [3] = {.name = "isfinite"},
    [4] = {.name = "is_inf_or_nan"}, [5] = {"match_condition_transform", .extras = 3},
    [6] = {.name = "is_positive"}, [7] = {.name = "bool_not"}, [8] = {.name = "is_negative"},
};

static const struct legacy_op transform_float_ops[] = {
    [1] = {.name = "sqrt"}, [3] = {.name = "rsqrt"},
};

static const struct legacy_op transform_same_ops[] = {
    [0] = {.name = "abs"}, [1] = {.name = "sign"}, [2] = {.name = "ones"}, [3] = {.name = "neg"},
    [4] = {.name = "round"}, [5] = {.name = "timesoneminus"}, [6] = {.name = "cube"},
    [7] = {.name = "oneminus"}, [11] = {.name = "Reciprocal"}, [12] = {.name = "square"},
    [13] = {"cas", .extras = 4}, [15] = {.name = "identity"}, [17] = {.name = "ceil"},
    [18] = {.name = "floor"}, [19] = {.name = "clip_by_value"}, [21] = {.name = "copy"},
};

static const struct legacy_op transform_strict_ops[] = {
    [2] = {.name = "scaled_tanh"}, [3] = {.name = "affine"}, [4] = {.name = "_tanhderivative"},
    [5] = {.name = "hardtanhderivative"}, [6] = {.name = "_sigmoidderivative"},
    [7] = {.name = "softsignderivative"}, [8] = {.name = "tanderivative"},
    [9] = {.name = "seluderivative"}, [10] = {.name = "hard_sigmoidderivative"},
    [11] = {.name = "rational_tanh_derivative"}, [12] = {.name = "rectified_tanh_derivative"},
    [13] = {.name = "_swishderivative"}, [14] = {.name = "acosh_derivative"},
    [15] = {.name = "asinh_derivative"}, [16] = {.name = "sinh_derivative"},
    [17] = {.name = "log_sigmoid_derivative"}, [18] = {.name = "special_derivative"},
    [19] = {"stabilize", .extras = 1}, [20] = {.name = "stabilize_fp16"},
    [21] = {.name = "cubederivative"}, [22] = {.name = "cos"}, [23] = {.name = "exp"},
    [24] = {.name = "log"}, [25] = {"setrange", .extras = 2}, [26] = {.name = "sigmoid"},
    [27] = {.name = "sin"}, [28] = {.name = "softplus"}, [29] = {.name = "tanh"},
    [30] = {.name = "acos"}, [31] = {.name = "asin"}, [32] = {.name = "atan"},
    [33] = {.name = "hardtanh"}, [34] = {.name = "softsign"}, [36] = {.name = "hard_sigmoid"},
    [37] = {.name = "rational_tanh"}, [38] = {.name = "rectified_tanh"}, [39] = {.name = "sinh"},
    [40] = {.name = "cosh"}, [41] = {.name = "tan"}, [42] = {.name = "selu"},
    [43] = {.name = "swish"}, [44] = {.name = "log1p"}, [45] = {.name = "erf"},
    [46] = {.name = "acosh"}, [47] = {.name = "asinh"}, [48] = {.name = "rint"},
    [49] = {.name = "logsigmoid"}, [50] = {.name = "erfc"}, [51] = {.name = "expm1"},
    [52] = {.name = "atanh"}, [53] = {.name = "gelu"}, [54] = {.name = "_geluderivative"},
    [55] = {.name = "precise_gelu"}, [56] = {.name = "_precise_geluderivative"},
    [57] = {.name = "mish"}, [58] = {.name = "_mishderivative"},
};
/* clang-format on */

#define FAMILY(name, like_x)                                                                       \
    {                                                                                              \
#name, name##_ops, G_N_ELEMENTS(name##_ops), like_x                                        \
    }

const struct legacy_family legacy_families[FAMILIES] = {
    [FAMILY_BROADCAST] = FAMILY(broadcast, false),
    [FAMILY_BROADCAST_BOOL] = FAMILY(broadcast_bool, true),
    [FAMILY_INDEX_REDUCE] = FAMILY(index_reduce, true),
    [FAMILY_PAIRWISE_BOOL] = FAMILY(pairwise_bool, true),
    [FAMILY_PAIRWISE_TRANSFORM] = FAMILY(pairwise_transform, false),
    [FAMILY_RANDOM] = FAMILY(random, false),
    [FAMILY_REDUCE3] = FAMILY(reduce3, false),
    [FAMILY_REDUCE_BOOL] = FAMILY(reduce_bool, true),
    [FAMILY_REDUCE_FLOAT] = FAMILY(reduce_float, false),
    [FAMILY_REDUCE_LONG] = FAMILY(reduce_long, true),
    [FAMILY_REDUCE_SAME] = FAMILY(reduce_same, false),
    [FAMILY_SCALAR] = FAMILY(scalar, false),
    [FAMILY_SCALAR_BOOL] = FAMILY(scalar_bool, true),
    [FAMILY_SUMMARY_STATS] = FAMILY(summary_stats, false),
    [FAMILY_TRANSFORM_ANY] = FAMILY(transform_any, true),
    [FAMILY_TRANSFORM_BOOL] = FAMILY(transform_bool, true),
    [FAMILY_TRANSFORM_FLOAT] = FAMILY(transform_float, false),
    [FAMILY_TRANSFORM_SAME] = FAMILY(transform_same, false),
    [FAMILY_TRANSFORM_STRICT] = FAMILY(transform_strict, false),
};

int legacy_op_number(enum family family, const char *name)
{
    const struct legacy_family *own = &legacy_families[family];
    for (unsigned number = 0; number < own->count; number++)
        if (g_strcmp0(own->ops[number].name, name) == 0)
            return (int)number;
    const char *mark = strchr(name, '#');
    gint64 number;
    return mark && g_ascii_string_to_signed(mark + 1, 10, 0, G_MAXINT32, &number, NULL)
               ? (int)number
               : NO_LEGACY_OP;
}
