import static org.junit.Assert.assertEquals;

import org.junit.Test;
import org.nd4j.linalg.factory.Nd4j;

public class AddTest {
    @Test
    public void adds() {
        assertEquals(42, Nd4j.create(new float[] {20}).addi(22).getInt(0));
    }

    /** Surefire fetches its runner only when it has a test to run. */
    @Test
    public void nothing() {}
}
