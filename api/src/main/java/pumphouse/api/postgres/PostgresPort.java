package pumphouse.api.postgres;

import java.io.Closeable;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import pumphouse.api.aws.Role;
import pumphouse.log.Daemons;
import pumphouse.runtime.warehouse.Warehouse;
import pumphouse.store.query.Queries;

/** The port that PostgreSQL's clients connect to. */
public final class PostgresPort implements Closeable {
    /** The one user, and the one database. */
    public static final String NAME = "pumphouse";

    private static final System.Logger LOG = System.getLogger(PostgresPort.class.getName());
    private static final ThreadFactory THREADS = Daemons.named("pumphouse-postgres");

    /**
     * Who may come in.
     *
     * @param roles the role of each password. With none, no password is asked for, and everyone is an admin
     * @param tls null to talk in the clear
     * @param mostConnections as many again may be on their way in, so that a full server still hears a cancellation
     * @param timeToAuthenticate from connecting until being admitted
     * @param patience how long a client may leave a reply unread
     */
    public record Rules(
            Map<String, Role> roles,
            @Nullable SSLContext tls,
            int mostConnections,
            Duration timeToAuthenticate,
            Duration patience) {
        public Rules(Map<String, Role> roles, @Nullable SSLContext tls, Duration patience) {
            this(roles, tls, 100, Duration.ofSeconds(10), patience);
        }

        /** Leaves out the passwords. */
        @Override
        public String toString() {
            return "Rules";
        }
    }

    private final Rules rules;
    private final Router.Backends backends;
    private final Scram scram;
    private final Semaphore seats;
    private final ServerSocket listener = new ServerSocket();
    private final Thread acceptor = THREADS.newThread(this::acceptAll);
    private final ExecutorService threads = Executors.newCachedThreadPool(THREADS);
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, THREADS);
    private final SecureRandom random = new SecureRandom();
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();

    /** By a session's key: its process id, then its secret. */
    private final Map<Long, Cancellation> cancellations = new ConcurrentHashMap<>();

    /** Returns once the port is open. */
    public PostgresPort(InetSocketAddress address, Rules rules, Queries queries, Warehouse warehouse)
            throws IOException {
        this.rules = rules;
        listener.bind(address, rules.mostConnections());
        backends = new Router.Backends(new Catalog(queries), queries, warehouse);
        scram = new Scram(rules.roles());
        seats = new Semaphore(rules.mostConnections());
        timer.setRemoveOnCancelPolicy(true);
        acceptor.start();
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Ends every connection, and waits a little for their statements to stop. */
    @Override
    public void close() {
        hangUp(listener);
        try {
            acceptor.join();
            sockets.forEach(PostgresPort::hangUp);
            cancellations.values().forEach(cancellation -> cancellation.request("because the server is stopping"));
            threads.shutdown();
            if (!threads.awaitTermination(5, TimeUnit.SECONDS)) {
                LOG.log(Level.WARNING, "Some statements were still running when the PostgreSQL port closed");
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        timer.shutdownNow();
        backends.catalog().close();
    }

    private void acceptAll() {
        while (!listener.isClosed()) {
            try {
                Socket socket = listener.accept();
                if (sockets.size() < 2 * rules.mostConnections()) {
                    sockets.add(socket);
                    threads.execute(() -> serve(socket));
                } else {
                    socket.close();
                }
            } catch (IOException failure) {
                if (!listener.isClosed()) {
                    LOG.log(Level.WARNING, "The PostgreSQL port cannot accept a connection: " + failure.getMessage());
                    LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
                }
            }
        }
    }

    private void serve(Socket socket) {
        Alarm deadline = new Alarm(timer, () -> hangUp(socket));
        try {
            deadline.set(rules.timeToAuthenticate());
            socket.setTcpNoDelay(true);
            socket.setKeepAlive(true);
            Wire wire = new Wire(socket, new Alarm(timer, () -> hangUp(socket)), rules.patience());
            try {
                Optional<Handshake.Client> client = new Handshake(wire, rules.tls(), scram).run(this::cancel);
                deadline.clear();
                if (client.isPresent()) {
                    seat(client.get(), wire);
                }
            } catch (PgException refusal) {
                wire.error("FATAL", refusal);
                wire.flush();
            }
            wire.finish();
        } catch (IOException | Wire.Broken gone) {
            LOG.log(Level.DEBUG, "A client of the PostgreSQL port went away", gone);
        } finally {
            deadline.clear();
            sockets.remove(socket);
            hangUp(socket);
        }
    }

    private void seat(Handshake.Client client, Wire wire) throws IOException {
        long key = random.nextLong() & Long.MAX_VALUE;
        int processId = (int) (key >>> Integer.SIZE);
        Variables variables = new Variables(client.settings(), processId);
        Router router = new Router(backends, client.role(), variables);
        Cancellation cancellation = new Cancellation(router::cancel);
        Alarm timeout = new Alarm(timer, () -> cancellation.request("at the statement_timeout"));
        if (!seats.tryAcquire()) {
            throw new PgException(
                    PgException.TOO_MANY_CONNECTIONS, "The server has its " + rules.mostConnections() + " connections");
        }
        cancellations.put(key, cancellation);
        try (Session session = new Session(wire, variables, router, cancellation, timeout)) {
            wire.begin('K').integer(processId).integer((int) key).end();
            session.run();
        } finally {
            cancellations.remove(key);
            seats.release();
        }
    }

    private void cancel(long key) {
        Cancellation cancellation = cancellations.get(key);
        if (cancellation != null) {
            cancellation.request("at the client's request");
        }
    }

    private static void hangUp(Closeable socket) {
        try {
            socket.close();
        } catch (IOException failure) {
            LOG.log(Level.DEBUG, "A socket did not close", failure);
        }
    }
}
