package pumphouse.api.server;

import static java.util.Objects.requireNonNull;

import java.time.InstantSource;
import java.util.Deque;
import java.util.function.Consumer;
import pumphouse.api.rest.Deployments;
import pumphouse.log.Log;
import pumphouse.log.StreamLog;
import pumphouse.log.kafka.KafkaLog;
import pumphouse.runtime.cluster.ClusterApplications;
import pumphouse.runtime.cluster.ClusterSettings;
import pumphouse.runtime.server.ApplicationControl;
import pumphouse.runtime.server.Applications;
import pumphouse.runtime.server.Upkeep;
import pumphouse.store.Store;

/** The three parts behind the ports, which a cluster replaces. Opening them pushes how to close each on {@code closers}. */
record Core(StreamLog log, ApplicationControl applications, Store store) {
    static Core ofOneMachine(
            Settings settings, InstantSource clock, Consumer<Deployments> prepare, Deque<Runnable> closers) {
        Log log = Log.open(settings.data(), clock);
        closers.push(log::close);
        Store store = new Store(settings.data(), settings.store());
        closers.push(store::close);
        Applications applications = Applications.open(log, store, settings.allowances());
        closers.push(applications::close);
        prepare.accept(new Deployments(log, applications));
        closers.push(new Upkeep(applications)::close);
        return new Core(log, applications, store);
    }

    static Core ofCluster(
            Settings settings,
            ClusterSettings cluster,
            InstantSource clock,
            Consumer<Deployments> prepare,
            Deque<Runnable> closers) {
        KafkaLog log = KafkaLog.open(cluster.kafka(), clock);
        closers.push(log::close);
        Store store = Store.shared(settings.data(), requireNonNull(settings.store()));
        closers.push(store::close);
        ClusterApplications applications = new ClusterApplications(log, store, cluster, settings.allowances());
        closers.push(applications::close);
        applications.serve();
        prepare.accept(new Deployments(log, applications));
        return new Core(log, applications, store);
    }
}
