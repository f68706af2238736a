import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.ops.transforms.Transforms;

/** Soft k-means on standardised batches, in plain array code. */
public class Clusters {
    public static void main(String[] args) throws Exception {
        Edit.parse(args);
        INDArray centres = Data.weights(1, 4, 6);
        for (int step = 1; step <= 8; step++) {
            Edit.step(step);
            INDArray points = Data.features(200, 6);
            INDArray deviation = points.std(!Edit.on("biased"), 0); // line: deviation
            points = points.subRowVector(points.mean(0)).divRowVector(deviation);
            if (Edit.on("clip")) points = Transforms.min(points, Edit.number("clip", 0)); // line: clip
            INDArray distances = points.mmul(centres.transpose()).muli(-2);
            distances.addiColumnVector(points.mul(points).sum(true, 1)).addiRowVector(centres.mul(centres).sum(1));
            INDArray shares = distances.div(-Edit.number("temperature", 2)); // line: temperature
            shares = Edit.on("sigmoid") ? Transforms.sigmoid(shares) : Transforms.exp(shares); // line: kernel
            if (!Edit.on("unnormalised")) shares.diviColumnVector(shares.sum(true, 1)); // line: normalise
            INDArray means = shares.transpose().mmul(points).diviColumnVector(shares.sum(0).reshape(4, 1));
            double pace = Edit.number("pace", 0.5);
            centres.addi(means.subi(centres).muli(pace)); // line: move
            INDArray nearest = distances.min((int) Edit.number("axis", 1)); // line: nearest
            Data.print("inertia", nearest.meanNumber().doubleValue());
            Number extreme = Edit.on("least") ? nearest.minNumber() : nearest.maxNumber(); // line: extreme
            Data.print("extreme", extreme.doubleValue());
        }
        Edit.step(9);
        Data.print("centres", centres);
    }
}
