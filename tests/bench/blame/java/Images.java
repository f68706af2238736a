import org.deeplearning4j.nn.conf.*;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.nn.weights.WeightInit;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.learning.config.Sgd;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/** Convolution, batch normalisation and pooling, trained by plain gradient descent. */
public class Images {
    public static void main(String[] args) throws Exception {
        Edit.parse(args);
        NeuralNetConfiguration.Builder settings = new NeuralNetConfiguration.Builder()
                .seed(7).weightInit(WeightInit.RELU).activation(Activation.IDENTITY).updater(new Sgd(Edit.rate(0.05)));
        if (Edit.on("decay")) settings.weightDecay(Edit.number("decay", 0));
        MultiLayerNetwork net = new MultiLayerNetwork(settings.list()
                .layer(new ConvolutionLayer.Builder(3, 3).nOut(4).build())
                .layer(new BatchNormalization.Builder().eps(Edit.number("epsilon", 1e-5)).decay(Edit.number("average", 0.9)).build())
                .layer(new ActivationLayer(Edit.choice("first", Activation.RELU)))
                .layer(new SubsamplingLayer.Builder(Edit.choice("pooling", PoolingType.MAX)).kernelSize(2, 2).stride(2, 2).build())
                .layer(new ConvolutionLayer.Builder(2, 2).nOut(6).activation(Edit.choice("second", Activation.TANH)).build())
                .layer(new OutputLayer.Builder(LossFunction.NEGATIVELOGLIKELIHOOD).nOut(3).activation(Activation.SOFTMAX).build())
                .setInputType(InputType.convolutional(10, 10, 2)).build());
        net.init();
        for (int step = 1; step <= 5; step++) {
            Edit.step(step);
            INDArray features = Data.features(8, 2, 10, 10), labels = Data.labels(8, 3);
            net.fit(features, labels); // line: fit
            Data.print("score", net.score());
        }
        Edit.step(6);
        Data.print("output", net.output(Data.features(4, 2, 10, 10))); // line: output
        Data.print("parameters", net.params());
    }
}
