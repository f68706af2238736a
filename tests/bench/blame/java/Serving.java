import org.deeplearning4j.nn.conf.*;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.nn.weights.WeightInit;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/** Inference only: a convolutional network with given weights, between the user's own array code. */
public class Serving {
    public static void main(String[] args) throws Exception {
        Edit.parse(args);
        MultiLayerNetwork net = new MultiLayerNetwork(new NeuralNetConfiguration.Builder().seed(17).list()
                .layer(new ConvolutionLayer.Builder(3, 3).nOut(5).stride((int) Edit.number("stride", 1), 1)
                        .activation(Edit.choice("first", Activation.RELU6)).build())
                .layer(new SubsamplingLayer.Builder(PoolingType.AVG).kernelSize(2, 2).stride(2, 2).build())
                .layer(new GlobalPoolingLayer.Builder(Edit.choice("pooling", PoolingType.MAX)).build())
                .layer(new DenseLayer.Builder().nOut(12).activation(Edit.choice("second", Activation.SELU)).build())
                .layer(new OutputLayer.Builder(LossFunction.MSE).nOut(4).activation(Edit.choice("last", Activation.SIGMOID)).build())
                .setInputType(InputType.convolutional(12, 12, 3)).build());
        net.init();
        net.setParams(Data.weights(0.3, 1, net.numParams())); // line: load
        for (int step = 1; step <= 6; step++) {
            Edit.step(step);
            INDArray pixels = Data.features(4, 3, 12, 12);
            if (!Edit.on("uncentred")) pixels.subi(0.1); // line: centre
            pixels.divi(Edit.number("deviation", 1.25)); // line: divide
            INDArray output = net.output(pixels); // line: output
            if (Edit.on("calibrate")) output.muli(Edit.number("calibrate", 1)); // line: calibrate
            Data.print("output", output);
            Data.print("best", output.argMax((int) Edit.number("axis", 1))); // line: best
        }
    }
}
