import org.deeplearning4j.nn.conf.*;
import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.nn.weights.WeightInit;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.learning.config.Adam;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/** Dense layers, cross-entropy and Adam. */
public class Classifier {
    public static void main(String[] args) throws Exception {
        Edit.parse(args);
        Adam adam = new Adam(Edit.rate(0.01));
        adam.setBeta1(Edit.number("beta1", 0.9));
        NeuralNetConfiguration.Builder settings = new NeuralNetConfiguration.Builder()
                .seed((long) Edit.number("seed", 3)).weightInit(WeightInit.XAVIER).updater(adam);
        if (Edit.on("l2")) settings.l2(Edit.number("l2", 0));
        if (Edit.on("clip"))
            settings.gradientNormalization(GradientNormalization.ClipElementWiseAbsoluteValue)
                    .gradientNormalizationThreshold(Edit.number("clip", 0));
        MultiLayerNetwork net = new MultiLayerNetwork(settings.list()
                .layer(new DenseLayer.Builder().nIn(48).nOut(64).activation(Edit.choice("first", Activation.RELU)).build())
                .layer(new DenseLayer.Builder().nIn(64).nOut(24).activation(Edit.choice("second", Activation.TANH)).build())
                .layer(new OutputLayer.Builder(LossFunction.MCXENT).nIn(24).nOut(5).activation(Activation.SOFTMAX).build())
                .build());
        net.init(); // line: init
        for (int step = 1; step <= 8; step++) {
            Edit.step(step);
            INDArray features = Data.features(32, 48), labels = Data.labels(32, 5);
            if (Edit.on("scale")) features.muli(Edit.number("scale", 1)); // line: scale
            net.fit(features, labels); // line: fit
            Data.print("score", net.score());
        }
        Edit.step(9);
        Data.print("output", net.output(Data.features(8, 48))); // line: output
        Edit.step(10);
        Data.print("parameters", net.params());
    }
}
