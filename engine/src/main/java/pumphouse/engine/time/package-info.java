/**
 * Event time: how a source's bound moves, and the operators that put rows in time order or give them another time.
 *
 * <p>Start with {@link pumphouse.engine.time.EventClock}, then {@link pumphouse.engine.time.ReorderOperator}.
 */
package pumphouse.engine.time;
