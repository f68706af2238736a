package lib;

/** No stack names this. */
public class Unused {}
