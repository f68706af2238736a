import java.util.Scanner;
import org.nd4j.linalg.factory.Nd4j;

/** For each line of standard input: loads the JDK's library of that name, and calls LAPACK once. */
public class Factorise {
    public static void main(String[] args) {
        for (Scanner in = new Scanner(System.in); in.hasNext(); ) {
            String library = in.next();
            System.loadLibrary(library);
            Nd4j.getBlasWrapper().lapack().potrf(Nd4j.create(new float[] {4, 1, 1, 3}, new int[] {2, 2}, 'f'), true);
            System.out.println("done " + library);
        }
    }
}
