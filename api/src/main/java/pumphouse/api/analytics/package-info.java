/**
 * The Kinesis Analytics API, in both its versions, for SQL applications.
 *
 * <p>Start with {@link pumphouse.api.analytics.AnalyticsService}, which lists the actions. An application is a {@link
 * pumphouse.api.analytics.Definition}, kept once for both versions. {@link pumphouse.api.analytics.Lifecycle} turns it into
 * SQL, and hands that to the same runner as any other application.
 */
package pumphouse.api.analytics;
