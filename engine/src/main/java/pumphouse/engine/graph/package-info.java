/**
 * Turns a plan into a graph of operators, and runs steps through it.
 *
 * <p>Start with {@link pumphouse.engine.graph.Graph}. {@link pumphouse.engine.graph.QueryBuilder} has the operator for
 * each node of a plan, and decides where rows must first be put in time order.
 */
package pumphouse.engine.graph;
