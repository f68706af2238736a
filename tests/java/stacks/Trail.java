package stacks;

import java.io.IOException;
import java.io.PrintWriter;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Runs ops that count from 1, and writes a line for each: its scene, and then the class, method,
 * file and line of each frame that Throwable shows. It is public for the sake of other loaders.
 */
public final class Trail {
    private static PrintWriter out;
    private static INDArray counter;
    private static String scene;

    static void open(String path) throws IOException {
        out = new PrintWriter(path, "UTF-8");
        counter = Nd4j.create(new float[1]);
    }

    static void close() {
        out.close();
    }

    static void scene(String name) {
        scene = name;
    }

    public static void op() {
        write(new Throwable(), counter.addi(1));
    }

    private static void write(Throwable here, INDArray result) {
        StringBuilder line = new StringBuilder(scene);
        for (StackTraceElement at : here.getStackTrace())
            line.append('\t').append(at.getClassName()).append(' ').append(at.getMethodName())
                .append(' ').append(at.getFileName()).append(' ').append(at.getLineNumber());
        out.println(line);
    }
}
