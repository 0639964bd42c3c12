/**
 * The {@code pumphouse} command: one class for each subcommand, listed in {@link pumphouse.cli.Pumphouse}.
 *
 * <p>Commands reach the outside world through a {@link pumphouse.cli.Terminal}, so tests run them in process. They
 * report a failure by throwing, and {@link pumphouse.cli.Failures} turns that into a message and an exit status.
 */
package pumphouse.cli;
