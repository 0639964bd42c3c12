package pumphouse.cli;

import picocli.AutoComplete;

/** Prints the script that completes the command in bash and zsh. A release is built with it. */
public final class Completion {
    private Completion() {}

    public static void main(String[] arguments) {
        System.out.print(AutoComplete.bash("pumphouse", Pumphouse.commands(Terminal.ofProcess(), new String[0])));
    }
}
