import org.deeplearning4j.nn.conf.*;
import org.deeplearning4j.nn.conf.graph.*;
import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.graph.ComputationGraph;
import org.deeplearning4j.nn.weights.WeightInit;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.activations.impl.ActivationLReLU;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.learning.config.AdaGrad;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/** A ComputationGraph with two inputs, a residual connection and two losses, trained by AdaGrad. */
public class Branches {
    public static void main(String[] args) throws Exception {
        Edit.parse(args);
        ComputationGraph net = new ComputationGraph(new NeuralNetConfiguration.Builder()
                .seed(13).weightInit(WeightInit.XAVIER).updater(new AdaGrad(Edit.number("rate", 0.02)))
                .graphBuilder().addInputs("left", "right")
                .addLayer("a", new DenseLayer.Builder().nIn(6).nOut(8).activation(new ActivationLReLU(Edit.number("slope", 0.1))).build(), "left")
                .addLayer("b", new DenseLayer.Builder().nIn(4).nOut(8).activation(Edit.choice("right", Activation.SOFTPLUS)).build(), "right")
                .addVertex("both", new MergeVertex(), Edit.on("swap") ? new String[] {"b", "a"} : new String[] {"a", "b"})
                .addLayer("c", new DenseLayer.Builder().nIn(16).nOut(8).activation(Activation.TANH).build(), "both")
                .addVertex("scaled", new ScaleVertex(Edit.number("factor", 0.5)), "c")
                .addVertex("residual", new ElementWiseVertex(Edit.choice("join", ElementWiseVertex.Op.Add)), "a", "scaled")
                .addLayer("tags", new OutputLayer.Builder(LossFunction.XENT).nIn(8).nOut(3).activation(Activation.SIGMOID).build(), "residual")
                .addLayer("size", new OutputLayer.Builder(LossFunction.MSE).nIn(8).nOut(1).activation(Activation.IDENTITY).build(), "residual")
                .setOutputs("tags", "size").build());
        net.init();
        for (int step = 1; step <= 6; step++) {
            Edit.step(step);
            INDArray[] features = {Data.features(12, 6), Data.weights(1, 12, 4)};
            INDArray[] labels = {Data.labels(12, 3), Data.targets(12, 1)};
            net.fit(features, labels); // line: fit
            Data.print("score", net.score());
        }
        Edit.step(7);
        INDArray[] outputs = net.output(Data.features(5, 6), Data.weights(1, 5, 4)); // line: output
        Data.print("tags", outputs[0]);
        Data.print("size", outputs[1]);
        Data.print("parameters", net.params());
    }
}
