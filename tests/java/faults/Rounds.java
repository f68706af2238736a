import java.io.IOException;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.layers.DenseLayer;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Sgd;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/**
 * Trains a small network from the same weights again and again, until a line comes, and counts the
 * rounds that end with other weights than the first. Every round has the same ops, and the last of
 * them adds 1 to the only array of shape [7].
 */
public class Rounds {
    private static final int STEPS = 2, REST_MS = 10;

    public static void main(String[] args) throws IOException, InterruptedException {
        MultiLayerNetwork net = new MultiLayerNetwork(new NeuralNetConfiguration.Builder()
                .seed(7).updater(new Sgd(0.1)).list()
                .layer(new DenseLayer.Builder().nIn(20).nOut(16).activation(Activation.TANH).build())
                .layer(new OutputLayer.Builder(LossFunction.MSE).nIn(16).nOut(4).activation(Activation.IDENTITY).build())
                .build());
        net.init();
        INDArray start = net.params().dup(), features = Nd4j.rand(8, 20), labels = Nd4j.rand(8, 4);
        INDArray counter = Nd4j.create(new float[7]);
        float[] first = null;
        int rounds = 0, wrong = 0;
        for (; System.in.available() == 0; rounds++) {
            net.setParams(start);
            for (int step = 0; step < STEPS; step++) net.fit(features, labels);
            counter.addi(1);
            float[] weights = net.params().data().asFloat();
            if (first == null) first = weights;
            if (!java.util.Arrays.equals(first, weights)) wrong++;
            if (rounds == 1) System.out.println("ready");
            Thread.sleep(REST_MS);
        }
        System.out.println("rounds " + rounds + " counted " + counter.getInt(0) + " wrong " + wrong);
    }
}
