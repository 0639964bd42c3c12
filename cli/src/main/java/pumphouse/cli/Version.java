package pumphouse.cli;

import java.util.Locale;
import java.util.ResourceBundle;
import picocli.CommandLine;

/** The version that the build wrote beside these classes. */
final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
        ResourceBundle build = ResourceBundle.getBundle("pumphouse.cli.build", Locale.ROOT);
        return new String[] {"pumphouse " + build.getString("version")};
    }
}
