/**
 * Jobs written by hand, as a ceiling for any engine. They count on ordered input, whole-number values and no NULLs, take
 * no snapshots and do not check UTF-8. Start with {@link pumphouse.benchmarks.loop.ShapeScanner}.
 */
package pumphouse.benchmarks.loop;
