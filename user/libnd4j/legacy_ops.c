#include "user/libnd4j/legacy_ops.h"

#include <glib.h>

/*
 * Indexed by op number, which has kept its meaning in every release. The name is Java's opName()
 * where a Java class means that op, and else the native functor's. Where Java sends a number under
 * another name, the native side decides. `extras` is how many extraParams the functor reads.
 */
/* clang-format off */
static const struct legacy_op broadcast_ops[] = {
    [0] = {"broadcastadd"}, [1] = {"broadcastsub"}, [2] = {"broadcastmul"}, [3] = {"broadcastdiv"},
    [4] = {"broadcastrdiv"}, [5] = {"broadcastrsub"}, [6] = {"broadcastcopy"}, [7] = {"pow"},
    [13] = {"broadcast_min"}, [14] = {"broadcast_max"}, [15] = {"broadcast_amin"},
    [16] = {"broadcast_amax"}, [17] = {"squared_subtract"}, [18] = {"floor_mod"},
    [19] = {"floor_div"}, [20] = {"reverse_mod"}, [21] = {"safe_divide"}, [22] = {"mod"},
    [23] = {"truncate_div"}, [26] = {"atan2"}, [27] = {"logical_or"}, [28] = {"logical_xor"},
    [29] = {"logical_not"}, [30] = {"logical_and"}, [31] = {"divide_no_nan"}, [32] = {"igamma"},
    [33] = {"igammac"}, [34] = {"pow_derivative"},
};

static const struct legacy_op broadcast_bool_ops[] = {
    [0] = {"broadcast_equalto"}, [1] = {"broadcast_greaterthan"}, [2] = {"broadcast_lessthan"},
    [3] = {"epsilon"}, [4] = {"broadcast_greaterthanorequal"}, [5] = {"match_condition"},
    [6] = {"broadcast_notequal"}, [7] = {"and"}, [8] = {"or"}, [9] = {"xor"}, [10] = {"not"},
    [11] = {"broadcast_lessthanorequal"},
};

static const struct legacy_op index_reduce_ops[] = {
    [0] = {"imax"}, [1] = {"imin"}, [2] = {"iamax"}, [3] = {"iamin"}, [4] = {"first_index", 3},
    [5] = {"last_index", 3},
};

static const struct legacy_op pairwise_bool_ops[] = {
    [0] = {"equal_to"}, [1] = {"greater_than"}, [2] = {"less_than"}, [3] = {"eps"},
    [4] = {"greater_than_or_equal"}, [5] = {"match_condition_transform", 3}, [6] = {"not_equal_to"},
    [7] = {"and", 1}, [8] = {"or", 1}, [9] = {"xor", 1}, [10] = {"not", 1},
    [11] = {"less_than_or_equal"},
};

static const struct legacy_op pairwise_transform_ops[] = {
    [0] = {"add"}, [1] = {"copy"}, [2] = {"divide"}, [3] = {"multiply"}, [4] = {"pow_pairwise"},
    [5] = {"reverse_subtract"}, [6] = {"subtract"}, [7] = {"max_pairwise"}, [8] = {"min_pairwise"},
    [9] = {"copy2"}, [10] = {"axpy", 1}, [11] = {"reverse_divide"}, [12] = {"cas", 4},
    [13] = {"car", 4}, [14] = {"remainder"}, [15] = {"fmod"}, [16] = {"atan2"},
    [17] = {"truncate_div"}, [18] = {"floor_div"}, [19] = {"floor_mod"},
    [20] = {"squared_subtract"}, [21] = {"reverse_mod"}, [22] = {"safe_divide"}, [23] = {"mod"},
    [24] = {"relative_error"}, [25] = {"binary_relative_error"},
    [26] = {"binary_minimum_absolute_relative_error"}, [27] = {"logical_or"},
    [28] = {"logical_xor"}, [29] = {"logical_not"}, [30] = {"logical_and"},
    [31] = {"pow_derivative"}, [32] = {"log_poisson_loss"}, [33] = {"log_poisson_loss_full"},
    [34] = {"amax_pairwise"}, [35] = {"amin_pairwise"}, [36] = {"truncate_mod"},
    [37] = {"replace_nans"}, [38] = {"divide_no_nan"}, [39] = {"igamma"}, [40] = {"igammac"},
};

static const struct legacy_op random_ops[] = {
    [0] = {"distribution_uniform", 2}, [1] = {"dropout", 1}, [2] = {"dropout_inverted", 1},
    [3] = {"probablistic_merge", 1}, [4] = {"linspace_random", 3}, [5] = {"choice"},
    [6] = {"distribution_gaussian", 2}, [7] = {"distribution_bernoulli", 1},
    [8] = {"distribution_binomial", 2}, [9] = {"distribution_binomial_ex", 2},
    [10] = {"distribution_lognormal", 2}, [11] = {"distribution_truncated", 2},
    [12] = {"alpha_dropout", 4}, [13] = {"exponential_distribution"},
    [14] = {"exponential_distribution_inv"}, [15] = {"poisson_distribution"},
    [16] = {"gamma_distribution"},
};

static const struct legacy_op reduce3_ops[] = {
    [0] = {"manhattan"}, [1] = {"euclidean"}, [2] = {"cosinesimilarity"}, [3] = {"dot"},
    [4] = {"equals_with_eps", 3}, [5] = {"cosinedistance"}, [6] = {"jaccarddistance"},
    [7] = {"hammingdistance"},
};

static const struct legacy_op reduce_bool_ops[] = {
    [0] = {"any"}, [1] = {"all"}, [2] = {"is_finite"}, [3] = {"is_inf_or_nan"}, [4] = {"hasnan"},
    [5] = {"hasinf"}, [6] = {"is_positive"}, [7] = {"is_negative"},
};

static const struct legacy_op reduce_float_ops[] = {
    [0] = {"reduce_mean"}, [1] = {"amean"}, [2] = {"reduce_norm1"}, [3] = {"reduce_norm2"},
    [4] = {"reduce_normmax"}, [5] = {"norm_frobenius"}, [6] = {"norm_p"}, [7] = {"reduce_sqnorm"},
    [8] = {"entropy"}, [9] = {"logentropy"}, [10] = {"shannonentropy"},
    [12] = {"reduce_float_benchmark_op"},
};

static const struct legacy_op reduce_long_ops[] = {
    [0] = {"countNonZero"}, [1] = {"countZero"}, [2] = {"match_condition", 3},
};

static const struct legacy_op reduce_same_ops[] = {
    [0] = {"reduce_sum"}, [1] = {"reduce_max"}, [2] = {"reduce_min"}, [3] = {"reduce_prod"},
    [4] = {"asum"}, [5] = {"amax"}, [6] = {"amin"}, [7] = {"reduce_same_benchmark_op"},
};

static const struct legacy_op scalar_ops[] = {
    [0] = {"add_scalar"}, [1] = {"sub_scalar"}, [2] = {"mul_scalar"}, [3] = {"div_scalar"},
    [4] = {"rdiv_scalar"}, [5] = {"rsub_scalar"}, [6] = {"max_scalar"}, [7] = {"elu"},
    [8] = {"eluderivative"}, [13] = {"scalar_min"}, [14] = {"set_scalar"}, [15] = {"mod"},
    [16] = {"reverse_mod"}, [17] = {"remainder_scalar"}, [18] = {"fmod_scalar"},
    [19] = {"truncate_div"}, [20] = {"floor_div"}, [21] = {"floor_mod"},
    [22] = {"squared_subtract"}, [23] = {"safe_divide"}, [24] = {"amax_pairwise"},
    [25] = {"amin_pairwise"}, [26] = {"atan2"}, [27] = {"logical_or"}, [28] = {"logical_xor"},
    [29] = {"logical_not"}, [30] = {"logical_and"}, [31] = {"pow"}, [32] = {"_powderivative"},
    [33] = {"compare_and_set"}, [34] = {"sxelogits_smoother"}, [35] = {"leakyrelu"},
    [36] = {"leakyreluderivative"}, [37] = {"replace_nans"}, [38] = {"log_x"}, [39] = {"relu"},
    [40] = {"relu6"}, [41] = {"step"}, [42] = {"lstm_clip"}, [43] = {"truncate_mod"},
    [44] = {"squared_reverse_subtract"}, [45] = {"reverse_pow"}, [46] = {"divide_no_nan"},
    [47] = {"igamma"}, [48] = {"igammac"}, [49] = {"reluderivative"},
};

static const struct legacy_op scalar_bool_ops[] = {
    [0] = {"equals_scalar"}, [1] = {"greaterthan_scalar"}, [2] = {"lessthan_scalar"},
    [3] = {"eps_scalar"}, [4] = {"greaterthanorequal_scalar"}, [5] = {"match_condition"},
    [6] = {"notequals_scalar"}, [7] = {"and_scalar"}, [8] = {"or_scalar"}, [9] = {"xor_scalar"},
    [10] = {"not_scalar"}, [11] = {"lessthanorequal_scalar"},
};

static const struct legacy_op summary_stats_ops[] = {
    [0] = {"var"}, [1] = {"std"},
};

static const struct legacy_op transform_any_ops[] = {
    [0] = {"old_assign"},
};

static const struct legacy_op transform_bool_ops[] = {
    [1] = {"isinf"}, [2] = {"isnan"}, [3] = {"isfinite"}, [4] = {"is_inf_or_nan"},
    [5] = {"match_condition_transform", 3}, [6] = {"is_positive"}, [7] = {"bool_not"},
    [8] = {"is_negative"},
};

static const struct legacy_op transform_float_ops[] = {
    [1] = {"sqrt"}, [3] = {"rsqrt"},
};

static const struct legacy_op transform_same_ops[] = {
    [0] = {"abs"}, [1] = {"sign"}, [2] = {"ones"}, [3] = {"neg"}, [4] = {"round"},
    [5] = {"timesoneminus"}, [6] = {"cube"}, [7] = {"oneminus"}, [11] = {"Reciprocal"},
    [12] = {"square"}, [13] = {"cas", 4}, [15] = {"identity"}, [17] = {"ceil"}, [18] = {"floor"},
    [19] = {"clip_by_value"}, [21] = {"copy"},
};

static const struct legacy_op transform_strict_ops[] = {
    [2] = {"scaled_tanh"}, [3] = {"affine"}, [4] = {"_tanhderivative"},
    [5] = {"hardtanhderivative"}, [6] = {"_sigmoidderivative"}, [7] = {"softsignderivative"},
    [8] = {"tanderivative"}, [9] = {"seluderivative"}, [10] = {"hard_sigmoidderivative"},
    [11] = {"rational_tanh_derivative"}, [12] = {"rectified_tanh_derivative"},
    [13] = {"_swishderivative"}, [14] = {"acosh_derivative"}, [15] = {"asinh_derivative"},
    [16] = {"sinh_derivative"}, [17] = {"log_sigmoid_derivative"}, [18] = {"special_derivative"},
    [19] = {"stabilize", 1}, [20] = {"stabilize_fp16"}, [21] = {"cubederivative"}, [22] = {"cos"},
    [23] = {"exp"}, [24] = {"log"}, [25] = {"setrange", 2}, [26] = {"sigmoid"}, [27] = {"sin"},
    [28] = {"softplus"}, [29] = {"tanh"}, [30] = {"acos"}, [31] = {"asin"}, [32] = {"atan"},
    [33] = {"hardtanh"}, [34] = {"softsign"}, [36] = {"hard_sigmoid"}, [37] = {"rational_tanh"},
    [38] = {"rectified_tanh"}, [39] = {"sinh"}, [40] = {"cosh"}, [41] = {"tan"}, [42] = {"selu"},
    [43] = {"swish"}, [44] = {"log1p"}, [45] = {"erf"}, [46] = {"acosh"}, [47] = {"asinh"},
    [48] = {"rint"}, [49] = {"logsigmoid"}, [50] = {"erfc"}, [51] = {"expm1"}, [52] = {"atanh"},
    [53] = {"gelu"}, [54] = {"_geluderivative"}, [55] = {"precise_gelu"},
    [56] = {"_precise_geluderivative"}, [57] = {"mish"}, [58] = {"_mishderivative"},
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
