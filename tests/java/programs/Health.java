import java.util.Random;
import org.deeplearning4j.nn.conf.*;
import org.deeplearning4j.nn.conf.graph.*;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.conf.layers.misc.FrozenLayerWithBackprop;
import org.deeplearning4j.nn.conf.layers.recurrent.*;
import org.deeplearning4j.nn.conf.layers.variational.*;
import org.deeplearning4j.nn.graph.ComputationGraph;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.nn.weights.WeightInit;
import org.nd4j.autodiff.samediff.*;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.*;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.*;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/**
 * Models of many kinds. With "well" all are healthy. With "ill", each line that trains or runs one ends
 * in a comment with the kind of warning that it deserves.
 */
public class Health {
    static final Random RANDOM = new Random(3);

    static INDArray normal(double scale, int... shape) {
        int length = 1;
        for (int size : shape) length *= size;
        float[] values = new float[length];
        for (int i = 0; i < length; i++) values[i] = (float) (RANDOM.nextGaussian() * scale);
        return Nd4j.create(values, shape, 'c');
    }

    static INDArray classes(int rows, int count) {
        float[][] labels = new float[rows][count];
        for (float[] row : labels) row[RANDOM.nextInt(count)] = 1;
        return Nd4j.create(labels);
    }

    static NeuralNetConfiguration.Builder settings(IUpdater updater) {
        return new NeuralNetConfiguration.Builder().seed(5).weightInit(WeightInit.XAVIER).updater(updater);
    }

    static MultiLayerNetwork net(IUpdater updater, InputType input, Layer... layers) {
        MultiLayerNetwork net = new MultiLayerNetwork(settings(updater).list(layers).setInputType(input).build());
        net.init();
        return net;
    }

    static MultiLayerNetwork net(IUpdater updater, int inputs, Layer... layers) {
        return net(updater, InputType.feedForward(inputs), layers);
    }

    static Layer dense(int width, Activation activation) {
        return new DenseLayer.Builder().nOut(width).activation(activation).build();
    }

    static Layer out(int width, Activation activation, LossFunction loss) {
        return new OutputLayer.Builder(loss).nOut(width).activation(activation).build();
    }

    static Layer softmax(int width) {
        return out(width, Activation.SOFTMAX, LossFunction.MCXENT);
    }

    static Layer[] deep(int depth, Activation activation) {
        Layer[] layers = new Layer[depth + 1];
        for (int i = 0; i < depth; i++) layers[i] = dense(16, activation);
        layers[depth] = softmax(3);
        return layers;
    }

    static void fit(MultiLayerNetwork net, int steps, DataSet data) {
        for (int i = 0; i < steps; i++) net.fit(data);
        net.output(data.getFeatures());
    }

    static void fit(MultiLayerNetwork net, int steps, INDArray features, INDArray labels) {
        fit(net, steps, new DataSet(features, labels));
    }

    static void sameDiff(int depth, boolean sigmoids, double rate, INDArray labels) {
        SameDiff graph = SameDiff.create();
        SDVariable h = graph.placeHolder("x", DataType.FLOAT, -1, 8), y = graph.placeHolder("y", DataType.FLOAT, -1, 3);
        for (int i = 0; i < depth; i++) {
            SDVariable sum = h.mmul(graph.var("w" + i, normal(0.3, 8, 8))).add(graph.var("b" + i, normal(0.1, 1, 8)));
            h = sigmoids ? graph.nn().sigmoid("h" + i, sum) : graph.nn().tanh("h" + i, sum);
        }
        graph.loss().softmaxCrossEntropy("loss", y, h.mmul(graph.var("head", normal(0.3, 8, 3))), null);
        graph.setLossVariables("loss");
        graph.setTrainingConfig(TrainingConfig.builder().updater(new Adam(rate)).dataSetFeatureMapping("x").dataSetLabelMapping("y").build());
        for (int i = 0; i < 5; i++) graph.fit(new DataSet(normal(1, 16, 8), labels));
    }

    static void feedForward() {
        INDArray x = normal(1, 32, 8), y = classes(32, 3);
        MultiLayerNetwork sure = net(new Adam(0.3), 8, dense(32, Activation.RELU), softmax(3));
        fit(sure, 80, x, y);
        sure.predict(x);
        fit(net(new Sgd(0.5), 2, dense(4, Activation.SIGMOID), out(1, Activation.SIGMOID, LossFunction.XENT)), 40,
                Nd4j.createFromArray(new float[][] {{0, 0}, {0, 1}, {1, 0}, {1, 1}}), Nd4j.createFromArray(new float[][] {{0}, {1}, {1}, {0}}));
        fit(net(new Nesterovs(0.01, 0.9), 8, dense(20, Activation.TANH), out(1, Activation.IDENTITY, LossFunction.MSE)), 30, x, x.sum(true, 1).mul(10));
        fit(net(new AdaGrad(0.05), 8, dense(3, Activation.RELU), out(8, Activation.TANH, LossFunction.MSE)), 10, x, x.div(3));
        fit(net(new RmsProp(0.01), 8, dense(8, Activation.LEAKYRELU), out(1, Activation.IDENTITY, LossFunction.HINGE)), 10, x, classes(32, 2).getColumn(0, true).mul(2).sub(1));
        fit(net(new Adam(0.01), 8, deep(10, Activation.RELU)), 6, x, y.mul(0.7).add(0.1));
        fit(net(new Adam(0.01), 8, new FrozenLayerWithBackprop(dense(8, Activation.TANH)), new DropoutLayer(0.5), softmax(3)), 6, x, y);
        fit(net(new Adam(0.01), 8, new VariationalAutoencoder.Builder().nOut(4).encoderLayerSizes(8).decoderLayerSizes(8).activation(Activation.TANH).build(), softmax(3)), 4, x, y);
    }

    static void images() {
        fit(net(new Adam(0.01), InputType.convolutional(10, 10, 1), new ConvolutionLayer.Builder(3, 3).nOut(4).activation(Activation.IDENTITY).build(),
                new BatchNormalization(), new ActivationLayer(Activation.RELU), new SubsamplingLayer.Builder().kernelSize(2, 2).stride(2, 2).build(),
                dense(16, Activation.RELU), softmax(3)), 6, normal(1, 8, 1, 10, 10), classes(8, 3));
        ComputationGraph twoHeads = new ComputationGraph(settings(new Adam(0.01)).graphBuilder().addInputs("in").setInputTypes(InputType.feedForward(8))
                .addLayer("a", dense(8, Activation.RELU), "in").addLayer("b", dense(8, Activation.TANH), "a")
                .addVertex("sum", new ElementWiseVertex(ElementWiseVertex.Op.Add), "a", "b").addLayer("class", softmax(3), "sum")
                .addLayer("count", out(1, Activation.SOFTPLUS, LossFunction.POISSON), "sum").setOutputs("class", "count").build());
        twoHeads.init();
        for (int i = 0; i < 6; i++)
            twoHeads.fit(new INDArray[] {normal(1, 16, 8)}, new INDArray[] {classes(16, 3), classes(16, 2).getColumn(0, true).mul(4)});
    }

    static void sequences() {
        float[][] steps = new float[8][7];
        for (int i = 0; i < 8; i++) java.util.Arrays.fill(steps[i], 0, 3 + i % 4, 1);
        INDArray mask = Nd4j.create(steps), x = normal(1, 8, 4, 7);
        fit(net(new Adam(0.01), InputType.recurrent(4), new LSTM.Builder().nOut(8).activation(Activation.TANH).build(),
                new GlobalPoolingLayer(PoolingType.MAX), softmax(3)), 4, new DataSet(x, classes(8, 3), mask, null));
        INDArray next = Nd4j.zeros(DataType.FLOAT, 8, 3, 7);
        for (int i = 0; i < 8; i++) for (int t = 0; t < 3 + i % 4; t++) next.putScalar(i, RANDOM.nextInt(3), t, 1);
        MultiLayerNetwork characters = net(new Adam(0.01), InputType.recurrent(4), new SimpleRnn.Builder().nOut(8).activation(Activation.TANH).build(),
                new RnnOutputLayer.Builder(LossFunction.MCXENT).nOut(3).activation(Activation.SOFTMAX).build());
        fit(characters, 4, new DataSet(x, next, mask, mask));
        characters.rnnTimeStep(normal(1, 1, 4, 1));
        fit(net(new Adam(0.01), InputType.recurrent(4), new SelfAttentionLayer.Builder().nOut(8).nHeads(2).projectInput(true).build(),
                new GlobalPoolingLayer(PoolingType.AVG), softmax(3)), 4, x, classes(8, 3));
        fit(net(new Adam(0.01), 50, new EmbeddingLayer.Builder().nIn(50).nOut(8).build(), softmax(3)), 4,
                Nd4j.createFromArray(new float[][] {{3}, {17}, {49}, {3}}), classes(4, 3));
    }

    static void raiseTheRate(MultiLayerNetwork net, INDArray x, INDArray y) {
        for (int i = 0; i < 40; i++) net.fit(x, y);
        net.setLearningRate(4);
        for (int i = 0; i < 11; i++) net.fit(x, y);
    }

    static void pickFromColumn() {
        SameDiff graph = SameDiff.create();
        SDVariable shares = graph.nn().softmax(graph.constant(normal(1, 4, 3)));
        graph.argmax(shares.mmul(graph.constant(normal(1, 3, 1))), 1).eval();
    }

    static void ill() {
        INDArray x = normal(1, 32, 8), y = classes(32, 3), wide = normal(60, 32, 8), zeroOrOne = classes(32, 2).getColumn(0, true).dup();
        Layer dead = new DenseLayer.Builder().name("middle").nOut(16).activation(Activation.RELU).biasInit(-50).build();
        Layer linear = out(1, Activation.IDENTITY, LossFunction.MSE);
        fit(net(new Sgd(0.5), 8, linear), 8, x.mul(2), x.sum(true, 1)); // diverging
        fit(net(new Adam(0.001), 8, deep(12, Activation.SIGMOID)), 4, x, y); // vanishing
        sameDiff(12, true, 0.001, classes(16, 3)); // vanishing
        fit(net(new Adam(0.01), 8, dense(16, Activation.RELU), dead, dense(16, Activation.RELU), softmax(3)), 5, x, y); // dead
        fit(net(new Adam(0.001), 8, dense(16, Activation.TANH), softmax(3)), 4, wide, y); // saturated
        net(new Adam(0.001), 8, dense(24, Activation.RELU), softmax(5)).output(wide.mul(4)); // saturated
        fit(net(new Adam(0.01), 8, dense(9, Activation.RELU), softmax(3)), 3, x, y.mul(2)); // labels
        fit(net(new Adam(0.01), 8, dense(10, Activation.RELU), softmax(3)), 3, x, y.rsub(1)); // labels
        fit(net(new Adam(0.01), 8, dense(11, Activation.RELU), softmax(3)), 3, x, y.mul(0.5)); // labels
        fit(net(new Adam(0.01), 8, out(1, Activation.SIGMOID, LossFunction.XENT)), 3, x, zeroOrOne.add(1)); // labels
        fit(net(new Adam(0.01), 8, out(1, Activation.IDENTITY, LossFunction.HINGE)), 3, x, zeroOrOne); // labels
        fit(net(new Adam(0.01), 8, out(1, Activation.SIGMOID, LossFunction.MSE)), 3, x, zeroOrOne.mul(40)); // labels
        sameDiff(1, false, 0.01, classes(16, 3).mul(3)); // labels
        net(new Adam(0.01), 8, out(1, Activation.SIGMOID, LossFunction.XENT)).predict(x); // constant
        Nd4j.nn().softmax(normal(1, 4, 3, 1), 2); // constant
        pickFromColumn(); // constant
        raiseTheRate(net(new Sgd(0.2), 8, out(1, Activation.IDENTITY, LossFunction.MSE)), x, x.sum(true, 1)); // diverging
    }

    public static void main(String[] args) {
        if (args[0].equals("ill")) {
            ill();
            return;
        }
        feedForward();
        images();
        sequences();
        sameDiff(3, false, 0.01, classes(16, 3));
        for (int rows : new int[] {4, 1}) normal(1, rows, 3).argMax(0);
    }
}
