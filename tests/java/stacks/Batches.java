package stacks;

import java.util.Scanner;

/** For each word on standard input, runs enough ops for C1 to compile them. Usage: Batches FILE */
public class Batches {
    public static void main(String[] args) throws Exception {
        Trail.open(args[0]);
        for (Scanner in = new Scanner(System.in); in.hasNext(); ) {
            String word = in.next();
            Trail.scene(word);
            for (int step = 0; step < 500; step++) outer();
            System.out.println("ran " + word);
        }
        Trail.close();
    }

    private static void outer() {
        Inner.call();
    }

    static class Inner {
        static void call() {
            Trail.op();
        }
    }
}
