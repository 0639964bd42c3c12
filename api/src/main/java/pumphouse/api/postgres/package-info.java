/**
 * PostgreSQL's wire protocol, version 3.0, in front of the tables and views.
 *
 * <p>{@link PostgresPort} gives each connection a thread, which goes through a {@link Handshake} and then runs a {@link
 * Session}. Sockets block, so a slow reader slows its own query and nothing piles up. {@link Router} says what each
 * statement means: a command of the session, a question to the {@link Catalog}, a Redshift statement, or a query of the
 * store.
 */
package pumphouse.api.postgres;
