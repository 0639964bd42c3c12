package pumphouse.cli;

/** Starts the command on the process's own streams. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.exit(Pumphouse.execute(Terminal.ofProcess(), arguments));
    }
}
