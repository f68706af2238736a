import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.memory.conf.WorkspaceConfiguration;
import org.nd4j.linalg.api.memory.enums.AllocationPolicy;
import org.nd4j.linalg.api.memory.enums.LearningPolicy;
import org.nd4j.linalg.api.memory.enums.ResetPolicy;
import org.nd4j.linalg.api.memory.enums.SpillPolicy;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** Adds to copies of a stale array, and multiplies copies of a sound one, while collections move both. Usage: StaleCopies TIMES */
public class StaleCopies {
    static volatile Object garbage;

    static INDArray inRing() {
        WorkspaceConfiguration ring = WorkspaceConfiguration.builder().initialSize(1 << 16).policyReset(ResetPolicy.ENDOFBUFFER_REACHED)
                .policyLearning(LearningPolicy.NONE).policySpill(SpillPolicy.REALLOCATE).policyAllocation(AllocationPolicy.STRICT).build();
        try (MemoryWorkspace open = Nd4j.getWorkspaceManager().getAndActivateWorkspace(ring, "ring")) {
            return Nd4j.create(new long[] {64});
        }
    }

    public static void main(String[] args) {
        INDArray stale = inRing(), sound = null;
        for (int i = 0; i < 1000; i++) sound = inRing();
        Thread litterer = new Thread(() -> {
            try {
                for (;; Thread.sleep(1)) for (int i = 0; i < 500; i++) garbage = new byte[2000];
            } catch (InterruptedException e) {
                // the program ends
            }
        });
        litterer.setDaemon(true);
        litterer.start();
        for (int i = Integer.parseInt(args[0]); i > 0; i--) {
            stale.detach().addi(1);
            sound.detach().muli(2);
        }
    }
}
