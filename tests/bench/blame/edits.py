"""The edits, and what it means that a cause is that edit. It follows from the programs in java/."""
import dataclasses


@dataclasses.dataclass(frozen=True)
class Blame:
    """A cause is right if it has one of the kinds, and if its op in A or its op in B meets all
    the rest. What is empty is not asked. Alternatives are separated by spaces.
    """
    kinds: str = ""
    ops: str = ""
    inside: str = ""  # part of CLASS.METHOD of a frame
    line: str = ""  # a frame is at a line of the program that ends in "// line: NAME"
    step: int | None = None  # by the times at which the program says that its steps began
    length: int | None = None  # an input has this many elements


@dataclasses.dataclass(frozen=True)
class Edit:
    kind: str
    variant: str  # the program's argument: see Edit.java
    blames: tuple[Blame, ...]  # any of these


def first_step(variant: str, step: int | None = 1) -> int | None:
    """The step that the variant names, or else `step`."""
    return int(variant.split("@")[1]) if "@" in variant else step


def at_op(kind: str, variant: str, ops: str, line: str, inside: str, step: int | None) -> Edit:
    return Edit(kind, variant, (Blame("", ops, inside, line, first_step(variant, step)),))


def argument(variant: str, ops: str, line: str, inside: str = "", step: int = 1) -> Edit:
    return at_op("argument", variant, ops, line, inside, step)


def activation(variant: str, ops: str, line: str, inside: str = "") -> Edit:
    return at_op("activation", variant, ops, line, inside, 1)


def op(variant: str, ops: str, line: str, inside: str = "", step: int = 1) -> Edit:
    """An op added, dropped or replaced."""
    return at_op("op", variant, ops, line, inside, step)


def datum(variant: str, length: int, line: str = "", step: int | None = 0) -> Edit:
    """An op is handed the edited array, which no op wrote."""
    blame = Blame("outside source", line=line, step=first_step(variant, step), length=length)
    return Edit("datum", variant, (blame,))


def throw(step: int) -> Edit:
    return Edit("exception", f"throw@{step}", (Blame("exit"),))


def stop(step: int) -> Edit:
    """Both runs exit with 0, so the ops that only one goes on to are as good an answer."""
    return Edit("early end", f"stop@{step}", (Blame("exit"), Blame("sequence", step=step)))


# Up to beta6 an updater is several ops, and a rate reaches them as a scalar.
EDITS = {
    "Classifier": [
        argument("rate=0.02", "adam_updater mul_scalar", "fit", "AdamUpdater"),
        argument("rate=0.010001@8", "adam_updater mul_scalar", "fit", "AdamUpdater"),
        argument("beta1=0.8", "adam_updater mul_scalar", "fit", "AdamUpdater"),
        argument("seed=4", "distribution_gaussian", "init", step=0),
        activation("first=LEAKYRELU", "relu leakyrelu lrelu", "fit"),
        activation("second=RATIONALTANH", "tanh rational_tanh rationaltanh", "fit"),
        op("l2=0.0001", "", "fit", "L2Regularization"),
        op("clip=0.02", "", "fit", "Updater.preApply"),
        op("scale=1.0001@5", "mul_scalar", "scale"),
        datum("feature=1.0001@2", 32 * 48, "fit"),
        datum("label@8", 32 * 5, "fit"),
        datum("feature=2@9", 8 * 48, "output"),
        throw(10),
        stop(8),
    ],
    "Regression": [
        argument("rate=0.050005", "nesterovs_updater mul_scalar", "fit", "NesterovsUpdater"),
        argument("momentum=0.95", "nesterovs_updater mul_scalar", "fit", "NesterovsUpdater"),
        argument("keep=0.7", "dropout_inverted", "fit"),
        argument("l2=0.01001", "axpy", "fit", "L2Regularization"),
        activation("first=SELU", "elu selu", "fit"),
        activation("last=TANH", "tanh", "fit"),
        op("l2=0", "", "fit", "L2Regularization"),
        op("l1=0.00001", "", "fit", "L1Regularization"),
        op("loss=MEAN_ABSOLUTE_ERROR", "", "fit", "LossL1 LossL2 LossMSE LossMAE"),
        op("training@9", "", "output", "Dropout applyDropOut"),
        datum("target=1.001@7", 16 * 2, "fit"),
        throw(2),
    ],
    "Images": [
        argument("rate=0.05005@4", "sgd_updater mul_scalar", "fit", "SgdUpdater"),
        argument("epsilon=0.0001", "", "fit", "BatchNorm"),
        argument("average=0.99", "mul_scalar", "fit", "BatchNorm"),
        activation("first=ELU", "relu elu", "fit"),
        activation("second=HARDTANH", "tanh hardtanh", "fit"),
        op("pooling=AVG", "maxpool2d avgpool2d", "fit"),
        op("decay=0.001", "", "fit", "WeightDecay"),
        datum("feature=1.001@5", 8 * 2 * 10 * 10, "fit"),
        datum("label@1", 8 * 3, "fit"),
        stop(6),
    ],
    "Sequences": [
        argument("rate=0.01@3", "rms_prop_updater mul_scalar", "fit", "RmsPropUpdater"),
        argument("decay=0.9501", "rms_prop_updater mul_scalar", "fit", "RmsPropUpdater"),
        argument("forget=1.0001", "", "init", "LSTMParamInitializer", step=0),
        activation("cell=SOFTSIGN", "tanh softsign", "fit"),
        activation("gate=HARDSIGMOID", "sigmoid hard_sigmoid hardsigmoid", "fit"),
        op("clip=1", "", "fit", "Updater.preApply"),
        op("clear@6", "", "output", "LSTM"),
        datum("target=-1@4", 6 * 2 * 5, "fit"),
        datum("feature=1.0001@7", 3 * 4, "output"),
        throw(6),
        stop(7),
    ],
    "Branches": [
        argument("rate=0.020002", "ada_grad_updater rdiv_scalar", "fit", "AdaGradUpdater"),
        argument("slope=0.2", "leakyrelu lrelu", "fit"),
        argument("factor=0.50005", "mul_scalar", "fit", "ScaleVertex"),
        argument("swap", "", "fit", "MergeVertex"),
        activation("right=SWISH", "softplus swish", "fit"),
        op("join=Average", "", "fit", "ElementWiseVertex"),
        op("join=Subtract", "", "fit", "ElementWiseVertex"),
        datum("label@3", 12 * 3, "fit"),
        datum("target=1.0001@6", 12, "fit"),
        stop(2),
    ],
    "Serving": [
        argument("stride=2", "", "output", "ConvolutionLayer"),
        argument("deviation=1.250125@6", "div_scalar", "divide"),
        argument("axis=0@3", "argmax imax", "best"),
        activation("last=IDENTITY", "sigmoid", "output"),
        activation("last=SOFTMAX", "sigmoid softmax", "output"),
        activation("second=GELU", "selu gelu precise_gelu", "output"),
        op("pooling=AVG", "reduce_max reduce_mean", "output", "GlobalPoolingLayer"),
        op("uncentred@4", "sub_scalar", "centre"),
        op("calibrate=1.0001@6", "mul_scalar", "calibrate"),
        datum("weight=1.01", 264, "load"),
        datum("feature=20@2", 4 * 3 * 12 * 12, "centre"),
        throw(6),
    ],
    "Autodiff": [
        argument("rate=0.010001@5", "adam_updater mul_scalar", "fit", "AdamUpdater"),
        argument("gain=1.50015", "mul_scalar", "fit"),
        activation("sigmoid", "tanh sigmoid", "fit"),
        activation("linear", "tanh", "fit"),
        op("absolute", "square abs", "fit"),
        op("l2=0.001", "", "fit", "L2Regularization"),
        datum("feature=1.0001@1", 16 * 8, "fit"),
        datum("target=3@6", 16 * 3, "fit"),
        throw(4),
        stop(7),
    ],
    "Attention": [
        argument("scale=0.350035", "mul_scalar", "output"),
        argument("axis=0", "softmax", "output"),
        argument("epsilon=0.0001", "add_scalar", "output"),
        argument("cutoff=0.05", "relu", "output"),
        activation("swish", "relu swish", "output"),
        op("unscaled", "mul_scalar", "output"),
        datum("bias=-0.001@2", 6 * 6, "output"),
        datum("bias=-2@6", 6 * 6, "output"),
        datum("weight=1.0001", 8 * 8, step=None),
        stop(6),
    ],
    "Clusters": [
        argument("biased@3", "std reduce_stdev", "deviation"),
        argument("temperature=2.0002", "div_scalar", "temperature"),
        argument("pace=0.6@8", "mul_scalar", "move"),
        argument("axis=0@7", "reduce_min", "nearest"),
        activation("sigmoid@2", "exp sigmoid", "kernel"),
        op("clip=2.5@4", "", "clip"),
        op("unnormalised@8", "", "normalise"),
        op("least@8", "reduce_min reduce_max", "extreme"),
        datum("feature=1.001@6", 200 * 6, "deviation"),
        throw(9),
    ],
    "Logistic": [
        argument("count=299@2", "div_scalar", "gradient"),
        argument("l2=0.010001@11", "mul_scalar", "l2"),
        argument("length=0.050005@6", "mul_scalar", "descend"),
        argument("power=4@12", "pow", "error"),
        activation("hard@10", "sigmoid hard_sigmoid", "chances"),
        op("unregularised@12", "", "l2"),
        op("single@3", "", "single"),
        datum("feature=1.0001@12", 300 * 40, "logits"),
        datum("label@5", 300 * 2, "labels"),
        stop(12),
    ],
}
