import org.deeplearning4j.nn.conf.*;
import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.nn.weights.WeightInit;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.learning.config.Nesterovs;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/** Dense layers with dropout and L2, squared error and momentum. */
public class Regression {
    public static void main(String[] args) throws Exception {
        Edit.parse(args);
        NeuralNetConfiguration.Builder settings = new NeuralNetConfiguration.Builder()
                .seed(5).weightInit(WeightInit.XAVIER_UNIFORM).l2(Edit.number("l2", 0.01))
                .updater(new Nesterovs(Edit.rate(0.05), Edit.number("momentum", 0.9)));
        if (Edit.on("l1")) settings.l1(Edit.number("l1", 0));
        MultiLayerNetwork net = new MultiLayerNetwork(settings.list()
                .layer(new DenseLayer.Builder().nIn(10).nOut(20).activation(Edit.choice("first", Activation.ELU)).build())
                .layer(new DenseLayer.Builder().nIn(20).nOut(12).activation(Activation.SOFTSIGN).dropOut(Edit.number("keep", 0.8)).build())
                .layer(new OutputLayer.Builder(Edit.choice("loss", LossFunction.MSE)).nIn(12).nOut(2)
                        .activation(Edit.choice("last", Activation.IDENTITY)).build())
                .build());
        net.init();
        for (int step = 1; step <= 8; step++) {
            Edit.step(step);
            net.fit(Data.features(16, 10), Data.targets(16, 2)); // line: fit
            Data.print("score", net.score());
        }
        Edit.step(9);
        INDArray output = net.output(Data.features(8, 10), Edit.on("training")); // line: output
        Data.print("output", output);
        Data.print("parameters", net.params());
    }
}
