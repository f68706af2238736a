/*
 * Every name is that of an op in some supported release, and stands in one row only. An op that is
 * not here reads all its inputs, and is held to a general bound.
 */
#include "analysis/ops/semantics.h"

#define WINDOW "kernel height, kernel width, row stride, column stride, " PADDING ", " DILATION
#define PADDING "row padding, column padding"
#define DILATION "row dilation, column dilation"
#define POOLING WINDOW ", same mode, divisor or norm, data format"

/* clang-format off */
const struct semantics semantics_table[] = {
    {.names = "set_scalar", .op_class = CLASS_FILLS, .traits = TRAIT_READS_ONLY_LAST},
    {.names = "zeros_as ones_as fill_as ones", .op_class = CLASS_FILLS, .unread = ALL_INPUTS},
    {.names = "fill", .op_class = CLASS_FILLS, .numbers = "value"},
    {.names = "create", .op_class = CLASS_FILLS, .traits = TRAIT_ONLY_ALLOCATES},
    {.names = "shape_of shapes_of rank size size_at", .unread = ALL_INPUTS},
    {.names = "order", .traits = TRAIT_FOLLOWS_MEMORY},
    {.names = "bitcast hashcode convertTypes", .traits = TRAIT_FOLLOWS_TYPE | TRAIT_FOLLOWS_MEMORY},

    {.names = "distribution_gaussian distribution_lognormal distribution_truncated",
     .op_class = CLASS_DRAWS, .traits = TRAIT_IGNORES_OUTPUT, .numbers = "mean, standard deviation"},
    {.names = "distribution_uniform",
     .op_class = CLASS_DRAWS, .traits = TRAIT_IGNORES_OUTPUT, .numbers = "from, to"},
    {.names = "distribution_bernoulli",
     .op_class = CLASS_DRAWS, .traits = TRAIT_IGNORES_OUTPUT, .numbers = "probability"},
    {.names = "distribution_binomial distribution_binomial_ex",
     .op_class = CLASS_DRAWS, .traits = TRAIT_IGNORES_OUTPUT, .numbers = "trials, probability"},
    {.names = "exponential_distribution exponential_distribution_inv poisson_distribution "
              "gamma_distribution",
     .op_class = CLASS_DRAWS, .traits = TRAIT_IGNORES_OUTPUT},
    {.names = "dropout dropout_inverted dropout_bp alpha_dropout alpha_dropout_bp",
     .op_class = CLASS_DRAWS, .numbers = "retain probability"},
    {.names = "random_bernoulli random_crop random_exponential random_gamma random_multinomial "
              "random_normal random_poisson random_shuffle randomuniform choice probablistic_merge "
              "get_seed",
     .op_class = CLASS_DRAWS},

    /* With one input, as in the transform named "copy", that is the source. */
    {.names = "copy broadcastcopy assign", .op_class = CLASS_COPIES, .traits = TRAIT_READS_ONLY_LAST},
    {.names = "old_assign identity stop_gradient cast to_double to_float16 to_float32 to_int32 "
              "to_int64 cblas_scopy cblas_dcopy",
     .op_class = CLASS_COPIES},

    {.names = "add mergeadd mergeavg mergemax maximum minimum max_pairwise min_pairwise",
     .op_class = CLASS_ADDS, .traits = TRAIT_COMMUTES},
    {.names = "subtract reverse_subtract reversesubtract add_scalar sub_scalar rsub_scalar "
              "broadcastadd broadcastsub broadcastrsub biasadd neg oneminus abs max_scalar scalar_min "
              "broadcast_max broadcast_min clip_by_value",
     .op_class = CLASS_ADDS},
    {.names = "relu relu6 leakyrelu hardtanh hardsigmoid hard_sigmoid",
     .op_class = CLASS_ADDS, .traits = TRAIT_ACTIVATES},
    {.names = "axpy", .op_class = CLASS_ADDS, .numbers = "alpha"},
    {.names = "lrelu", .op_class = CLASS_ADDS, .traits = TRAIT_ACTIVATES, .numbers = "alpha"},
    {.names = "clipbyvalue", .op_class = CLASS_ADDS, .numbers = "lower limit, upper limit"},
    {.names = "cas car",
     .op_class = CLASS_ADDS, .traits = TRAIT_STEPS, .numbers = "compared value, new value, epsilon, condition"},
    {.names = "thresholdedrelu", .op_class = CLASS_ADDS, .traits = TRAIT_STEPS, .numbers = "threshold"},

    {.names = "multiply", .op_class = CLASS_MULTIPLIES, .traits = TRAIT_COMMUTES},
    {.names = "divide realdiv reverse_divide reversedivide mul_scalar div_scalar "
              "rdiv_scalar broadcastmul broadcastdiv broadcastrdiv square cube sqrt rsqrt Reciprocal",
     .op_class = CLASS_MULTIPLIES},
    {.names = "sgd_updater", .op_class = CLASS_MULTIPLIES, .traits = TRAIT_UPDATES,
     .numbers = "learning rate"},

    {.names = "tanh sigmoid softplus softsign elu selu gelu precise_gelu swish mish rational_tanh "
              "rationaltanh rectified_tanh rectifiedtanh",
     .op_class = CLASS_SMOOTH, .traits = TRAIT_ACTIVATES},
    {.names = "logsigmoid exp expm1 sin cos sinh cosh atan asinh erf erfc "
              "_tanhderivative _sigmoidderivative _swishderivative _geluderivative "
              "_precise_geluderivative _mishderivative softsignderivative",
     .op_class = CLASS_SMOOTH},
    {.names = "log", .op_class = CLASS_LOGS},

    {.names = "tanh_bp sigmoid_bp softplus_bp softsign_bp rationaltanh_bp", .op_class = CLASS_GRADIENT},
    {.names = "relu6_bp hardtanh_bp hardsigmoid_bp rectifiedtanh_bp selu_bp",
     .op_class = CLASS_GRADIENT, .traits = TRAIT_STEPS},
    {.names = "relu_bp thresholdedrelu_bp",
     .op_class = CLASS_GRADIENT, .traits = TRAIT_STEPS, .numbers = "threshold"},
    {.names = "lrelu_bp elu_bp", .op_class = CLASS_GRADIENT, .traits = TRAIT_STEPS, .numbers = "alpha"},

    {.names = "adam_updater nadam_updater ams_grad_updater ada_max_updater adabelief_updater",
     .op_class = CLASS_UPDATES, .traits = TRAIT_UPDATES,
     .integers = "iteration", .numbers = "learning rate, beta1, beta2, epsilon"},
    {.names = "nesterovs_updater", .op_class = CLASS_UPDATES, .traits = TRAIT_UPDATES,
     .numbers = "learning rate, momentum"},
    {.names = "rms_prop_updater", .op_class = CLASS_UPDATES, .traits = TRAIT_UPDATES,
     .numbers = "learning rate, decay, epsilon"},
    {.names = "ada_grad_updater", .op_class = CLASS_UPDATES, .traits = TRAIT_UPDATES,
     .numbers = "learning rate, epsilon"},
    {.names = "ada_delta_updater", .op_class = CLASS_UPDATES, .traits = TRAIT_UPDATES,
     .numbers = "rho, epsilon"},

    {.names = "equals not_equals greater greater_equal less less_equal equal_to not_equal_to "
              "greater_than greater_than_or_equal less_than less_than_or_equal equals_scalar "
              "notequals_scalar greaterthan_scalar greaterthanorequal_scalar lessthan_scalar "
              "lessthanorequal_scalar broadcast_equalto broadcast_notequal broadcast_greaterthan "
              "broadcast_greaterthanorequal broadcast_lessthan broadcast_lessthanorequal step sign "
              "round rint floor Floor ceil reluderivative leakyreluderivative hardtanhderivative "
              "hard_sigmoidderivative",
     .op_class = CLASS_COMPARES, .traits = TRAIT_STEPS},
    {.names = "match_condition_transform",
     .op_class = CLASS_COMPARES, .traits = TRAIT_STEPS, .numbers = "compared value, epsilon, condition"},
    {.names = "eluderivative seluderivative rectified_tanh_derivative",
     .op_class = CLASS_SMOOTH, .traits = TRAIT_STEPS},
    {.names = "mod fmod fmod_scalar floormod floor_mod remainder remainder_scalar floordiv floor_div "
              "prelu_bp crelu_bp maximum_bp minimum_bp mergemax_bp mergemaxindex top_k in_top_k "
              "max_pool_with_argmax segment_max_bp segment_min_bp unsorted_segment_max_bp "
              "unsorted_segment_min_bp first_index last_index countZero countNonZero equals_with_eps",
     .traits = TRAIT_STEPS},
    {.names = "match_condition", .traits = TRAIT_STEPS, .numbers = "compared value, epsilon, condition"},

    {.names = "transpose permute squeeze expand_dims stack unstack "
              "parallel_stack split split_v slice strided_slice tile repeat broadcast_to pad "
              "mirror_pad reverse reverse_sequence space_to_depth depth_to_space space_to_batch "
              "batch_to_space upsampling2d upsampling3d diag diag_part triu select identity_n "
              "sortTad shuffle tear reduce_max reduce_min amax amin reduce_normmax reduce_norm_max "
              "maxpool3dnew",
     .op_class = CLASS_MOVES},
    {.names = "reshape flatten flatten_2d sort", .op_class = CLASS_MOVES, .traits = TRAIT_FOLLOWS_MEMORY},
    {.names = "reshapeas", .op_class = CLASS_MOVES, .traits = TRAIT_FOLLOWS_MEMORY, .unread = 1 << 1},
    {.names = "concat", .op_class = CLASS_MOVES, .integers = "axis"},
    {.names = "roll", .op_class = CLASS_MOVES, .integers = "shift"},
    {.names = "im2col", .op_class = CLASS_MOVES, .integers = WINDOW ", same mode"},
    {.names = "maxpool2d", .op_class = CLASS_MOVES, .integers = POOLING},
    {.names = "gather", .op_class = CLASS_MOVES, .indexing = INDEXING_GATHER, .integers = "axis"},
    {.names = "embedding_lookup", .op_class = CLASS_MOVES, .indexing = INDEXING_EMBEDDING},
    {.names = "pullRows", .op_class = CLASS_MOVES, .indexing = INDEXING_PULL},
    {.names = "gather_nd scatter_nd_update", .op_class = CLASS_MOVES, .indexing = INDEXING_COORDINATES},
    {.names = "scatter_nd_add scatter_nd_sub", .indexing = INDEXING_COORDINATES},
    {.names = "scatter_add scatter_sub scatter_mul scatter_div scatter_max scatter_min scatter_upd",
     .indexing = INDEXING_ROWS},
    {.names = "scatter_nd", .indexing = INDEXING_NEW_TABLE},
    {.names = "scatter_update", .indexing = INDEXING_PARTS},

    {.names = "reduce_sum asum reduce_norm1 reduce_norm2 norm_frobenius", .op_class = CLASS_SUMS},
    {.names = "reduce_mean amean", .op_class = CLASS_AVERAGES},
    {.names = "matmul", .op_class = CLASS_MATMUL, .traits = TRAIT_ADDS_TO_OUTPUT,
     .integers = "transpose x, transpose y, transpose z", .numbers = "alpha, beta"},
    {.names = "cblas_sgemm cblas_dgemm cblas_sgemv cblas_dgemv",
     .op_class = CLASS_MATMUL, .traits = TRAIT_MAY_READ_LAST},
    {.names = "cblas_sgbmv cblas_dgbmv cblas_ssymm cblas_dsymm cblas_ssymv cblas_dsymv cblas_ssbmv "
              "cblas_dsbmv cblas_sspmv cblas_dspmv cblas_ssyrk cblas_dsyrk cblas_ssyr2k cblas_dsyr2k",
     .traits = TRAIT_MAY_READ_LAST},

    {.names = "argmax argmin argamax argamin imax imin iamax iamin", .op_class = CLASS_PICKS},
    {.names = "ismax reduce_max_bp reduce_min_bp reduce_norm_max_bp maxpool3dnew_bp",
     .op_class = CLASS_ROUTES},
    {.names = "maxpool2d_bp", .op_class = CLASS_ROUTES, .integers = POOLING},

    {.names = "add_bp subtract_bp reversesubtract_bp biasadd_bp", .unread = 1 << 0 | 1 << 1},
    {.names = "reduce_sum_bp reduce_mean_bp identity_bp tile_bp slice_bp strided_slice_bp "
              "upsampling2d_bp",
     .unread = 1 << 0},
    {.names = "avgpool2d_bp", .unread = 1 << 0, .integers = POOLING},
    {.names = "mergeadd_bp mergeavg_bp", .traits = TRAIT_READS_ONLY_LAST},

    {.names = "conv2d conv2d_bp deconv2d deconv2d_bp depthwise_conv2d depthwise_conv2d_bp sconv2d "
              "sconv2d_bp",
     .integers = WINDOW ", same mode, data format, weight format"},
    {.names = "avgpool2d pnormpool2d pnormpool2d_bp", .integers = POOLING},
    {.names = "col2im", .integers = "row stride, column stride, " PADDING ", height, width, " DILATION},
    {.names = "softmax log_softmax", .traits = TRAIT_ACTIVATES | TRAIT_NORMALISES, .integers = "axis"},
    {.names = "softmax_bp log_softmax_bp", .integers = "axis"},
    {.names = "var std reduce_variance reduce_stdev", .traits = TRAIT_SPREADS},
    {.names = "batchnorm batchnorm_bp", .integers = "has gamma, has beta, axis", .numbers = "epsilon"},
    {.names = "lrn lrn_bp", .integers = "depth", .numbers = "bias, alpha, beta"},
    {.names = "clipbynorm clipbyavgnorm clip_by_global_norm", .numbers = "norm"},
    {.names = "onehot", .integers = "axis, depth", .numbers = "on value, off value"},
    {.names = "skipgram cbow", .traits = TRAIT_SHARES},
    {.names = "cumsum cumprod", .integers = "exclusive, reverse"},
    {.names = "linspace_random", .traits = TRAIT_FOLLOWS_MEMORY, .numbers = "from, to, step"},
    {0},
};
/* clang-format on */
