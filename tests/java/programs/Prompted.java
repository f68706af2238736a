import java.util.Scanner;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Adds each number on standard input to a total, with one op, and prints the total.
 * Usage: Prompted [EXIT_STATUS]
 */
public class Prompted {
    public static void main(String[] args) {
        INDArray total = Nd4j.create(new float[1]);
        System.out.println("user " + System.getProperty("user.name") + " threads " + System.getenv("OMP_NUM_THREADS"));
        for (Scanner in = new Scanner(System.in); in.hasNextInt(); )
            System.out.println("total " + total.addi(in.nextInt()).getInt(0));
        System.exit(args.length > 0 ? Integer.parseInt(args[0]) : 0);
    }
}
