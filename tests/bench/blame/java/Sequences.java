import org.deeplearning4j.nn.conf.*;
import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.nn.weights.WeightInit;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.learning.config.RmsProp;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/** An LSTM trained by RMSProp, and then fed one time step after another. */
public class Sequences {
    public static void main(String[] args) throws Exception {
        Edit.parse(args);
        RmsProp updater = new RmsProp(Edit.rate(0.005));
        updater.setRmsDecay(Edit.number("decay", 0.95));
        NeuralNetConfiguration.Builder settings = new NeuralNetConfiguration.Builder()
                .seed(11).weightInit(WeightInit.XAVIER).updater(updater);
        if (Edit.on("clip"))
            settings.gradientNormalization(GradientNormalization.ClipL2PerLayer)
                    .gradientNormalizationThreshold(Edit.number("clip", 0));
        MultiLayerNetwork net = new MultiLayerNetwork(settings.list()
                .layer(new LSTM.Builder().nIn(4).nOut(8).activation(Edit.choice("cell", Activation.TANH))
                        .gateActivationFunction(Edit.choice("gate", Activation.SIGMOID))
                        .forgetGateBiasInit(Edit.number("forget", 1)).build())
                .layer(new RnnOutputLayer.Builder(LossFunction.L2).nIn(8).nOut(2).activation(Activation.IDENTITY).build())
                .build());
        net.init(); // line: init
        for (int step = 1; step <= 4; step++) {
            Edit.step(step);
            INDArray features = Data.features(6, 4, 5), targets = Data.targets(6, 2, 5);
            net.fit(features, targets); // line: fit
            Data.print("score", net.score());
        }
        for (int step = 5; step <= 7; step++) {
            Edit.step(step);
            if (Edit.once("clear")) net.rnnClearPreviousState();
            Data.print("output", net.rnnTimeStep(Data.features(3, 4, 1))); // line: output
        }
        Data.print("parameters", net.params());
    }
}
