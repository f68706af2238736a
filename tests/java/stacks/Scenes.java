package stacks;

/** Runs ops on every kind of stack that HotSpot has. Usage: Scenes FILE */
public class Scenes {
    public static void main(String[] args) throws Throwable {
        Trail.open(args[0]);
        Trail.scene("interpreter");
        Trail.op();
        Tiers.run();
        Indirect.run();
        Deopt.run();
        Churn.run();
        Virtual.run();
        Trail.close();
    }
}
