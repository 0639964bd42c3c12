/**
 * The commands that run a server or talk to one.
 *
 * <p>The classes of the commands are loaded at every start, whichever command is given, so their fields and signatures
 * name nothing heavy. All but {@link ServeCommand} go through {@link Client}, and use only the REST API.
 */
package pumphouse.cli.server;
