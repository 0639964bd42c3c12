/**
 * The aggregate functions, which every kind of window shares. Start with {@link pumphouse.engine.aggregate.Accumulator}.
 */
package pumphouse.engine.aggregate;
