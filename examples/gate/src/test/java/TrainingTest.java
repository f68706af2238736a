import static org.junit.Assert.assertTrue;

import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.junit.Test;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Sgd;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

public class TrainingTest {
    @Test
    public void trainingLowersTheScore() {
        MultiLayerNetwork net = new MultiLayerNetwork(new NeuralNetConfiguration.Builder()
                .seed(7).updater(new Sgd(0.1)).l2(0.001).list()
                .layer(new OutputLayer.Builder(LossFunction.MSE).nIn(2).nOut(1)
                        .l2(0.05).activation(Activation.IDENTITY).build())
                .build());
        net.init();
        INDArray inputs = Nd4j.create(new float[][] {{0, 1}, {1, 0}, {1, 1}});
        DataSet sums = new DataSet(inputs, Nd4j.create(new float[][] {{1}, {1}, {2}}));
        double before = net.score(sums);
        for (int step = 0; step < 20; step++) {
            net.fit(sums);
        }
        assertTrue(net.score(sums) < before);
    }
}
