package app;

import org.junit.jupiter.api.Test;

class ReductionTest extends Base {
    @Test
    void mean() {
        assertFinite(CHANGED ? a.max(0) : a.mean(0));
    }

    @Test
    void sum() {
        assertFinite(a.sum(1));
    }

    @Test
    void min() {
        assertFinite(a.min(1));
    }

    @Test
    void prod() {
        assertFinite(a.prod(1));
    }

    @Test
    void std() {
        assertFinite(a.std(1));
    }

    @Test
    void var() {
        assertFinite(a.var(1));
    }

    @Test
    void norm1() {
        assertFinite(a.norm1(1));
    }

    @Test
    void norm2() {
        assertFinite(a.norm2(1));
    }

    @Test
    void cumsum() {
        assertFinite(a.cumsum(1));
    }
}
