/** The simulated feeds of the examples, and what runs the examples on them. Start with {@link pumphouse.cli.demo.Demo}. */
package pumphouse.cli.demo;
