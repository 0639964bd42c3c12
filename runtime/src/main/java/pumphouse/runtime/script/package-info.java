/**
 * Runs SQL test scripts, as {@code docs/testing.md} describes them.
 *
 * <p>{@link pumphouse.runtime.script.Script} reads a file into cases. A {@link pumphouse.runtime.script.ScriptCase}
 * compiles its SQL and plays its actions against a real dataflow, on a clock that only the script moves.
 */
package pumphouse.runtime.script;
