import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.factory.Nd4j;

/** Dies of SIGFPE before its op runs, while libnd4j works out the shapes of zero parts. */
public class CrashInShapes {
    public static void main(String[] args) {
        Nd4j.exec(DynamicCustomOp.builder("split").addInputs(Nd4j.create(new float[16], 4, 4))
                .addIntegerArguments(0, 0).build());
        System.out.println("survived");
    }
}
