package witness;

import static witness.Awkward.counting;

import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.ScalarOp;
import org.nd4j.linalg.api.ops.impl.broadcast.BroadcastAddOp;
import org.nd4j.linalg.api.ops.impl.broadcast.bool.BroadcastGreaterThan;
import org.nd4j.linalg.api.ops.impl.indexaccum.FirstIndex;
import org.nd4j.linalg.api.ops.impl.reduce.bool.Any;
import org.nd4j.linalg.api.ops.impl.reduce.floating.Mean;
import org.nd4j.linalg.api.ops.impl.reduce.longer.CountNonZero;
import org.nd4j.linalg.api.ops.impl.reduce.longer.MatchCondition;
import org.nd4j.linalg.api.ops.impl.reduce.same.Sum;
import org.nd4j.linalg.api.ops.impl.reduce3.Dot;
import org.nd4j.linalg.api.ops.impl.reduce3.EuclideanDistance;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarAdd;
import org.nd4j.linalg.api.ops.impl.scalar.comparison.ScalarGreaterThan;
import org.nd4j.linalg.api.ops.impl.summarystats.Variance;
import org.nd4j.linalg.api.ops.impl.transforms.any.Assign;
import org.nd4j.linalg.api.ops.impl.transforms.bool.MatchConditionTransform;
import org.nd4j.linalg.api.ops.impl.transforms.floating.Sqrt;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.FModOp;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.bool.Xor;
import org.nd4j.linalg.api.ops.impl.transforms.same.Negative;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Tanh;
import org.nd4j.linalg.api.ops.random.impl.DropOutInverted;
import org.nd4j.linalg.api.ops.random.impl.ProbablisticMerge;
import org.nd4j.linalg.api.ops.random.impl.UniformDistribution;
import org.nd4j.linalg.api.rng.Random;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.conditions.Conditions;

/** One op for each legacy entry point that Java calls: all but execReduce3 and execSummaryStats. */
final class Entries {
    /** libnd4j's code for the condition, which follows its value and epsilon in the parameters. */
    private static final double GREATER_THAN = 3;
    private static final double EPSILON = (float) Nd4j.EPS_THRESHOLD;

    static void run() {
        INDArray x = counting(2, 3), y = x.rsub(6), row = counting(3).muli(1.5), column = counting(2).muli(2);
        INDArray mask = x.gt(4);

        at("TransformFloat", "sqrt").exec(new Sqrt(x, floats()));
        at("TransformSame", "neg").exec(new Negative(x, floats()));
        at("TransformStrict", "tanh").exec(new Tanh(x, floats()));
        at("TransformAny", "old_assign").exec(new Assign(x, Nd4j.create(DataType.LONG, 2, 3)));
        above(2.5, "TransformBool", "match_condition_transform")
                .exec(new MatchConditionTransform(x, bools(), Conditions.greaterThan(2.5)));
        at("PairwiseTransform", "fmod").exec(new FModOp(y, x, floats()));
        at("PairwiseTransformBool", "xor").exec(new Xor(mask, y.lt(4), bools()));
        along("Broadcast", "broadcastadd", 1).exec(new BroadcastAddOp(x, row, floats(), 1));
        along("BroadcastBool", "broadcast_greaterthan", 0).exec(new BroadcastGreaterThan(x, column, bools(), 0));

        at("Scalar", "add_scalar").exec(new ScalarAdd(x, null, floats(), 0.1));
        at("ScalarBool", "greaterthan_scalar").exec(new ScalarGreaterThan(x, bools(), 3));
        along("ScalarTad", "add_scalar", 1).exec(byRow(new ScalarAdd(x, null, floats(), 0), column));
        along("ScalarBoolTad", "greaterthan_scalar", 1).exec(byRow(new ScalarGreaterThan(x, bools(), 0), column));

        INDArray cube = counting(2, 3, 4);
        at("ReduceFloat", "reduce_mean").exec(new Mean(x));
        at("ReduceSame", "reduce_sum").exec(new Sum(x));
        at("ReduceBool", "any").exec(new Any(mask));
        above(1.5, "ReduceLong", "match_condition").exec(new MatchCondition(x, Conditions.greaterThan(1.5)));
        along("ReduceFloat2", "reduce_mean", 0).exec(new Mean(x, 0));
        along("ReduceSame2", "reduce_sum", 0, 2).exec(new Sum(cube, 0, 2));
        along("ReduceBool2", "any", 1).exec(byRow(new Any(mask)));
        along("ReduceLong2", "countNonZero", 1).exec(new CountNonZero(y, 1));
        above(3.5, "IndexReduceScalar", "first_index").exec(new FirstIndex(x, Conditions.greaterThan(3.5)));
        above(1.5, "IndexReduce", "first_index").arg("dimensions", 1)
                .exec(new FirstIndex(x, Conditions.greaterThan(1.5), 1));
        at("Reduce3Scalar", "dot").exec(new Dot(x, y));
        along("Reduce3Tad", "dot", 1).exec(new Dot(x, y, 1));
        along("Reduce3All", "euclidean", 1).exec(new EuclideanDistance(x, counting(4, 3), true, 1));
        at("SummaryStatsScalar", "var").arg("bias_corrected", true).exec(new Variance(x, true));
        along("SummaryStatsTad", "var", 1).arg("bias_corrected", false).exec(new Variance(x, false, 1));

        Nd4j.getRandom().setSeed(-12345678901234567L);
        drawing("Random", "distribution_uniform", -1.0, 2.5).exec(new UniformDistribution(floats(), -1, 2.5));
        drawing("Random2", "dropout_inverted", 0.75).exec(new DropOutInverted(x, floats(), 0.75));
        drawing("Random3", "probablistic_merge", 0.5).exec(new ProbablisticMerge(x, y, floats(), 0.5));
    }

    private static Sight at(String entry, String name) {
        return new Sight("entries", "exec" + entry, name);
    }

    private static Sight along(String entry, String name, Object... dimensions) {
        return at(entry, name).arg("dimensions", dimensions);
    }

    private static Sight above(double limit, String entry, String name) {
        return at(entry, name).arg("extra", limit, EPSILON, GREATER_THAN);
    }

    private static Sight drawing(String entry, String name, Object... extra) {
        Random random = Nd4j.getRandom();
        return at(entry, name).arg("extra", extra)
                .arg("rng", Long.toString(random.rootState()), Long.toString(random.nodeState()));
    }

    private static ScalarOp byRow(ScalarOp op, INDArray scalars) {
        op.setScalar(scalars);
        op.setY(scalars);
        op.setDimension(1);
        return op;
    }

    private static Any byRow(Any op) {
        op.setDimensions(1);
        return op;
    }

    private static INDArray floats() {
        return Nd4j.create(DataType.FLOAT, 2, 3);
    }

    private static INDArray bools() {
        return Nd4j.create(DataType.BOOL, 2, 3);
    }
}
