import java.util.HashMap;
import java.util.Map;
import org.nd4j.autodiff.samediff.*;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** Inference in SameDiff: attention under a mask of -1e9, a residual, and a root-mean-square norm. */
public class Attention {
    private static final int TOKENS = 6, WIDTH = 8;

    public static void main(String[] args) throws Exception {
        Edit.parse(args);
        SameDiff sd = SameDiff.create();
        SDVariable x = sd.placeHolder("x", DataType.FLOAT, TOKENS, WIDTH);
        SDVariable mask = sd.placeHolder("mask", DataType.FLOAT, TOKENS, TOKENS);
        SDVariable query = x.mmul(sd.var("q", Data.weights(0.4, WIDTH, WIDTH)));
        SDVariable key = x.mmul(sd.var("k", Data.weights(0.4, WIDTH, WIDTH)));
        SDVariable value = x.mmul(sd.var("v", Data.weights(0.4, WIDTH, WIDTH)));
        SDVariable scores = query.mmul(sd.transpose(key));
        if (!Edit.on("unscaled")) scores = scores.mul(Edit.number("scale", 0.35));
        SDVariable mixed = sd.nn().softmax(scores.add(mask), (int) Edit.number("axis", 1)).mmul(value);
        SDVariable active = Edit.on("swish") ? sd.nn().swish(mixed) : sd.nn().relu(mixed, Edit.number("cutoff", 0));
        SDVariable sum = active.add(x);
        SDVariable power = sd.math().square(sum).mean(true, 1).add(Edit.number("epsilon", 1e-5));
        sum.div("out", sd.math().sqrt(power));
        for (int step = 1; step <= 6; step++) {
            Edit.step(step);
            Map<String, INDArray> inputs = new HashMap<>();
            inputs.put("x", Data.features(TOKENS, WIDTH));
            inputs.put("mask", causalMask());
            Data.print("output", sd.output(inputs, "out").get("out")); // line: output
        }
    }

    private static INDArray causalMask() {
        float[][] mask = new float[TOKENS][TOKENS];
        for (int row = 0; row < TOKENS; row++)
            for (int column = row + 1; column < TOKENS; column++) mask[row][column] = -1e9f;
        mask[3][1] = (float) Edit.number("bias", 0);
        return Nd4j.createFromArray(mask);
    }
}
