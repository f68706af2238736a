package witness;

/** Calls each entry point of legacy ops and sorts. Usage: Legacy FILE */
public class Legacy {
    public static void main(String[] args) throws Exception {
        Sight.open(args);
        OtherWork.sort();
        Entries.run();
        Sight.close();
    }
}
