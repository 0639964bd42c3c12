package pumphouse.cli.server;

import java.util.List;

/** The commands of this package. */
public final class ServerCommands {
    public static final List<Class<?>> ALL = List.of(
            DemoCommand.class,
            ServeCommand.class,
            DeployCommand.class,
            StatusCommand.class,
            PutCommand.class,
            TailCommand.class,
            SqlCommand.class,
            LifecycleCommands.Start.class,
            LifecycleCommands.Stop.class,
            LifecycleCommands.Drop.class,
            LifecycleCommands.Seek.class,
            LifecycleCommands.Replay.class,
            BackupCommand.class,
            FlinkCommand.class);

    private ServerCommands() {}
}
