import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.nn.weights.WeightInit;
import org.junit.Test;
import org.junit.runner.JUnitCore;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Sgd;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/** The run in the kept logs from format 2 on: tests, layers and memory, and then Specimen's ops. */
public class TrainingSpecimen {
    /** The weight goes from 1 to 2, and then to 2.5. */
    @Test
    public void trains() {
        MultiLayerNetwork net = new MultiLayerNetwork(new NeuralNetConfiguration.Builder()
                .weightInit(WeightInit.ONES).updater(new Sgd(0.25)).list()
                .layer(new OutputLayer.Builder(LossFunction.MSE).name("only").nIn(1).nOut(1).hasBias(false)
                        .activation(Activation.IDENTITY).build())
                .build());
        net.init();
        INDArray one = Nd4j.createFromArray(new float[][] {{1}}), three = Nd4j.createFromArray(new float[][] {{3}});
        for (int step = 0; step < 2; step++) net.fit(one, three);
    }

    @Test
    public void misusesMemory() {
        Nd4j.reverse(Nd4j.createFromArray(1f, 2f, 3f));
        INDArray owner = Nd4j.create(DataType.FLOAT, 4096);
        INDArray wrapper = Nd4j.create(Nd4j.createBuffer(owner.data().pointer(), 4096, DataType.FLOAT), new long[] {4096});
        owner.close();
        Nd4j.create(DataType.FLOAT, 4096).assign(0);
        wrapper.minNumber(); // stale
    }

    public static void main(String[] args) {
        if (!JUnitCore.runClasses(TrainingSpecimen.class).wasSuccessful()) return;
        System.gc();
        INDArray counter = Nd4j.create(DataType.INT, 16384);
        for (int i = 0; i < 200; i++) counter.addi(1); // outgrows the budget
        Specimen.main(args);
    }
}
