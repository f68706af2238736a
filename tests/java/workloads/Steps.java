import java.util.Random;
import java.util.Scanner;
import org.deeplearning4j.nn.conf.ComputationGraphConfiguration.GraphBuilder;
import org.deeplearning4j.nn.conf.ConvolutionMode;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.graph.ElementWiseVertex;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.graph.ComputationGraph;
import org.deeplearning4j.nn.weights.WeightInit;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.learning.config.Adam;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/** For each number on standard input, trains that many steps and prints the time of one. Usage: Steps mlp|lenet|lstm|resnet50 */
public class Steps {
    private final GraphBuilder graph = new NeuralNetConfiguration.Builder().seed(7).weightInit(WeightInit.RELU)
            .updater(new Adam(1e-4)).convolutionMode(ConvolutionMode.Same).activation(Activation.IDENTITY)
            .graphBuilder().addInputs("0").setInputTypes(InputType.convolutional(112, 112, 3));
    private int vertices;

    private String add(Layer layer, String input) {
        graph.addLayer("" + ++vertices, layer, input);
        return "" + vertices;
    }

    private String convolve(String input, int size, int stride, int channels) {
        return add(new BatchNormalization(), add(new ConvolutionLayer.Builder(size, size).stride(stride, stride).nOut(channels).build(), input));
    }

    private String relu(String input) {
        return add(new ActivationLayer(Activation.RELU), input);
    }

    /** The 50 layers and 25.6 million parameters of ResNet-50, with random weights. */
    private ComputationGraph resnet() {
        String x = add(new SubsamplingLayer.Builder().kernelSize(3, 3).stride(2, 2).build(), relu(convolve("0", 7, 2, 64)));
        int[] blocks = {3, 4, 6, 3};
        for (int stage = 0; stage < blocks.length; stage++) {
            for (int block = 0, width = 64 << stage; block < blocks[stage]; block++) {
                int stride = block == 0 && stage > 0 ? 2 : 1;
                String inner = convolve(relu(convolve(relu(convolve(x, 1, stride, width)), 3, 1, width)), 1, 1, 4 * width);
                String shortcut = block == 0 ? convolve(x, 1, stride, 4 * width) : x;
                graph.addVertex("" + ++vertices, new ElementWiseVertex(ElementWiseVertex.Op.Add), inner, shortcut);
                x = relu("" + vertices);
            }
        }
        x = add(new GlobalPoolingLayer(PoolingType.AVG), x);
        x = add(new OutputLayer.Builder(LossFunction.MCXENT).nOut(1000).activation(Activation.SOFTMAX).build(), x);
        ComputationGraph net = new ComputationGraph(graph.setOutputs(x).build());
        net.init();
        return net;
    }

    private static Runnable step(String model) {
        if (!model.equals("resnet50")) {
            Train train = new Train(model, 1e-3);
            return () -> train.net.fit(train.features, train.labels);
        }
        ComputationGraph net = new Steps().resnet();
        Random random = new Random(11);
        DataSet batch = new DataSet(Train.seeded(random, new long[] {2, 3, 112, 112}, false), Train.seeded(random, new long[] {2, 1000}, true));
        return () -> net.fit(batch);
    }

    public static void main(String[] args) {
        Runnable step = step(args[0]);
        for (Scanner in = new Scanner(System.in); in.hasNextInt(); ) {
            int steps = in.nextInt();
            long start = System.nanoTime();
            for (int i = 0; i < steps; i++) step.run();
            System.out.println((System.nanoTime() - start) / 1e6 / steps);
        }
    }
}
