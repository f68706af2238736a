package app;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.nd4j.linalg.ops.transforms.Transforms;

class ElementTest extends Base {
    @Test
    void tanh() {
        assertFinite(Transforms.tanh(a));
    }

    @Test
    void sigmoid() {
        assertFinite(Transforms.sigmoid(a));
    }

    @Test
    void exp() {
        assertFinite(Transforms.exp(a));
    }

    @Test
    void sqrt() {
        assertFinite(Transforms.sqrt(a));
    }

    @Test
    void sin() {
        assertFinite(Transforms.sin(a));
    }

    @Test
    void cos() {
        assertFinite(Transforms.cos(a));
    }

    @Test
    void relu() {
        assertFinite(Transforms.relu(a));
    }

    @Test
    void softmax() {
        assertFinite(Transforms.softmax(a));
    }

    @Test
    @EnabledIfSystemProperty(named = "added", matches = "true")
    void cube() {
        assertFinite(Transforms.pow(a, 3));
    }
}
