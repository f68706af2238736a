/** Loads the classes that most test programs need, for the archive that they start from. */
public class Warmup {
    public static void main(String[] args) throws Exception {
        Mlp.main(new String[] {"eval"});
        Nets.main(new String[] {"samediff"});
        Nets.main(new String[] {"graph", "nobias", "reload"});
    }
}
