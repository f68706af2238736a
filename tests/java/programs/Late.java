/** Runs Counter, and so loads ND4J, only once there is input. */
public class Late {
    public static void main(String[] args) throws Exception {
        System.out.println("started");
        System.in.read();
        Counter.main(args);
    }
}
