/**
 * The commands that run a server or talk to one.
 *
 * <p>All but {@link ServeCommand} go through {@link Client}, and use only the REST API. Whatever a server says is printed
 * through the terminal's own methods, which keep control characters off the screen.
 */
package pumphouse.cli.server;
