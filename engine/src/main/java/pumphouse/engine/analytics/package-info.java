/** The table functions that look at a whole stream: anomaly scores, hotspots and ranks. None of them has a key. */
package pumphouse.engine.analytics;
