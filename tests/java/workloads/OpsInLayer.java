import java.util.Arrays;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.layers.DenseLayer;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.activations.impl.ActivationIdentity;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/**
 * Times a tiny op inside a layer's forward pass. Prints the microseconds that it takes in the best
 * tenth of its batches, and as the first op after a collection.
 */
public class OpsInLayer extends ActivationIdentity {
    private static final int BATCHES = 2000, OPS_A_BATCH = 100, COLLECTIONS = 30;

    private static double microsecondsAnOp(INDArray array, int ops) {
        long start = System.nanoTime();
        for (int i = 0; i < ops; i++) array.negi();
        return (System.nanoTime() - start) / 1e3 / ops;
    }

    @Override
    public INDArray getActivation(INDArray in, boolean training) {
        double[] usual = new double[BATCHES], first = new double[COLLECTIONS];
        for (int i = 0; i < BATCHES; i++) usual[i] = microsecondsAnOp(in, OPS_A_BATCH);
        for (int i = 0; i < COLLECTIONS; i++) {
            System.gc();
            first[i] = microsecondsAnOp(in, 1);
        }
        Arrays.sort(usual);
        Arrays.sort(first);
        System.out.println("usual_us " + usual[BATCHES / 10] + " first_us " + first[COLLECTIONS / 2]);
        return in;
    }

    public static void main(String[] args) {
        MultiLayerNetwork net = new MultiLayerNetwork(new NeuralNetConfiguration.Builder().list()
                .layer(new DenseLayer.Builder().nIn(2).nOut(2).activation(new OpsInLayer()).build())
                .layer(new OutputLayer.Builder(LossFunction.MSE).nIn(2).nOut(2).activation(Activation.IDENTITY).build())
                .build());
        net.init();
        net.fit(Nd4j.ones(1, 2), Nd4j.ones(1, 2));
    }
}
