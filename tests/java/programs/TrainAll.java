import org.nd4j.linalg.factory.Nd4j;

/** Trains each of the three models for two steps, in one JVM. */
public class TrainAll {
    public static void main(String[] args) throws Exception {
        // On some processors the MKL-DNN in the betas fails in conv2d, and beta6's ends the JVM.
        if (String.valueOf(Nd4j.class.getProtectionDomain().getCodeSource()).contains("-beta")) {
            Nd4j.create(1);
            Class<?> environment = Class.forName("org.nd4j.nativeblas.Nd4jCpu$Environment");
            environment.getMethod("setUseMKLDNN", boolean.class).invoke(environment.getMethod("getInstance").invoke(null), false);
        }
        for (String model : new String[] {"mlp", "lenet", "lstm"}) {
            Train.main(new String[] {model, "2"});
        }
    }
}
