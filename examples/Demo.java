import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.layers.DenseLayer;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Adam;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/**
 * Teaches a small network XOR. Its output layer asks for more L2 than the network's default, and
 * releases disagree on which of the two counts.
 */
public class Demo {
    public static void main(String[] args) {
        MultiLayerNetwork net = new MultiLayerNetwork(new NeuralNetConfiguration.Builder()
                .seed(7).updater(new Adam(0.05)).l2(0.001).list()
                .layer(new DenseLayer.Builder().nIn(2).nOut(8).activation(Activation.TANH).build())
                .layer(new OutputLayer.Builder(LossFunction.MSE).nIn(8).nOut(1)
                        .l2(0.05).activation(Activation.SIGMOID).build())
                .build());
        net.init();
        INDArray inputs = Nd4j.create(new float[][] {{0, 0}, {0, 1}, {1, 0}, {1, 1}});
        INDArray answers = Nd4j.create(new float[][] {{0}, {1}, {1}, {0}});
        for (int step = 0; step < 50; step++) {
            net.fit(inputs, answers);
        }
        System.out.println("score " + net.score());
    }
}
