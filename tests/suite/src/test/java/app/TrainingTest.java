package app;

import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

class TrainingTest extends Base {
    @Test
    void descends() {
        assertFinite(descend(CHANGED ? 0.02 : 0.01, 20));
    }

    @Test
    void oneStep() {
        assertFinite(descend(0.01, 1));
    }

    @Test
    void standsStill() {
        assertFinite(descend(0, 3));
    }

    @Test
    void noise() {
        assertFinite(a.add(Nd4j.randn(6, 6)));
    }

    @RepeatedTest(2)
    void repeated() {
        assertFinite(descend(0.005, 2));
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.001, 0.002, 0.003})
    void rates(double rate) {
        assertFinite(descend(rate, 2));
    }

    @Test
    @Timeout(value = 100, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void timed() {
        assertFinite(descend(0.01, 4));
    }

    INDArray descend(double rate, int steps) {
        INDArray weights = Nd4j.zeros(6, 6);
        for (int step = 0; step < steps; step++) {
            weights.subi(a.transpose().mmul(a.mmul(weights).subi(b)).muli(rate));
        }
        return weights;
    }
}
