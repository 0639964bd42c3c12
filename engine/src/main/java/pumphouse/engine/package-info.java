/**
 * Runs a plan. Start with {@link pumphouse.engine.Dataflow}.
 *
 * <p>The engine has no threads, files or clock. Records and time reach it only as arguments, so its output is a
 * function of its input alone.
 */
package pumphouse.engine;
