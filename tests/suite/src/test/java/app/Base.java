package app;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Comparator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodDescriptor;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.MethodOrdererContext;
import org.junit.jupiter.api.TestMethodOrder;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** Gives every test the same seeded arrays, so that none depends on another. */
@TestMethodOrder(Base.ByName.class)
abstract class Base {
    static final boolean CHANGED = Boolean.getBoolean("changed");

    static class ByName implements MethodOrderer {
        @Override
        public void orderMethods(MethodOrdererContext context) {
            Comparator<MethodDescriptor> order = Comparator.comparing(m -> m.getMethod().getName());
            context.getMethodDescriptors()
                    .sort(Boolean.getBoolean("reversed") ? order.reversed() : order);
        }
    }

    INDArray a;
    INDArray b;

    @BeforeEach
    void draw() {
        Nd4j.getRandom().setSeed(7);
        a = Nd4j.rand(DataType.FLOAT, 6, 6);
        b = Nd4j.rand(DataType.FLOAT, 6, 6);
    }

    static void assertFinite(INDArray result) {
        assertTrue(Double.isFinite(result.sumNumber().doubleValue()));
    }
}
