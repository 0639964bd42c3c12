package pumphouse.definitions;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an empty project. */
abstract class ProjectTest {
    Project project;

    @BeforeEach
    void createProject(@TempDir Path folder) {
        project = new Project(folder);
    }
}
