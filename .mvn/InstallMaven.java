import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;

/** Downloads Maven, checks it and unpacks it. It is Java so that a build needs no other downloader than the JDK. */
final class InstallMaven {
    private InstallMaven() {}

    /** Takes the archive's URL, its SHA-512, and the folder to create. */
    public static void main(String[] arguments) throws Exception {
        Path home = Path.of(arguments[2]);
        byte[] archive;
        try (InputStream download = URI.create(arguments[0]).toURL().openStream()) {
            archive = download.readAllBytes();
        }
        byte[] digest = MessageDigest.getInstance("SHA-512").digest(archive);
        if (!HexFormat.of().formatHex(digest).equals(arguments[1])) {
            throw new IllegalStateException(arguments[0] + " does not have the expected checksum");
        }
        Path staging = Files.createTempDirectory(home.getParent(), "unpacking");
        Path file = Files.write(staging.resolve("maven.tar.gz"), archive);
        Process tar = new ProcessBuilder("tar", "-xzf", file.toString(), "-C", staging.toString())
                .inheritIO()
                .start();
        if (tar.waitFor() != 0) {
            throw new IllegalStateException("tar could not unpack " + file);
        }
        Files.move(staging.resolve(home.getFileName()), home);
        Files.delete(file);
        Files.delete(staging);
    }
}
