/** One short run whose log has a row in nearly every table. */
public class TroublesThenCrash {
    public static void main(String[] args) {
        Troubles.main(args);
        GatherFarIndex.main(args);
    }
}
