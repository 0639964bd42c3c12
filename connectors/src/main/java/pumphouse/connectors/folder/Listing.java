package pumphouse.connectors.folder;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import pumphouse.connectors.Settings;
import pumphouse.connectors.TryAgain;
import pumphouse.sql.text.SqlException;

/** The files of the folder at one moment. Those that the pattern leaves out are here too, since rotation renames files. */
final class Listing extends SimpleFileVisitor<Path> {
    /** Hidden files, and what editors, browsers and copying programs write on the way to a file. */
    private static final Pattern PASSING =
            Pattern.compile("(?is)(.*/)?(\\.|~\\$).*|.*(~|\\.(tmp|part|partial|filepart|crdownload))");

    private final Settings settings;
    private final Path folder;
    private final PathMatcher pattern;
    private final Map<String, Found> byInode = new HashMap<>();
    private final Map<String, String> problems = new TreeMap<>();

    /** @param path with no link in it */
    record Found(Stamp stamp, Path path, boolean wanted) {}

    private Listing(Settings settings, Path folder, PathMatcher pattern) {
        this.settings = settings;
        this.folder = folder;
        this.pattern = pattern;
    }

    /** The path is checked anew each time, since a link may have taken its place. */
    static Listing of(Settings settings) throws TryAgain {
        try {
            Path stated = settings.path(FolderConnector.PATH);
            String glob = settings.get(FolderConnector.PATTERN);
            boolean single = Files.isRegularFile(stated);
            Path folder = (single ? requireNonNull(stated.toAbsolutePath().getParent()) : stated).toRealPath();
            Listing listing = new Listing(
                    settings,
                    folder,
                    single
                            ? name -> name.equals(stated.getFileName())
                            : folder.getFileSystem().getPathMatcher("glob:" + glob));
            Files.walkFileTree(
                    folder, Set.of(), glob.contains("**") ? Integer.MAX_VALUE : glob.split("/", -1).length, listing);
            return listing;
        } catch (IOException failure) {
            throw new TryAgain(describe(settings.written(FolderConnector.PATH).value(), failure));
        }
    }

    /** A failure of the file system, without the server's own path. */
    static String describe(String name, IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return name + ": it does not exist";
        }
        if (failure instanceof AccessDeniedException) {
            return name + ": cannot be read: permission is denied";
        }
        return name + ": cannot be read: "
                + (failure instanceof FileSystemException known ? known.getReason() : failure.getMessage());
    }

    /** Each once, however many names it has. */
    Collection<Found> files() {
        return byInode.values();
    }

    /** By name, the links and folders that could not be looked into. */
    Map<String, String> problems() {
        return problems;
    }

    /** Whether a file of this name may be there unseen. */
    boolean mayHide(String name) {
        return problems.keySet().stream().anyMatch(closed -> (name + "/").startsWith(closed + "/"));
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
        String name = nameOf(file);
        boolean wanted = pattern.matches(folder.relativize(file))
                && !PASSING.matcher(name).matches();
        if (attributes.isRegularFile()) {
            add(new Found(Stamp.of(name, attributes), file, wanted));
        } else if (attributes.isSymbolicLink() && wanted) {
            follow(file, name);
        }
        return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
        if (file.equals(folder)) {
            throw failure;
        }
        if (!(failure instanceof NoSuchFileException)) {
            problems.put(nameOf(file), describe(nameOf(file), failure));
        }
        return FileVisitResult.CONTINUE;
    }

    private void follow(Path link, String name) {
        try {
            Path target = link.toRealPath();
            if (!target.startsWith(folder)) {
                settings.checkPath(target.toString(), FolderConnector.PATH);
            }
            BasicFileAttributes attributes =
                    Files.readAttributes(target, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            if (attributes.isRegularFile()) {
                add(new Found(Stamp.of(name, attributes), target, true));
            }
        } catch (IOException | SqlException brokenOrForbidden) {
            // One message for both, which would otherwise tell what exists elsewhere.
            problems.put(name, name + ": the link leads to no file that the application may read");
        }
    }

    private void add(Found file) {
        Comparator<Found> preferred =
                Comparator.comparing((Found each) -> !each.wanted).thenComparing(each -> each.stamp.name());
        String inode = file.stamp.inode().isEmpty() ? file.path.toString() : file.stamp.inode();
        byInode.merge(inode, file, BinaryOperator.minBy(preferred));
    }

    private String nameOf(Path file) {
        return folder.relativize(file).toString().replace(folder.getFileSystem().getSeparator(), "/");
    }
}
