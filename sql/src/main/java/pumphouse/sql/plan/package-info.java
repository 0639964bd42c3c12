/**
 * A checked application: what to compute, whichever runner executes it.
 *
 * <p>Start with {@link pumphouse.sql.plan.Plan}, then {@link pumphouse.sql.plan.PlanNode}. Everything here is
 * immutable. Lengths of time are milliseconds.
 */
package pumphouse.sql.plan;
