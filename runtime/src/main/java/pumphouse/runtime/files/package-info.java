/**
 * Runs an application over files and pipes, with no server and no connectors.
 *
 * <p>{@link pumphouse.runtime.files.Bindings} compiles an application against its inputs, and {@link
 * pumphouse.runtime.files.FileRun} takes those inputs through it.
 */
package pumphouse.runtime.files;
