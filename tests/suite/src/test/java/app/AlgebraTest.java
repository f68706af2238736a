package app;

import org.junit.jupiter.api.Test;
import org.nd4j.linalg.factory.Nd4j;

class AlgebraTest extends Base {
    @Test
    void product() {
        assertFinite(a.mmul(CHANGED ? b.transpose() : b));
    }

    @Test
    void sum() {
        assertFinite(a.add(b));
    }

    @Test
    void difference() {
        assertFinite(a.sub(b));
    }

    @Test
    void quotient() {
        assertFinite(a.div(b.add(1)));
    }

    @Test
    void gram() {
        assertFinite(a.transpose().mmul(a));
    }

    @Test
    void rowVector() {
        assertFinite(a.addRowVector(b.getRow(0)));
    }

    @Test
    void stacked() {
        assertFinite(Nd4j.vstack(a, b));
    }

    @Test
    void scaled() {
        assertFinite(a.mul(3));
    }
}
