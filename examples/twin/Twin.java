import java.io.File;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.ConvolutionLayer;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.conf.layers.PoolingType;
import org.deeplearning4j.nn.conf.layers.SubsamplingLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * The network of reference.py in DL4J, with channels first. It pools by average, which is wrong.
 * The argument MAX mends that.
 */
public class Twin {
    public static void main(String[] args) {
        PoolingType pooling = args.length > 0 ? PoolingType.valueOf(args[0]) : PoolingType.AVG;
        MultiLayerNetwork net = new MultiLayerNetwork(new NeuralNetConfiguration.Builder()
                .seed(1).list()
                .layer(new ConvolutionLayer.Builder(3, 3).name("conv").nOut(4)
                        .activation(Activation.RELU).build())
                .layer(new SubsamplingLayer.Builder(pooling).name("pool")
                        .kernelSize(2, 2).stride(2, 2).build())
                .layer(new OutputLayer.Builder().name("classes").nOut(5)
                        .activation(Activation.SOFTMAX).build())
                .setInputType(InputType.convolutional(8, 8, 3))
                .build());
        net.init();
        net.setParam("0_W", load("kernel").permute(3, 2, 0, 1));
        net.setParam("2_W",
                load("weights").reshape(3, 3, 4, 5).permute(2, 0, 1, 3).dup('c').reshape(36, 5));
        System.out.println(net.output(load("images").permute(0, 3, 1, 2).dup('c')));
    }

    static INDArray load(String name) {
        return Nd4j.createFromNpyFile(new File(name + ".npy"));
    }
}
