import java.util.Collections;
import org.nd4j.autodiff.samediff.*;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.learning.config.Adam;

/** Trains a SameDiff graph whose loss is written out. */
public class Autodiff {
    public static void main(String[] args) throws Exception {
        Edit.parse(args);
        SameDiff sd = SameDiff.create();
        SDVariable x = sd.placeHolder("x", DataType.FLOAT, -1, 8), y = sd.placeHolder("y", DataType.FLOAT, -1, 3);
        SDVariable w1 = sd.var("w1", Data.weights(0.4, 8, 10)), b1 = sd.var("b1", Data.weights(0.1, 1, 10));
        SDVariable w2 = sd.var("w2", Data.weights(0.4, 10, 3));
        SDVariable sum = x.mmul(w1).add(b1);
        SDVariable hidden = Edit.on("sigmoid") ? sd.nn().sigmoid(sum) : Edit.on("linear") ? sum : sd.math().tanh(sum);
        SDVariable error = hidden.mmul(w2).mul("out", Edit.number("gain", 1.5)).sub(y);
        (Edit.on("absolute") ? sd.math().abs(error) : sd.math().square(error)).mean("loss").markAsLoss();
        TrainingConfig.Builder training = new TrainingConfig.Builder().updater(new Adam(Edit.rate(0.01)))
                .dataSetFeatureMapping("x").dataSetLabelMapping("y");
        if (Edit.on("l2")) training.l2(Edit.number("l2", 0));
        sd.setTrainingConfig(training.build());
        for (int step = 1; step <= 6; step++) {
            Edit.step(step);
            sd.fit(new DataSet(Data.features(16, 8), Data.targets(16, 3))); // line: fit
        }
        Edit.step(7);
        INDArray features = Data.features(4, 8);
        INDArray output = sd.output(Collections.singletonMap("x", features), "out").get("out"); // line: output
        Data.print("output", output);
        for (SDVariable variable : new SDVariable[] {w1, b1, w2}) Data.print(variable.name(), variable.getArr());
    }
}
