import java.util.Random;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.nn.weights.WeightInit;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Adam;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;
import org.nd4j.nativeblas.Nd4jCpu;

/** Trains LeNet for twelve steps on seeded noise. It compiles against beta7 and M1.1. */
public class LeNet {
    public static void main(String[] args) {
        Random random = new Random(11);
        float[] pixels = new float[64 * 28 * 28], classes = new float[64 * 10];
        for (int i = 0; i < pixels.length; i++) pixels[i] = random.nextFloat();
        for (int row = 0; row < 64; row++) classes[row * 10 + random.nextInt(10)] = 1;
        INDArray images = Nd4j.create(pixels, 64, 1, 28, 28), labels = Nd4j.create(classes, 64, 10);
        // What beta7's MKL-DNN does depends on the processor, and M1.1's plain build has none.
        Nd4jCpu.Environment.getInstance().setUseMKLDNN(false);

        MultiLayerNetwork net = new MultiLayerNetwork(new NeuralNetConfiguration.Builder()
                .seed(7).weightInit(WeightInit.XAVIER).updater(new Adam(1e-3)).list()
                .layer(new ConvolutionLayer.Builder(5, 5).nOut(20).activation(Activation.RELU).build())
                .layer(new SubsamplingLayer.Builder().kernelSize(2, 2).stride(2, 2).build())
                .layer(new ConvolutionLayer.Builder(5, 5).nOut(50).activation(Activation.RELU).build())
                .layer(new SubsamplingLayer.Builder().kernelSize(2, 2).stride(2, 2).build())
                .layer(new DenseLayer.Builder().nOut(500).activation(Activation.RELU).build())
                .layer(new OutputLayer.Builder(LossFunction.MCXENT).nOut(10).activation(Activation.SOFTMAX).build())
                .setInputType(InputType.convolutional(28, 28, 1)).build());
        net.init();
        for (int step = 0; step < 12; step++) {
            net.fit(images, labels);
        }
        System.out.println("score " + net.score());
    }
}
