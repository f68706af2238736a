package stacks;

import java.util.function.IntConsumer;

/** The pattern of Churn's classes, which differ from it only in the digits of their names. */
public class Twin00 implements IntConsumer {
    private int surprises;

    @Override
    public void accept(int step) {
        if (step < 0) surprises++;
        if (step % 2000 == 0) Trail.op();
    }
}
