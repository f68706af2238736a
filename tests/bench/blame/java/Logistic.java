import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.ops.transforms.Transforms;

/** Logistic regression in double, in plain array code. Java works out each step's length. */
public class Logistic {
    public static void main(String[] args) throws Exception {
        Edit.parse(args);
        INDArray weights = Data.weights(0.1, 40, 2).castTo(DataType.DOUBLE);
        for (int step = 1; step <= 12; step++) {
            Edit.step(step);
            INDArray features = Data.doubleFeatures(300, 40);
            INDArray labels = Data.labels(300, 2).castTo(DataType.DOUBLE); // line: labels
            INDArray logits = features.mmul(weights); // line: logits
            if (Edit.on("single")) logits = logits.castTo(DataType.FLOAT).castTo(DataType.DOUBLE); // line: single
            INDArray chances = Edit.on("hard") ? Transforms.hardSigmoid(logits, true) : Transforms.sigmoid(logits); // line: chances
            INDArray errors = chances.sub(labels);
            INDArray gradient = features.transpose().mmul(errors).divi(Edit.number("count", 300)); // line: gradient
            if (!Edit.on("unregularised")) gradient.addi(weights.mul(Edit.number("l2", 0.01))); // line: l2
            double norm = gradient.norm2Number().doubleValue();
            weights.subi(gradient.muli(Edit.number("length", 0.05) / norm)); // line: descend
            Data.print("error", Transforms.pow(errors, Edit.number("power", 2)).meanNumber().doubleValue()); // line: error
        }
        Edit.step(13);
        Data.print("weights", weights);
    }
}
